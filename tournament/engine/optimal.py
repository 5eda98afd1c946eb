"""Optimal play, and the best response to a fixed opponent.

One backward sweep over the scores solves both. Its kernels are in optimal_sweep.py.
"""

import threading
from array import array
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np

from tournament.engine.exact import chances_from_zero
from tournament.engine.ndarrays import Booleans, Floats
from tournament.engine.optimal_sweep import LOSES, WINS, new_sweep, solve_score
from tournament.engine.player import LookupPlayer
from tournament.engine.tabulate import tabulate
from tournament.engine.tabulated import Tabulated
from tournament.engine.turns import TurnTable, turn_table
from tournament.engine.visits import visits
from tournament.pig.decisions import UNREACHED, Decisions, Plan, write_down
from tournament.pig.policy import Policy
from tournament.pig.rules import Rules, for_two
from tournament.support.console import progress
from tournament.support.errors import TournamentError

MAX_ROUNDS = 50
SETTLED = 1e-13
# In longer games, a choice moves the chance to win by less than the rounding error.
MAX_MEAN_TURNS = 1e7


@dataclass(frozen=True, eq=False)
class Solution:
    """A solved way to play, with its chances to win at [score, opponent_score]."""

    policy: Policy
    moving: Floats  # As its own turn begins.
    waiting: Floats  # As the opponent's begins.

    @cached_property
    def tabulated(self) -> Tabulated:
        rules = self.policy.rules
        return Tabulated(tabulate(LookupPlayer.of(self.policy), rules), rules)

    @cached_property
    def everywhere(self) -> Decisions:
        """Its decisions at every pair of scores, even those that it never has."""
        return tabulate(LookupPlayer.of(self.policy), self.policy.rules, everywhere=True)


def solve(rules: Rules) -> Solution:
    """Return the equilibrium, which is what two perfect players do. Recent ones are remembered."""
    with _looking_up:
        equilibrium = _equilibrium(for_two(rules))
    return equilibrium.solution()


def best_response(opponent: Decisions, rules: Rules) -> Solution:
    """Find the play that beats `opponent` most often. Where that never goes, it plays optimally."""
    optimal = solve(rules).everywhere
    opponents_plan = cache(opponent.plan)
    optimal_plan = cache(optimal.plan)

    def plan_at(score: int, opponent_score: int) -> Plan:
        number = opponent.number_at(score, opponent_score)
        if number == UNREACHED:
            return optimal_plan(optimal.number_at(score, opponent_score))
        return opponents_plan(number)

    completed = write_down(rules, plan_at, everywhere=True)
    return _solve(rules, turn_table(completed, rules))


class _Equilibrium:
    """Is solved on first use. Threads that want it meanwhile wait for it, and no others do."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._solving = threading.Lock()
        self._solution: Solution | None = None

    def solution(self) -> Solution:
        with self._solving:
            if self._solution is None:
                self._solution = _solve(self._rules, None)
            return self._solution


_equilibrium = lru_cache(maxsize=4)(_Equilibrium)
_looking_up = threading.Lock()  # Without it, two threads could each add one for the same rules.


def _solve(rules: Rules, opponent: TurnTable | None) -> Solution:
    """Find the best play against `opponent`, or if that is None against itself.

    Losing the banked score leads back to positions that a sweep has not solved yet. So it guesses
    their values, finds what the resulting play is really worth there, and repeats until settled.
    """
    guess: Floats = np.full((2, rules.goal), 0.5)
    for _ in range(MAX_ROUNDS):
        solution = _sweep(rules, opponent, guess)
        if not rules.roll.lose_all:
            return solution
        ours = turn_table(solution.everywhere, rules)
        theirs = opponent or ours
        actual = chances_from_zero(ours, theirs, rules, precise_scores=rules.goal)
        if np.abs(guess - actual).max() < SETTLED:
            if visits(ours, theirs, rules).sum() > MAX_MEAN_TURNS:
                break
            return solution
        guess = actual
    raise TournamentError(f"Games of {rules} last too long for optimal play to be worked out.")


def _sweep(rules: Rules, opponent: TurnTable | None, from_zero: Floats) -> Solution:
    """Solve every pair of scores from the highest down, given `exact.chances_from_zero`."""
    goal = rules.goal
    sweep = new_sweep(rules, opponent, from_zero)
    patterns = _Patterns()
    index = np.zeros((goal, goal), np.uint32)
    with progress("Solving", goal**3, delay=1) as advance:
        for score in reversed(range(goal)):
            sweep.holds[:] = False
            if opponent:
                solve_score(sweep, score, 0)
                index[score] = patterns.numbers(sweep.holds[0])
            else:  # Both play alike, so solving one pair of scores solves its mirror image too.
                solve_score(sweep, score, score)
                index[score:, score] = patterns.numbers(sweep.holds[1, score:])
                index[score, score:] = patterns.numbers(sweep.holds[0, score:])
            room = goal - score
            advance(room**3 - (room - 1) ** 3)
    return Solution(
        Policy(rules, array("I", index.tobytes()), patterns.as_bits()),
        moving=sweep.chances[0, WINS].copy(),
        waiting=sweep.chances[-1, LOSES].T.copy(),
    )


class _Patterns:
    """Numbers the distinct patterns of holds. A pattern says which turn totals to hold at."""

    def __init__(self) -> None:
        self._numbers: dict[bytes, int] = {}

    def numbers(self, holds: Booleans) -> list[int]:
        """Return the number of each row's pattern, giving a new pattern the next number."""
        packed = np.packbits(holds, axis=1, bitorder="little")
        return [self._numbers.setdefault(row.tobytes(), len(self._numbers)) for row in packed]

    def as_bits(self) -> list[int]:
        """List the patterns by number, as `Policy` keeps them."""
        return [int.from_bytes(pattern, "little") for pattern in self._numbers]
