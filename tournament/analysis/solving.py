"""`solve`: optimal play, or the best response to a named entrant."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Unpack

import numpy as np
import psutil

from tournament.analysis.asking import ready_to_tabulate
from tournament.analysis.opponents import solvable
from tournament.analysis.showing import Shown, Summary
from tournament.analysis.thresholds import hold_thresholds
from tournament.engine import optimal
from tournament.engine.arrays import decisions_in
from tournament.engine.ndarrays import Booleans, Floats
from tournament.engine.player import LookupPlayer
from tournament.engine.regrets import position_values
from tournament.engine.tabulate import TooLarge, tabulate
from tournament.entrants.arrays import as_strategy, is_array
from tournament.entrants.entrant import Entrant
from tournament.messages.faults import Fault
from tournament.options.keywords import EntrantLike, Loading, options_from, with_keywords
from tournament.options.options import Options
from tournament.pig.decisions import UNREACHED, Decisions
from tournament.pig.policy import seat_offset
from tournament.pig.rules import Rules, has_last_turns
from tournament.processes.pool import Pool
from tournament.support.errors import TournamentError, UsageError, flag
from tournament.support.text import percent


class _Opponent(NamedTuple):
    """The strategy that a best response answers."""

    strategy: Entrant | Floats
    where_it_plays: Decisions  # At the scores that it can have.
    options: Options

    def everywhere(self) -> Decisions:
        """Return its decisions even at scores that it never has, unless it cannot answer there."""
        strategy, options = self.strategy, self.options
        try:
            if not isinstance(strategy, Entrant):
                return decisions_in(strategy, options.rules, everywhere=True)
            with (
                Pool(options.limits) as pool,
                ready_to_tabulate(strategy, options, pool) as (player, arguments),
            ):
                return tabulate(player, options.rules, arguments, everywhere=True)
        except (Fault, TooLarge, TournamentError):
            return self.where_it_plays


class _WholeSolution(NamedTuple):
    """A solution for every pair of scores, even those that never come up."""

    solution: optimal.Solution
    is_unknown: Booleans  # At [score, opponent_score], whether the opponent gave no answer.


@dataclass(frozen=True, eq=False, repr=False)
class Solved(Shown):
    """What `solve` found. The large arrays are made only when they are asked for."""

    solution: optimal.Solution
    against: str | None
    opponent_scores: list[int]  # Those that the opponent can have.
    _opponent: _Opponent | None = None

    @property
    def first(self) -> float:
        return self.solution.first

    @property
    def second(self) -> float:
        return self.solution.second

    @property
    def win_rate(self) -> float:
        return (self.first + self.second) / 2

    @cached_property
    def policy(self) -> Booleans:
        """True where it rolls, at [score, opponent_score, turn_total]."""
        self._check_fits_an_array("policy")
        _check_memory("policy", self._rules, bytes_each=1)
        player = LookupPlayer.of(self._whole.solution.policy)
        goal = self._rules.goal
        rolls: Booleans = player.chances[:, :goal].astype(bool)[player.row_at]
        for score in range(goal):
            rolls[score, :, goal - score :] = False  # Holding there wins.
        return rolls

    @cached_property
    def value(self) -> Floats:
        """Its chance to win when it is to move, at [score, opponent_score, turn_total]."""
        self._check_fits_an_array("value")
        _check_memory("value", self._rules, bytes_each=8)
        values = position_values(self._whole.solution)
        values[self._whole.is_unknown] = np.nan
        return values

    @property
    def depends_on_seat(self) -> bool:
        return seat_offset(self.solution.policy) > 0

    @cached_property
    def thresholds(self) -> Floats:
        """Where it first holds when it moves first, at [score, opponent_score]."""
        return self.thresholds_in(seat=0)

    def thresholds_in(self, seat: int) -> Floats:
        """Where it first holds, at [score, opponent_score], or NaN where the opponent never is."""
        can_occur = np.isin(range(self._rules.goal), self.opponent_scores)
        return np.where(can_occur, hold_thresholds(self.solution.everywhere, seat), np.nan)

    @property
    def title(self) -> str:
        what = f"the best response to {self.against}" if self.against else "optimal play"
        return f"{self._rules}: {what}"

    @property
    def seats(self) -> list[list[str]]:
        rates = {"First": self.first, "Second": self.second, "Both": self.win_rate}
        return [[seat, percent(rate, 6)] for seat, rate in rates.items()]

    @property
    def _rules(self) -> Rules:
        return self.solution.policy.rules

    @cached_property
    def _whole(self) -> _WholeSolution:
        goal = self._rules.goal
        if self._opponent is None:
            return _WholeSolution(self.solution, np.zeros((goal, goal), bool))
        decisions = self._opponent.everywhere()
        # The opponent's own score comes first in its decisions, and second in ours.
        plans = np.asarray(decisions.index).reshape(goal, goal).T
        return _WholeSolution(optimal.best_response(decisions, self._rules), plans == UNREACHED)

    @property
    def _fits_an_array(self) -> bool:
        return not (has_last_turns(self._rules) or self.depends_on_seat)

    def _check_fits_an_array(self, what: str) -> None:
        if not self._fits_an_array:
            raise UsageError(
                f"{self.title} has no .{what}, since an array at [score, opponent_score, "
                "turn_total] has no place for a last turn or a seat. `optimal_policy(rules)` "
                "answers at any position, and `tournament solve --output FILE` writes them all."
            )

    def _summary(self) -> Summary:
        remark = ".policy and .value are arrays at [score, opponent_score, turn_total]."
        remarks = [remark] if self._fits_an_array else []
        return Summary(self.title, ["Seat", "Chance to win"], self.seats, remarks)


def _check_memory(what: str, rules: Rules, bytes_each: int) -> None:
    needed = bytes_each * rules.goal**3
    free = psutil.virtual_memory().available
    if needed > free:
        raise TournamentError(
            f"The {what} of {rules} takes {needed / 1e9:.1f} GB, "
            f"and only {free / 1e9:.1f} GB of memory is free."
        )


@with_keywords
def solve(against: EntrantLike | None = None, **keywords: Unpack[Loading]) -> Solved:
    """Optimal play, or the best response `against` a solvable entrant.

    The result has each seat's chance to win, `first` and `second`, and two arrays at [score,
    opponent_score, turn_total]: `policy`, which is True where it rolls, and `value`, its chance
    to win from there.
    """
    return solve_against(against, options_from(keywords))


def solve_against(typed: object | None, options: Options) -> Solved:
    """Do the work of `solve`, for the function and for the command."""
    options = replace(options, exact=True)
    rules = options.rules
    if typed is None:
        return Solved(optimal.solve(rules), None, list(range(rules.goal)))
    entrant, tabulated = solvable(typed, options, flag("against"))
    # An array is copied, since its owner may change it before it is needed again.
    strategy = np.array(as_strategy(typed).should_roll) if is_array(typed) else entrant
    rows_reached = np.flatnonzero(tabulated.turns.index.any(axis=1))
    return Solved(
        solution=optimal.best_response(tabulated.decisions, rules),
        against=entrant.name,
        opponent_scores=np.unique(rows_reached % rules.goal).tolist(),
        _opponent=_Opponent(strategy, tabulated.decisions, options),
    )
