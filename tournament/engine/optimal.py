"""Optimal play, and the best response to a fixed opponent.

One backward sweep solves both. At each pair of scores the two players' turns depend on each other,
because a lost turn hands over the same scores; Newton's method finds that fixed point.
"""

import threading
from array import array
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from tournament.engine.compiling import inlined, kernel
from tournament.engine.exact import chances_from_zero
from tournament.engine.ndarrays import Booleans, Floats
from tournament.engine.player import LookupPlayer
from tournament.engine.tabulate import tabulate
from tournament.engine.tabulated import Tabulated
from tournament.engine.turns import (
    GAIN,
    LOWEST,
    START,
    STOP,
    WIN,
    WIPE,
    RollChances,
    TurnTable,
    roll_chances,
    turn_table,
)
from tournament.engine.visits import visits
from tournament.pig.decisions import UNREACHED, Decisions, Plan, write_down
from tournament.pig.policy import Policy
from tournament.pig.rules import Rules, for_two
from tournament.support.console import progress
from tournament.support.errors import TournamentError

WINS, LOSES = 0, 1
MAX_ROUNDS = 50
# In longer games, a choice moves the chance to win by less than the rounding error.
MAX_MEAN_TURNS = 1e7
# Stands in for the fixed opponent in equilibrium, so that one compiled kernel serves both uses.
_NO_TABLE = TurnTable(
    np.zeros((0, 0), np.uint32), np.zeros((0, 3), np.uint32), np.zeros((0, 4)), np.zeros(0)
)

u64 = np.uint64  # Unsigned indices spare numba its check for negative ones.


@dataclass(frozen=True, eq=False)
class Solution:
    policy: Policy
    # The solved player's chance to win at the start of a turn, at [score, opponent_score] ...
    moving: Floats
    # ... and when the turn is the opponent's.
    waiting: Floats

    @cached_property
    def tabulated(self) -> Tabulated:
        return Tabulated(
            tabulate(LookupPlayer.of(self.policy), self.policy.rules), self.policy.rules
        )

    @cached_property
    def everywhere(self) -> Decisions:
        """Its decisions at every pair of scores, even those that it never has."""
        return tabulate(LookupPlayer.of(self.policy), self.policy.rules, everywhere=True)


_solving = threading.Lock()


def solve(rules: Rules) -> Solution:
    """The equilibrium: what two perfect players do."""
    with _solving:  # Threads that want it at once wait for one answer.
        return _equilibrium(for_two(rules))


@lru_cache(maxsize=4)
def _equilibrium(rules: Rules) -> Solution:
    return _solve(rules, None)


def best_response(opponent: Decisions, rules: Rules) -> Solution:
    """The play that beats `opponent` most often. Where that never goes, it is taken as optimal."""
    optimal = solve(rules).everywhere
    plans: dict[tuple[bool, int], Plan] = {}

    def plan_at(score: int, opponent_score: int) -> Plan:
        known = opponent.number_at(score, opponent_score) != UNREACHED
        source = opponent if known else optimal
        key = known, source.number_at(score, opponent_score)
        return plans.get(key) or plans.setdefault(key, source.plan(key[1]))

    return _solve(rules, turn_table(write_down(rules, plan_at, everywhere=True), rules))


def _solve(rules: Rules, opponent: TurnTable | None) -> Solution:
    """Losing everything leads back to solved scores, so improve and evaluate until settled."""
    from_zero = np.full((2, rules.goal), 0.5)
    for _ in range(MAX_ROUNDS):
        solution = _sweep(rules, opponent, from_zero)
        if not rules.roll.lose_all:
            return solution
        table = turn_table(solution.everywhere, rules)
        assumed = from_zero
        from_zero = chances_from_zero(table, opponent or table, rules, rules.goal)
        if np.abs(assumed - from_zero).max() < 1e-13:
            if visits(table, opponent or table, rules).sum() > MAX_MEAN_TURNS:
                break
            return solution
    raise TournamentError(f"Games of {rules} last too long for optimal play to be worked out.")


def _sweep(rules: Rules, opponent: TurnTable | None, from_zero: Floats) -> Solution:
    goal, roll = rules.goal, roll_chances(rules)
    roll = roll._replace(points=np.minimum(roll.points, goal))
    # [mover, WINS or LOSES, mover's score, other's]. In equilibrium both movers share one table.
    chances = np.full((2 if opponent else 1, 2, goal, goal), 0.5)
    after_wipe = np.array([[from_zero[0], 1 - from_zero[0]], [1 - from_zero[1], from_zero[1]]])
    fixed = opponent or _NO_TABLE
    work, holds = np.zeros((2, 2 * goal + 1)), np.zeros((2, goal, goal), np.bool_)
    index = np.zeros((goal, goal), np.uint32)
    patterns: dict[bytes, int] = {}

    def numbered(rows: Booleans) -> list[int]:
        packed = np.packbits(rows, axis=1, bitorder="little")
        return [patterns.setdefault(row.tobytes(), len(patterns)) for row in packed]

    with progress("Solving", goal**3, delay=1) as advance:
        for score in reversed(range(goal)):
            lowest = 0 if opponent else score
            holds[:] = False
            _solve_score(score, lowest, roll, fixed, after_wipe, chances, work, holds)
            if not opponent:
                index[score:, score] = numbered(holds[1, score:])
            index[score, lowest:] = numbered(holds[0, lowest:])
            advance((goal - score) ** 3 - (goal - score - 1) ** 3)
    bits = [int.from_bytes(pattern, "little") for pattern in patterns]
    policy = Policy(rules, array("I", index.tobytes()), bits)
    return Solution(policy, chances[0, WINS].copy(), chances[-1, LOSES].T.copy())


