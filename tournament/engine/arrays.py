"""Policies as arrays: a chance of rolling at each [score, opponent_score, turn_total]."""

from typing import NamedTuple

import numpy as np

from tournament.engine.compiling import Floats, Integers, bare_kernel, inlined
from tournament.engine.player import Positions
from tournament.engine.tabulate import TooLarge, tabulate
from tournament.engine.turns import (
    GAIN,
    LOWEST,
    POINTS,
    START,
    STOP,
    STRIDE,
    WIN,
    WIPE,
    RollTable,
    TurnTable,
    roll_table,
)
from tournament.pig.decisions import Decisions
from tournament.pig.game import Position
from tournament.pig.questions import OPPONENT_SCORE, SCORE, TURN_TOTAL
from tournament.pig.rules import Rules, possible_totals
from tournament.support.errors import TournamentError, UsageError

u64 = np.uint64  # Unsigned indices spare numba its check for negative ones.


class _ArrayPlayer(NamedTuple):
    chances: Integers

    def ask(self, positions: Positions) -> Floats:
        rows = positions.rows
        answers = self.chances[rows[:, SCORE], rows[:, OPPONENT_SCORE], rows[:, TURN_TOTAL]]
        return np.asarray(answers + 0.0, float)  # Adding turns -0.0 into 0.0.


def decisions_in(policy: object, rules: Rules) -> Decisions:
    """The same as those of a function that looks its answers up in `policy`."""
    try:
        return tabulate(_ArrayPlayer(_checked(policy, rules.goal)), rules)
    except TooLarge:
        raise TournamentError(
            "This policy may hold at too many positions to be written down. "
            "Only `evaluate` can take it, against a solvable opponent."
        ) from None


def turns_in(policy: object, rules: Rules) -> TurnTable:
    """Its turn table, fast enough for every step of training: no decisions are written down."""
    goal, given = rules.goal, _checked(policy, rules.goal)
    scores = possible_totals(rules)
    plans = len(scores) * goal + 1
    table = TurnTable(
        np.zeros((goal, goal), np.uint32),
        np.zeros((plans, 3), np.uint32),
        np.zeros((plans, 4)),
        np.empty(goal * sum(goal - score + STRIDE for score in scores)),  # Mostly never touched.
    )
    _fill(table, given, np.array(scores), roll_table(rules), *np.zeros((2, goal, goal)))
    return table._replace(banks=table.banks[: table.spans[-1, STOP]])


def _checked(policy: object, goal: int) -> Integers:
    """In one of the three forms for which the kernel is compiled."""
    try:
        given = np.asarray(policy)
    except Exception as error:  # Such as a tensor on a GPU, whose own message says what to do.
        raise UsageError(f"A policy must convert to a NumPy array: {error}") from None
    if given.dtype.kind not in "biuf":
        raise UsageError(f"A policy holds chances or booleans, but this one holds {given.dtype}.")
    if given.shape != (shape := (goal, goal, goal)):
        hint = ""
        if given.shape[3:] == (2,):
            hint = " For a table of the values of holding and rolling, enter table.argmax(-1)."
        elif given.size == goal**3:
            hint = f" Does it need .reshape{shape}?"
        elif given.ndim == 3 and len(set(given.shape)) == 1 and given.size:
            hint = f" Did you mean to give goal={len(given)}?"
        raise UsageError(
            f"A policy for a game to {goal} has the shape {shape}, for [score, opponent_score, "
            f"turn_total], but this one has {given.shape}.{hint}"
        )
    if hasattr(policy, "mask") and np.ma.is_masked(policy):
        raise UsageError("A policy must have no masked entries. Choose for them with .filled().")
    if given.dtype != bool and not _are_surely_chances(given):
        for place in np.flatnonzero(~((given >= 0) & (given <= 1)))[:1]:
            score, opponent_score, turn_total = map(int, np.unravel_index(place, shape))
            raise UsageError(
                f"A policy's chances are from 0 to 1, but this one has {given.flat[place]!s} "
                f"at {Position(turn_total, score, opponent_score)}."
            )
    kind = bool if given.dtype.kind != "f" else np.float32 if given.itemsize <= 4 else float
    given = np.ascontiguousarray(given, kind).view()
    given.flags.writeable = False  # To numba, that is another type.
    return given


def _are_surely_chances(given: Integers) -> bool:
    """In one pass: read as unsigned integers, NaNs and negative numbers all lie above 1."""
    if not given.dtype.isnative or given.itemsize > 8:
        return False
    bits = f"u{given.itemsize}"
    return bool(given.view(bits).max() <= np.ones((), given.dtype).view(bits))


@bare_kernel
def _fill(
    table: TurnTable,
    policy: Integers,
    scores: Integers,
    roll: RollTable,
    rolling: Floats,
    holding: Floats,
) -> None:
    """Every pair of scores gets a plan of its own."""
    goal, plan, stop = len(policy), 1, 0
    for score in scores:
        room, ends = goal - score, table.ends[plan : plan + goal]
        _follow(policy[score], room, roll, rolling, holding, ends)
        for other in scores:
            table.index[score, other] = plan + other
        for other in range(goal):
            start, lowest, beyond = stop, 1, room
            while lowest < beyond and not holding[u64(lowest), other]:
                lowest += 1
            while lowest < beyond and not holding[u64(beyond - 1), other]:
                beyond -= 1
            gain, points = ends[other, WIN], ends[other, POINTS]
            for total in range(lowest, beyond):
                table.banks[u64(stop)] = chance = holding[u64(total), other]
                gain, points, stop = gain + chance, points + chance * total, stop + 1
            while stop % STRIDE:
                table.banks[stop] = 0.0
                stop += 1
            ends[other, GAIN], ends[other, POINTS] = gain, points
            table.spans[plan, LOWEST] = lowest if stop > start else 0
            table.spans[plan, START], table.spans[plan, STOP], plan = start, stop, plan + 1


@inlined
def _follow(
    chances: Integers, room: int, roll: RollTable, rolling: Floats, holding: Floats, ends: Floats
) -> None:
    """One score's turns, against all the opponent's at once, in loops that can use vectors.

    `rolling` and `holding` are the chances of coming to do so at [turn total, opponent's score].
    """
    others = range(len(chances))
    for other in others:
        for total in range(room):
            holding[total, other] = chances[other, total]
    for total in range(room):
        rolls, holds = rolling[total], holding[total]
        for other in others:
            rolls[other] = total == 0
        wins = points = 0.0
        for face in range(len(roll.points)):
            amount, chance = roll.points[face], roll.chances[face]
            if amount <= total:
                before = rolling[total - amount]
                for other in others:
                    rolls[other] += chance * before[other]
            if total + amount >= room:
                wins, points = wins + chance, points + chance * (total + amount)
        if total:
            for other in others:
                arriving, answer = rolls[other], holds[other]
                rolls[other], holds[other] = arriving * answer, arriving * (1 - answer)
        if wins or roll.lose_all:
            for other in others:
                ends[other, WIN] += rolls[other] * wins
                ends[other, WIPE] += rolls[other] * roll.lose_all
                ends[other, POINTS] += rolls[other] * points
