"""Fills a turn table straight from a policy array, without writing its decisions down.

Every pair of scores gets a plan of its own. The turns at one score are followed against all the
opponent's scores at once, so that the innermost loops can use vector instructions.
"""

from typing import NamedTuple

import numpy as np

from tournament.engine.compiling import bare_kernel
from tournament.engine.ndarrays import Booleans, Floats, Integers
from tournament.engine.turns import (
    END_COLUMNS,
    GAIN,
    LOWEST,
    POINTS,
    SPAN_COLUMNS,
    START,
    STOP,
    STRIDE,
    WIN,
    WIPE,
    RollChances,
    TurnTable,
    roll_chances,
)
from tournament.pig.rules import Rules, possible_totals

Chances = Floats | Booleans  # Of rolling, at [score, opponent_score, turn_total].

u64 = np.uint64  # Unsigned indices spare numba its check for negative ones.


class _Turns(NamedTuple):
    """The turns at one score. The last index of each array is the opponent's score."""

    rolling: Floats  # By turn total, the chance of coming to it and rolling.
    holding: Floats  # By turn total, the chance of coming to it and holding.
    ends: Floats  # By the columns of TurnTable.ends.


def turn_table_of_array(policy: Chances, rules: Rules) -> TurnTable:
    goal, scores = rules.goal, possible_totals(rules)
    plans = 1 + len(scores) * goal
    most_banks = goal * sum(goal - score + STRIDE for score in scores)
    table = TurnTable(
        index=np.zeros((goal, goal), np.uint32),
        spans=np.zeros((plans, SPAN_COLUMNS), np.uint32),
        ends=np.zeros((plans, END_COLUMNS)),
        banks=np.empty(most_banks),  # Most of it is never touched, and so costs nothing.
    )
    turns = _Turns(np.zeros((goal, goal)), np.zeros((goal, goal)), np.zeros((END_COLUMNS, goal)))
    _fill(table, policy, np.array(scores), roll_chances(rules), turns)
    return table._replace(banks=table.banks[: table.spans[-1, STOP]])


@bare_kernel
def _fill(
    table: TurnTable, policy: Chances, scores: Integers, roll: RollChances, turns: _Turns
) -> None:
    goal = len(policy)
    first_plan = 1
    banks_used = 0
    for score in scores:
        room = goal - score
        _follow(policy[score], room, roll, turns)
        for opponent_score in scores:
            table.index[score, opponent_score] = first_plan + opponent_score
        for opponent_score in range(goal):
            plan = first_plan + opponent_score
            banks_used = _write_banks(table, plan, banks_used, turns, opponent_score, room)
            _move_ends(table, plan, turns, opponent_score)
        first_plan += goal


@bare_kernel
def _write_banks(
    table: TurnTable, plan: int, start: int, turns: _Turns, opponent_score: int, room: int
) -> int:
    """Write one plan's span from `start`, without the zeros at either end. Returns its stop."""
    lowest, past_highest = 1, room
    while lowest < past_highest and not turns.holding[u64(lowest), opponent_score]:
        lowest += 1
    while lowest < past_highest and not turns.holding[u64(past_highest - 1), opponent_score]:
        past_highest -= 1
    stop = start
    for total in range(lowest, past_highest):
        table.banks[u64(stop)] = turns.holding[u64(total), opponent_score]
        stop += 1
    while stop % STRIDE:
        table.banks[stop] = 0.0
        stop += 1
    table.spans[plan, LOWEST] = lowest if stop > start else 0
    table.spans[plan, START] = start
    table.spans[plan, STOP] = stop
    return stop


@bare_kernel
def _move_ends(table: TurnTable, plan: int, turns: _Turns, opponent_score: int) -> None:
    """Move one plan's ends into the table, leaving zeros for the next score."""
    turns.ends[GAIN, opponent_score] += turns.ends[WIN, opponent_score]
    for column in range(END_COLUMNS):
        table.ends[plan, column] = turns.ends[column, opponent_score]
        turns.ends[column, opponent_score] = 0.0


@bare_kernel
def _follow(chances: Chances, room: int, roll: RollChances, turns: _Turns) -> None:
    """Follow the turns at one score, whose `chances` are at [opponent_score, turn_total]."""
    # Until `_choose` reaches a row of `holding`, it keeps the answers, laid out for vectors.
    for opponent_score in range(len(chances)):
        turns.rolling[0, opponent_score] = 1.0
        for total in range(room):
            turns.holding[total, opponent_score] = chances[opponent_score, total]
    for total in range(room):
        if total > 0:
            _arrive(total, roll, turns.rolling)
            _choose(total, turns)
        _add_wins_and_wipes(total, room, roll, turns)


@bare_kernel
def _arrive(total: int, roll: RollChances, rolling: Floats) -> None:
    """Fill `rolling[total]` with the chance of coming to that total, from the rows below it."""
    arriving = rolling[total]
    for face in range(0, len(roll.points), 3):  # Three faces to a pass is quicker than one.
        chance_a, from_a = _way_to(total, face, roll, rolling)
        chance_b, from_b = _way_to(total, face + 1, roll, rolling)
        chance_c, from_c = _way_to(total, face + 2, roll, rolling)
        for n in range(len(arriving)):
            so_far = arriving[n] if face else 0.0
            arriving[n] = (
                so_far + chance_a * from_a[n] + chance_b * from_b[n] + chance_c * from_c[n]
            )


@bare_kernel
def _way_to(total: int, face: int, roll: RollChances, rolling: Floats) -> tuple[float, Floats]:
    """Return this face's chance and the row from which it leads to `total`, or else a 0 chance."""
    if face < len(roll.points) and roll.points[face] <= total:
        return roll.chances[face], rolling[total - roll.points[face]]
    return 0.0, rolling[0]


@bare_kernel
def _choose(total: int, turns: _Turns) -> None:
    """Split the arrivals at `total` into those that roll and those that hold."""
    rolling, holding = turns.rolling[total], turns.holding[total]
    for n in range(len(rolling)):
        arriving, answer = rolling[n], holding[n]
        rolling[n] = arriving * answer
        holding[n] = arriving * (1 - answer)
    for n in range(len(rolling)):
        turns.ends[GAIN, n] += holding[n]
        turns.ends[POINTS, n] += holding[n] * total


@bare_kernel
def _add_wins_and_wipes(total: int, room: int, roll: RollChances, turns: _Turns) -> None:
    """Add up the rolls from `total` that reach the goal, or that lose the banked score."""
    winning = winning_points = 0.0
    for face in range(len(roll.points)):
        after = total + roll.points[face]
        if after >= room:
            winning += roll.chances[face]
            winning_points += roll.chances[face] * after
    if winning or roll.lose_all:
        rolling = turns.rolling[total]
        for n in range(len(rolling)):
            turns.ends[WIN, n] += rolling[n] * winning
            turns.ends[WIPE, n] += rolling[n] * roll.lose_all
            turns.ends[POINTS, n] += rolling[n] * winning_points
