"""Turn tables: for each pair of scores, the distribution of what one turn banks."""

from typing import NamedTuple

import numpy as np

from tournament.engine.compiling import kernel
from tournament.engine.ndarrays import Floats, Integers
from tournament.pig.decisions import Decisions
from tournament.pig.rules import Rules

# Columns of TurnTable.spans: banking LOWEST + k points has the chance banks[START + k].
LOWEST, START, STOP = range(3)
# Columns of TurnTable.ends: the chances to win, to lose everything, and to win or bank;
# and the mean points banked. Whatever chance remains, the turn is simply lost.
WIN, WIPE, GAIN, POINTS = range(4)
# Spans are padded with zeros to whole strides. A d6 turn with one threshold fills exactly one.
STRIDE = 6


class TurnTable(NamedTuple):
    index: Integers  # type: ignore[assignment]  # The plan number at [score, opponent_score].
    spans: Integers
    ends: Floats
    banks: Floats


class RollChances(NamedTuple):
    """One roll, as kernels take it."""

    points: Integers
    chances: Floats
    lose_all: float


def roll_chances(rules: Rules) -> RollChances:
    points = rules.roll.points
    return RollChances(
        np.array(list(points), np.int64), np.array(list(points.values())), rules.roll.lose_all
    )


def plan_arrays(decisions: Decisions) -> tuple[Integers, Integers, Floats, Integers]:
    """The plans' starts, totals, chances and finishes, viewed as NumPy arrays."""
    return (
        np.asarray(decisions.starts),
        np.asarray(decisions.totals),
        np.asarray(decisions.chances),
        np.asarray(decisions.finishes),
    )


def turn_table(decisions: Decisions, rules: Rules) -> TurnTable:
    starts, totals, chances, finishes = plan_arrays(decisions)
    holds = starts[1:] > starts[:-1]
    spans = np.zeros((len(finishes), 3), np.uint32)
    widths = np.zeros(len(finishes), np.int64)
    spans[holds, LOWEST] = totals[starts[:-1][holds]]
    widths[holds] = totals[starts[1:][holds] - 1] - spans[holds, LOWEST] + 1
    widths = -(-widths // STRIDE) * STRIDE
    spans[:, STOP] = np.cumsum(widths)
    spans[:, START] = spans[:, STOP] - widths
    index = np.asarray(decisions.index).reshape(rules.goal, rules.goal)
    table = TurnTable(index, spans, np.zeros((len(finishes), 4)), np.zeros(widths.sum()))
    _fill(table, starts, totals, chances, finishes, roll_chances(rules), np.zeros(rules.goal))
    return table


@kernel
def _fill(
    table: TurnTable,
    starts: Integers,
    totals: Integers,
    chances: Floats,
    finishes: Integers,
    roll: RollChances,
    reach: Floats,
) -> None:
    """Follow each plan forwards; `reach` is the chance of arriving at each turn total."""
    for plan in range(1, len(finishes)):
        ends = table.ends[plan]
        entry, stop = np.int64(starts[plan]), np.int64(starts[plan + 1])
        offset = np.int64(table.spans[plan, START]) - np.int64(table.spans[plan, LOWEST])
        room = np.int64(finishes[plan]) if finishes[plan] else np.int64(totals[stop - 1]) + 1
        reach[0] = 1.0
        for total in range(room):
            rolling, reach[total] = reach[total], 0.0
            if entry < stop and totals[entry] == total:
                holding = rolling * (1 - chances[entry])
                table.banks[offset + total] = holding
                ends[GAIN] += holding
                ends[POINTS] += holding * total
                rolling *= chances[entry]
                entry += 1
            ends[WIPE] += rolling * roll.lose_all
            for face in range(len(roll.points)):
                after, chance = total + roll.points[face], rolling * roll.chances[face]
                if after < room:
                    reach[after] += chance
                else:
                    ends[WIN] += chance
                    ends[POINTS] += chance * after
        ends[GAIN] += ends[WIN]
