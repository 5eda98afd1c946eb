"""The exact chances of three turn tables, by a backward sweep over all three scores.

The banked score must be safe. Scores then only rise, and one sweep is enough.
"""

from collections.abc import Sequence

import numpy as np

from tournament.engine.compiling import inlined, kernel
from tournament.engine.ndarrays import Floats
from tournament.engine.seatings import all_seatings, by_side
from tournament.engine.turns import GAIN, LOWEST, START, STOP, STRIDE, WIN, TurnTable
from tournament.pig.rules import Rules

MAX_GOAL = 150  # The sweep takes 16 bytes for each three scores: 56 MB here.

u64 = np.uint64  # Unsigned indices spare numba its check for negative ones.


def can_solve(rules: Rules) -> bool:
    return rules.players == 3 and rules.goal <= MAX_GOAL and not rules.roll.lose_all


def exact_rates_of_three(sides: Sequence[TurnTable], rules: Rules) -> Floats:
    """The chance to win at [side, seat], over both orders of the other two."""
    goal, seatings = rules.goal, all_seatings(3)
    cube, rates = np.zeros((goal + STRIDE) * goal**2 * 2), []
    for a, b, c in seatings[::3].tolist():  # One sweep serves all three rotations of an order.
        starts = _sweep(sides[a], sides[b], sides[c], cube)
        for first, (a_wins, b_wins) in enumerate(starts):
            rates.append(np.roll([a_wins, b_wins, 1 - a_wins - b_wins], -first))
    return np.asarray(by_side(seatings, np.array(rates)) / 2).clip(0, 1)


@inlined
def _after_banking(
    table: TurnTable, plan: u64, values: Floats, at: u64, step: u64
) -> tuple[float, float]:
    """The sums, over what `plan` can bank, of its chance times the two values that follow."""
    first = second = 0.0
    k, at = u64(table.spans[plan, START]), at + u64(table.spans[plan, LOWEST]) * step
    while k < table.spans[plan, STOP]:
        for _ in range(STRIDE):
            first += table.banks[k] * values[at]
            second += table.banks[k] * values[at + u64(1)]
            k, at = k + u64(1), at + step
    return first, second


@kernel
def _sweep(a: TurnTable, b: TurnTable, c: TurnTable, b_moves: Floats) -> Floats:
    """A's and B's chances, with A, B or C to move first. They move in that order; C has the rest.

    Values come in such pairs. A turn changes only the mover's score, so those with B to move are
    kept for all scores, those with C for one score of A's, and those with A for one of B's too.
    """
    goal = len(a.index)
    c_moves, a_moves = np.zeros((goal + STRIDE) * goal * 2), np.zeros((goal + STRIDE) * 2)
    a_step, b_step, c_step = u64(2 * goal * goal), u64(2 * goal), u64(2)
    for a_left in range(goal):
        i = u64(goal - 1 - a_left)
        for b_left in range(goal):
            j = u64(goal - 1 - b_left)
            for c_left in range(goal):
                k = u64(goal - 1 - c_left)
                a_plan, b_plan = u64(a.index[i, max(j, k)]), u64(b.index[j, max(i, k)])
                c_plan = u64(c.index[k, max(i, j)])
                if not (a_plan and b_plan and c_plan):
                    continue
                in_row = k * c_step
                in_plane = j * b_step + in_row
                in_cube = i * a_step + in_plane
                # x, y, z: the chances that a turn changes the scores; p, q, r: what that is worth.
                x, y, z = a.ends[a_plan, GAIN], b.ends[b_plan, GAIN], c.ends[c_plan, GAIN]
                p = _after_banking(a, a_plan, b_moves, in_cube, a_step)
                q = _after_banking(b, b_plan, c_moves, in_plane, b_step)
                r = _after_banking(c, c_plan, a_moves, in_row, c_step)
                p, q = (p[0] + a.ends[a_plan, WIN], p[1]), (q[0], q[1] + b.ends[b_plan, WIN])
                # Not 1 - (1 - x)(1 - y)(1 - z), which is 0 when a turn almost never succeeds.
                change = x + (1 - x) * (y + (1 - y) * z)
                for n in range(2):
                    worth = p[n] + (1 - x) * (q[n] + (1 - y) * r[n])
                    a_moves[in_row + u64(n)] = value = worth / change if change else 1 / 3
                    c_moves[in_plane + u64(n)] = value = r[n] + (1 - z) * value
                    b_moves[in_cube + u64(n)] = q[n] + (1 - y) * value
    return np.stack((a_moves[:2], b_moves[:2], c_moves[:2]))
