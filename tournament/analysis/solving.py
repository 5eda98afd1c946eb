"""Optimal play, or the best response to a named entrant."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tournament.analysis.thresholds import hold_thresholds
from tournament.engine.compiling import Floats
from tournament.engine.optimal import Solution, best_response, solve
from tournament.entrants.examine import examine, required
from tournament.entrants.find import find_one
from tournament.runs.options import Options
from tournament.runs.schedule import launcher_of, patience_of
from tournament.support.errors import UsageError, flag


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
        thresholds = hold_thresholds(self.solution.everywhere)
        return np.where(np.isin(range(len(thresholds)), self.opponent_scores), thresholds, np.nan)


def solved(against: object | None, options: Options) -> Solved:
    rules, patience = options.rules, patience_of(replace(options, exact=True))
    if against is None:
        return Solved(solve(rules), None, list(range(rules.goal)))
    with launcher_of(options) as launcher:
        outcome = examine(find_one(against, launcher, flag("against")), launcher, patience)
    if not (tables := (opponent := required(outcome)).tables):
        why = f"{opponent.name} cannot be solved, because {opponent.why_live}"
        raise UsageError(f"{flag('against')}: {why}.")
    required(opponent, warn=True)
    scores = np.flatnonzero(tables.turns.index.any(axis=1)).tolist()
    return Solved(best_response(tables.decisions, rules), opponent.name, scores)
