"""Optimal play, or the best response to a named entrant."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tournament.analysis.thresholds import hold_thresholds
from tournament.engine.compiling import Floats
from tournament.engine.optimal import Solution, best_response, solve
from tournament.entrants.admission import admit_one
from tournament.entrants.settings import Settings
from tournament.entrants.venue import Venue
from tournament.pig.policy import decisions_of
from tournament.support.errors import UsageError


@dataclass(frozen=True)
class Solved:
    solution: Solution
    against: str | None
    opponent_scores: list[int]  # Those that the opponent can have.

    @property
    def title(self) -> str:
        what = f"the best response to {self.against}" if self.against else "optimal play"
        return f"{self.solution.policy.rules}: {what}"

    @cached_property
    def thresholds(self) -> Floats:
        thresholds = hold_thresholds(decisions_of(self.solution.policy, everywhere=True))
        return np.where(np.isin(range(len(thresholds)), self.opponent_scores), thresholds, np.nan)


def solved(against: str | None, settings: Settings) -> Solved:
    if against is None:
        return Solved(solve(settings.rules), None, list(range(settings.rules.goal)))
    with Venue(replace(settings, exact=True)) as venue:
        opponent = admit_one(against, venue, "--against", warn_if_live=False)
    if not opponent.solvable:
        raise UsageError(
            f"--against: {opponent.name} cannot be solved, because {opponent.why_live}."
        )
    scores = np.flatnonzero(opponent.solvable.table.index.any(axis=1)).tolist()
    return Solved(best_response(opponent.solvable.decisions, settings.rules), opponent.name, scores)
