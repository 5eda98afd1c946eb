"""Optimal play, and the best response to a fixed opponent.

One backward sweep over the scores solves both. Its kernels are in optimal_sweep.py.
"""

import threading
from array import array
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial

import numpy as np

from tournament.engine.exact import chances_from_zero
from tournament.engine.last_turns import best_last_turns, with_final_scores
from tournament.engine.ndarrays import Booleans, Floats, Integers
from tournament.engine.optimal_sweep import LOSES, WINS, new_sweep, solve_score
from tournament.engine.player import LookupPlayer
from tournament.engine.tabulate import tabulate
from tournament.engine.tabulated import Tabulated
from tournament.engine.turns import TurnTable, in_seat, seats_matter, turn_table
from tournament.engine.visits import visits_from
from tournament.pig.decisions import UNREACHED, Decisions, Plan, write_down
from tournament.pig.policy import Policy, patterns_of
from tournament.pig.rules import (
    Rules,
    for_two,
    has_last_turns,
    opponent_limit,
    seats_differ,
    total_limit,
)
from tournament.support.console import progress
from tournament.support.errors import TournamentError

MAX_ROUNDS = 50
SETTLED = 1e-13
# In longer games, a choice moves the chance to win by less than the rounding error.
MAX_MEAN_TURNS = 1e7


@dataclass(frozen=True, eq=False)
class Solution:
    """A solved way to play, with its chances to win. It never passes."""

    policy: Policy
    # By seat, at [score, opponent_score]. Each is worked out wherever a turn can begin, or end.
    moving: tuple[Floats, Floats]  # As its own turn begins.
    waiting: tuple[Floats, Floats]  # As its turn ends.

    @property
    def first(self) -> float:
        """Its chance to win a game in which it moves first."""
        return float(self.moving[0][0, 0])

    @property
    def second(self) -> float:
        return float(self.waiting[1][0, 0])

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

    def plan_at(seat: int, score: int, opponent_score: int) -> Plan:
        number = opponent.number_at(score, opponent_score, seat)
        if number == UNREACHED:
            return optimal_plan(optimal.number_at(score, opponent_score, seat))
        return opponents_plan(number)

    layers = [partial(plan_at, seat) for seat in range(opponent.layers)]
    completed = turn_table(write_down(rules, *layers, everywhere=True), rules)
    first = _solve(rules, completed, seat=0)
    if not seats_matter(completed, completed, rules):
        return first
    second = _solve(rules, completed, seat=1)
    policy = _joined(first.policy, second.policy)
    return Solution(
        policy, (first.moving[0], second.moving[1]), (first.waiting[0], second.waiting[1])
    )


def _joined(first: Policy, second: Policy) -> Policy:
    """Make the policy that follows one of these in each seat."""
    first_index, first_patterns = patterns_of(first)
    second_index, second_patterns = patterns_of(second)
    index = first_index + array("I", [len(first_patterns) + number for number in second_index])
    return Policy(first.rules, index, first_patterns + second_patterns)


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


def _solve(rules: Rules, opponent: TurnTable | None, seat: int = 0) -> Solution:
    """Find the best play from that seat against `opponent`, or if that is None against itself.

    Losing the banked score leads back to positions that a sweep has not solved yet. So it guesses
    their values, finds what the resulting play is really worth there, and repeats until settled.
    """
    if opponent:
        opponent = in_seat(opponent, 1 - seat, rules)
    guess: Floats = np.full((2, rules.goal), 0.5)
    for _ in range(MAX_ROUNDS):
        solution = _sweep(rules, opponent, guess, seat)
        if not rules.roll.lose_all:
            return solution
        ours = turn_table(solution.everywhere, rules)
        theirs = opponent or ours
        actual = chances_from_zero(ours, theirs, rules, precise_scores=rules.goal, seat=seat)
        if np.abs(guess - actual).max() < SETTLED:
            if visits_from(seat, ours, theirs, rules, first_movers=[0, 1]).sum() > MAX_MEAN_TURNS:
                break
            return solution
        guess = actual
    raise TournamentError(f"Games of {rules} last too long for optimal play to be worked out.")


def _sweep(rules: Rules, opponent: TurnTable | None, from_zero: Floats, seat: int) -> Solution:
    """Solve every pair of scores from the highest down, given `exact.chances_from_zero`."""
    goal = rules.goal
    sweep = new_sweep(rules, opponent, from_zero, seat)
    patterns = _Patterns()
    has_two_layers = seats_differ(rules) and not opponent
    index = np.zeros((2 if has_two_layers else 1, goal, opponent_limit(rules)), np.uint32)
    with progress("Solving", goal**3, delay=1) as advance:
        for score in reversed(range(goal)):
            sweep.holds[:] = False
            if opponent or has_two_layers:
                solve_score(sweep, score, 0)
                index[0, score, :goal] = patterns.numbers(sweep.holds[0])
                if has_two_layers:
                    index[1, :, score] = patterns.numbers(sweep.holds[1])
            else:  # Both play alike, so solving one pair of scores solves its mirror image too.
                solve_score(sweep, score, score)
                index[0, score:, score] = patterns.numbers(sweep.holds[1, score:])
                index[0, score, score:goal] = patterns.numbers(sweep.holds[0, score:])
            room = goal - score
            advance(room**3 - (room - 1) ** 3)
    if has_last_turns(rules):
        index[:, :, goal:] = _last_turn_patterns(rules, patterns)

    policy = Policy(rules, array("I", index.tobytes()), patterns.as_bits())
    moving = sweep.chances[:, WINS, :, :goal].copy()
    waiting = [with_final_scores(loses, rules).T.copy() for loses in sweep.chances[:, LOSES]]
    if has_two_layers:
        return Solution(policy, (moving[0], moving[1]), (waiting[1], waiting[0]))
    return Solution(policy, (moving[0], moving[0]), (waiting[-1], waiting[-1]))


def _last_turn_patterns(rules: Rules, patterns: "_Patterns") -> Integers:
    """Number the pattern of each perfect last turn, at [score, opponent_score less the goal]."""
    _, takes_tie = best_last_turns(1, rules)
    totals = np.arange(total_limit(rules))
    holding_from = np.array(patterns.numbers(totals >= np.arange(len(totals) + 1)[:, np.newaxis]))
    tying_scores = totals[rules.goal :]
    enough = np.where(takes_tie, tying_scores, tying_scores + 1)
    return np.asarray(holding_from[enough - totals[: rules.goal, np.newaxis]])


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
