"""Optimal play, or the best response to a named entrant."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Unpack

import numpy as np
import psutil
from numpy.typing import NDArray

from tournament.analysis.opponents import everywhere, solvable
from tournament.analysis.showing import Shown, Summary
from tournament.analysis.thresholds import hold_thresholds
from tournament.engine import optimal
from tournament.engine.ndarrays import Floats
from tournament.engine.player import LookupPlayer
from tournament.engine.regrets import position_values
from tournament.entrants.arrays import as_strategy, is_array
from tournament.entrants.entrant import Entrant
from tournament.options.keywords import EntrantLike, Loading, options_from, with_keywords
from tournament.options.options import Options
from tournament.pig.decisions import UNREACHED, Decisions
from tournament.support.errors import TournamentError, flag
from tournament.support.text import percent


@dataclass(frozen=True, eq=False, repr=False)
class Solved(Shown):
    solution: optimal.Solution
    against: str | None
    opponent_scores: list[int]  # Those that the opponent can have.
    _opponent: Callable[[], Decisions] | None = None  # At as many scores as it will answer for.

    @property
    def first(self) -> float:
        return float(self.solution.moving[0, 0])

    @property
    def second(self) -> float:
        return float(self.solution.waiting[0, 0])

    @property
    def win_rate(self) -> float:
        return (self.first + self.second) / 2

    @cached_property
    def _whole(self) -> tuple[optimal.Solution, NDArray[np.bool_]]:
        """The solution at every pair of scores, and those at which the opponent is unknown."""
        rules = self.solution.policy.rules
        if not self._opponent:
            return self.solution, np.zeros((rules.goal, rules.goal), bool)
        opponent = self._opponent()
        plans = np.asarray(opponent.index).reshape(rules.goal, rules.goal)
        return optimal.best_response(opponent, rules), plans.T == UNREACHED

    @cached_property
    def policy(self) -> NDArray[np.bool_]:
        """True where it rolls, at [score, opponent_score, turn_total]."""
        self._check_room("policy", bytes_each=1)
        player, goal = LookupPlayer.of(self._whole[0].policy), len(self.solution.moving)
        rolls: NDArray[np.bool_] = player.chances.astype(bool)[player.row_at]
        rolls &= np.add.outer(range(goal), range(goal))[:, None] < goal
        return rolls

    @cached_property
    def value(self) -> Floats:
        """Its chance to win when it is to move, on the same axes."""
        self._check_room("value", bytes_each=8)
        solution, unknown = self._whole
        values = position_values(solution)
        values[unknown] = np.nan
        return values

    def _check_room(self, what: str, bytes_each: int) -> None:
        rules, free = self.solution.policy.rules, psutil.virtual_memory().available
        if (needed := bytes_each * rules.goal**3) > free:
            raise TournamentError(
                f"The {what} of {rules} takes {needed / 1e9:.1f} GB, "
                f"and only {free / 1e9:.1f} GB of memory is free."
            )

    @property
    def title(self) -> str:
        what = f"the best response to {self.against}" if self.against else "optimal play"
        return f"{self.solution.policy.rules}: {what}"

    @cached_property
    def thresholds(self) -> Floats:
        thresholds = hold_thresholds(self.solution.everywhere)
        return np.where(np.isin(range(len(thresholds)), self.opponent_scores), thresholds, np.nan)

    @property
    def seats(self) -> list[list[str]]:
        rates = {"First": self.first, "Second": self.second, "Both": self.win_rate}
        return [[seat, percent(rate, 6)] for seat, rate in rates.items()]

    def _summary(self) -> Summary:
        remark = ".policy and .value are arrays at [score, opponent_score, turn_total]."
        return Summary(self.title, ["Seat", "Chance to win"], self.seats, [remark])


@with_keywords
def solve(against: EntrantLike | None = None, **keywords: Unpack[Loading]) -> Solved:
    """Optimal play, or the best response `against` a solvable entrant.

    The result has each seat's chance to win, `first` and `second`, and two arrays at [score,
    opponent_score, turn_total]: `policy`, which is True where it rolls, and `value`, its chance
    to win from there.
    """
    options = options_from(keywords, exact=True)
    rules = options.rules
    if against is None:
        return Solved(optimal.solve(rules), None, list(range(rules.goal)))
    entrant, tables = solvable(against, options, flag("against"))
    scores = np.flatnonzero(tables.turns.index.any(axis=1)).tolist()
    kept = np.array(as_strategy(against).should_roll) if is_array(against) else entrant
    solution = optimal.best_response(tables.decisions, rules)
    return Solved(
        solution, entrant.name, scores, partial(_at_most_scores, kept, tables.decisions, options)
    )


def _at_most_scores(opponent: Entrant | Floats, reached: Decisions, options: Options) -> Decisions:
    return everywhere(opponent, options) or reached