@kernel
def _best_turn(
    roll: RollChances,
    held: Floats,
    won: float,
    wiped: float,
    lost: float,
    sign: float,
    work: Floats,
    holds: Booleans,
) -> tuple[float, float]:
    """Choose the holds that maximise sign * value, given the value after each way a turn can end.

    The turn is then worth gain + (1 - change) * lost, where `change` is its chance of changing
    the scores. Returns (gain, change). `held[total]` is the value after banking that total.
    """
    points, chances, lose_all = roll
    gains, changes, room = work[0], work[1], len(held)
    for total in range(room, room + points[-1]):
        gains[total], changes[total] = won, 1.0
    for total in range(room - 1, -1, -1):
        gain, change = lose_all * wiped, lose_all
        for face in range(len(points) - 1, -1, -1):
            after = u64(total + points[u64(face)])
            gain += chances[u64(face)] * gains[after]
            change += chances[u64(face)] * changes[after]
        at = u64(total)
        holds[at] = total > 0 and sign * (held[at] - gain - (1 - change) * lost) > 0
        gains[at], changes[at] = (held[at], 1.0) if holds[at] else (gain, change)
    return gains[0], changes[0]


@inlined
def _fixed_turn(
    table: TurnTable, plan: int, held: Floats, won: float, wiped: float, can_wipe: bool
) -> tuple[float, float]:
    """The same two figures for a turn whose plan is given."""
    wipe = table.ends[plan, WIPE] if can_wipe else 0.0
    gain = table.ends[plan, WIN] * won + wipe * wiped
    lowest, start = np.int64(table.spans[plan, LOWEST]), np.int64(table.spans[plan, START])
    for k in range(min(np.int64(table.spans[plan, STOP]) - start, len(held) - lowest)):
        gain += table.banks[start + k] * held[lowest + k]
    return gain, table.ends[plan, GAIN] + wipe


@kernel
def _solve_score(
    score: int,
    lowest: int,
    roll: RollChances,
    fixed: TurnTable,
    after_wipe: Floats,
    chances: Floats,
    work: Floats,
    holds: Booleans,
) -> None:
    """Solve player 0's `score` against each of player 1's, from the top down to `lowest`.

    Values are the underdog's chance to win, which stays precise even when it is 1e-30. The
    favourite's chance would round to 1, and its choices would all look alike.
    """
    goal, last = chances.shape[2], len(chances) - 1
    gains, changes = np.zeros(2), np.zeros(2)
    for other in range(goal - 1, lowest - 1, -1):
        scores = (score, other)
        near = (score, other + 1) if other + 1 < goal else (min(score + 1, goal - 1), other)
        underdog = 0 if chances[0, WINS][near] < 0.5 else 1
        value = chances[0, WINS if underdog == 0 else LOSES][near]  # With player 0 to move.
        low, high, reply = 0.0, 1.0, value
        for attempt in range(100):
            lost = value
            for mover in range(1, -1, -1):
                own, rival = scores[mover], scores[1 - mover]
                won, sign, side = (1.0, 1.0, LOSES) if mover == underdog else (0.0, -1.0, WINS)
                held = chances[min(1 - mover, last), side, rival, own:]
                wiped = after_wipe[1 - mover, side, rival]
                if mover and last:
                    plan = fixed.index[own, rival]
                    turn = _fixed_turn(fixed, plan, held, won, wiped, own > 0)
                else:
                    risks = RollChances(roll.points, roll.chances, roll.lose_all if own else 0.0)
                    turn = _best_turn(
                        risks, held, won, wiped, lost, sign, work, holds[mover, other]
                    )
                gains[mover], changes[mover] = turn
                lost = gains[mover] + (1 - changes[mover]) * lost
            change = changes[0] + changes[1] - changes[0] * changes[1]
            better = (gains[0] + (1 - changes[0]) * gains[1]) / change if change else value
            reply = gains[1] + (1 - changes[1]) * better
            if abs(better - value) <= 4e-15 * value:
                value = better
                break
            low, high = (value, high) if better > value else (low, value)
            if low >= 0.5:  # The neighbouring scores misled us: the other is the underdog.
                underdog, low, high, better = 1 - underdog, 0.0, 1 - low, 1 - better
            # Newton's steps could cycle, so they stay within a bracket that is halved at times.
            value = better if low <= better <= high and attempt % 8 < 7 else (low + high) / 2
            value = min(value, 0.5)
        for mover, chance in ((1, reply), (0, value)):
            own, rival = scores[mover], scores[1 - mover]
            side = WINS if mover == underdog else LOSES
            chances[min(mover, last), side, own, rival] = chance
            chances[min(mover, last), 1 - side, own, rival] = 1 - chance
