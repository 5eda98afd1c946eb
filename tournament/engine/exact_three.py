"""The exact chances of three turn tables, by a backward sweep over all three scores.

The banked score must be safe. Scores then only rise, and one sweep is enough. The players are A, B
and C, and move in that order. A *value* is a pair: A's chance to win, and B's. C has the rest.
"""

from collections.abc import Sequence

import numpy as np

from tournament.engine.compiling import inlined, kernel
from tournament.engine.ndarrays import Floats
from tournament.engine.seatings import all_seatings, by_side
from tournament.engine.turns import GAIN, LOWEST, START, STOP, STRIDE, WIN, TurnTable
from tournament.pig.rules import Rules, has_ceiling

MAX_GOAL = 150  # The sweep takes 16 bytes for each three scores: 56 MB here.
PAIR = 2  # The numbers in a value.

u64 = np.uint64  # Unsigned indices spare numba its check for negative ones.


def can_solve(rules: Rules) -> bool:
    is_one_sweep = not (rules.roll.lose_all or has_ceiling(rules))
    return rules.players == 3 and rules.goal <= MAX_GOAL and is_one_sweep


def exact_rates_of_three(sides: Sequence[TurnTable], rules: Rules) -> Floats:
    """Return the chance to win at [side, seat], averaged over both orders of the other two."""
    seatings = all_seatings(3)
    buffer = np.zeros((rules.goal + STRIDE) * rules.goal**2 * PAIR)
    chances_by_seat = []
    for a, b, c in seatings[::3].tolist():  # One sweep serves all three rotations of an order.
        starting_values = _sweep(sides[a], sides[b], sides[c], buffer)
        for first_mover, (a_wins, b_wins) in enumerate(starting_values):
            chances = [a_wins, b_wins, 1 - a_wins - b_wins]
            chances_by_seat.append(np.roll(chances, -first_mover))
    return np.asarray(by_side(seatings, np.array(chances_by_seat)) / 2).clip(0, 1)


@kernel
def _sweep(a: TurnTable, b: TurnTable, c: TurnTable, b_moves: Floats) -> Floats:
    """Return the values of a new game, with A, B or C to move first.

    A turn changes only the mover's score. So the values with B to move are kept for all three
    scores, those with C to move for only the current score of A's, and those with A to move for
    only the current scores of both A and B.
    """
    goal = len(a.index)
    c_moves = np.zeros((goal + STRIDE) * goal * PAIR)
    a_moves = np.zeros((goal + STRIDE) * PAIR)
    # How far one point of each player's moves a position in these flat arrays.
    a_stride, b_stride, c_stride = u64(PAIR * goal * goal), u64(PAIR * goal), u64(PAIR)
    for a_step in range(goal):
        a_score = u64(goal - 1 - a_step)
        for b_step in range(goal):
            b_score = u64(goal - 1 - b_step)
            for c_step in range(goal):
                c_score = u64(goal - 1 - c_step)
                a_plan = u64(a.index[a_score, max(b_score, c_score)])
                b_plan = u64(b.index[b_score, max(a_score, c_score)])
                c_plan = u64(c.index[c_score, max(a_score, b_score)])
                if not (a_plan and b_plan and c_plan):
                    continue
                a_at = c_score * c_stride
                c_at = b_score * b_stride + a_at
                b_at = a_score * a_stride + c_at

                # For each player: the chance that its turn changes the scores, and the values
                # after those changes, weighted by their chances.
                a_change = a.ends[a_plan, GAIN]
                b_change = b.ends[b_plan, GAIN]
                c_change = c.ends[c_plan, GAIN]
                a_gain = _after_banking(a, a_plan, b_moves, b_at, a_stride)
                b_gain = _after_banking(b, b_plan, c_moves, c_at, b_stride)
                c_gain = _after_banking(c, c_plan, a_moves, a_at, c_stride)
                a_gain = (a_gain[0] + a.ends[a_plan, WIN], a_gain[1])
                b_gain = (b_gain[0], b_gain[1] + b.ends[b_plan, WIN])

                # One minus the chance of three lost turns would be 0 where turns rarely succeed.
                round_change = a_change + (1 - a_change) * (b_change + (1 - b_change) * c_change)
                for n in range(PAIR):
                    after_a_fails = b_gain[n] + (1 - b_change) * c_gain[n]
                    round_gain = a_gain[n] + (1 - a_change) * after_a_fails
                    a_value = round_gain / round_change if round_change else 1 / 3
                    c_value = c_gain[n] + (1 - c_change) * a_value
                    a_moves[a_at + u64(n)] = a_value
                    c_moves[c_at + u64(n)] = c_value
                    b_moves[b_at + u64(n)] = b_gain[n] + (1 - b_change) * c_value
    return np.stack((a_moves[:PAIR], b_moves[:PAIR], c_moves[:PAIR]))


@inlined
def _after_banking(
    table: TurnTable, plan: u64, values: Floats, at: u64, stride: u64
) -> tuple[float, float]:
    """Sum, over each amount that `plan` can bank, its chance times the value that follows."""
    a_wins = b_wins = 0.0
    bank = u64(table.spans[plan, START])
    at += u64(table.spans[plan, LOWEST]) * stride
    while bank < table.spans[plan, STOP]:
        for _ in range(STRIDE):  # The compiler unrolls a loop of fixed length.
            a_wins += table.banks[bank] * values[at]
            b_wins += table.banks[bank] * values[at + u64(1)]
            bank += u64(1)
            at += stride
    return a_wins, b_wins
