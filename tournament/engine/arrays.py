"""Policies as arrays: a chance of rolling at each [score, opponent_score, turn_total]."""

from typing import NamedTuple

import numpy as np

from tournament.engine.compiling import bare_kernel, inlined
from tournament.engine.ndarrays import Floats, Integers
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
    RollChances,
    TurnTable,
    roll_chances,
)
from tournament.pig.decisions import Decisions
from tournament.pig.game import Position
from tournament.pig.questions import OPPONENT_SCORE, SCORE, TURN_TOTAL
from tournament.pig.rules import Rules, possible_totals
from tournament.support.errors import TournamentError, UsageError

u64 = np.uint64  # Unsigned indices spare numba its check for negative ones.


class _ArrayPlayer(NamedTuple):
    chances: Floats

    def ask(self, positions: Positions) -> Floats:
        rows = positions.rows
        answers = self.chances[rows[:, SCORE], rows[:, OPPONENT_SCORE], rows[:, TURN_TOTAL]]
        return np.asarray(answers + 0.0, float)  # Adding turns -0.0 into 0.0.


def decisions_in(policy: object, rules: Rules, *, everywhere: bool = False) -> Decisions:
    """The same as those of a function that looks its answers up in `policy`."""
    try:
        return tabulate(_ArrayPlayer(_checked(policy, rules.goal)), rules, everywhere=everywhere)
    except TooLarge:
        raise TournamentError(
            "This policy may hold at too many positions to be written down. "
            "Only `evaluate` can take it, as its first argument, against a solvable opponent."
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
    work = np.zeros((goal, goal)), np.zeros((goal, goal)), np.zeros((4, goal))
    _fill(table, given, np.array(scores), roll_chances(rules), *work)
    return table._replace(banks=table.banks[: table.spans[-1, STOP]])


def _checked(policy: object, goal: int) -> Floats:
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


def _are_surely_chances(given: Floats) -> bool:
    """In one pass: read as unsigned integers, NaNs and negative numbers all lie above 1."""
    if not given.dtype.isnative or given.itemsize > 8:
        return False
    bits = f"u{given.itemsize}"
    return bool(given.view(bits).max() <= np.ones((), given.dtype).view(bits))


@bare_kernel
def _fill(
    table: TurnTable,
    policy: Floats,
    scores: Integers,
    roll: RollChances,
    rolling: Floats,
    holding: Floats,
    ends: Floats,
) -> None:
    """Every pair of scores gets a plan of its own."""
    goal, plan, stop = len(policy), 1, 0
    for score in scores:
        room = goal - score
        _follow(policy[score], room, roll, rolling, holding, ends)
        for other in scores:
            table.index[score, other] = plan + other
        for other in range(goal):
            start, lowest, beyond = stop, 1, room
            while lowest < beyond and not holding[u64(lowest), other]:
                lowest += 1
            while lowest < beyond and not holding[u64(beyond - 1), other]:
                beyond -= 1
            for total in range(lowest, beyond):
                table.banks[u64(stop)], stop = holding[u64(total), other], stop + 1
            while stop % STRIDE:
                table.banks[stop], stop = 0.0, stop + 1
            ends[GAIN, other] += ends[WIN, other]
            for column in range(len(ends)):
                table.ends[plan, column], ends[column, other] = ends[column, other], 0.0
            table.spans[plan, LOWEST] = lowest if stop > start else 0
            table.spans[plan, START], table.spans[plan, STOP], plan = start, stop, plan + 1


@inlined
def _follow(
    chances: Floats, room: int, roll: RollChances, rolling: Floats, holding: Floats, ends: Floats
) -> None:
    """One score's turns, against all the opponent's at once, in loops that can use vectors.

    `rolling` and `holding` are the chances of coming to do so at [turn total, opponent's score].
    """
    others = range(len(chances))
    for other in others:
        rolling[0, other] = 1.0
        for total in range(room):
            holding[total, other] = chances[other, total]
    for total in range(room):
        rolls, holds = rolling[total], holding[total]
        for face in range(0, len(roll.points) if total else 0, 3):  # Three to a pass is quicker.
            p, a = _source(roll, face, total, rolling)
            q, b = _source(roll, face + 1, total, rolling)
            r, c = _source(roll, face + 2, total, rolling)
            for other in others:
                so_far = rolls[other] if face else 0.0
                rolls[other] = so_far + p * a[other] + q * b[other] + r * c[other]
        if total:
            for other in others:
                arriving, answer = rolls[other], holds[other]
                rolls[other], holds[other] = arriving * answer, arriving * (1 - answer)
            for other in others:
                ends[GAIN, other] += holds[other]
                ends[POINTS, other] += holds[other] * total
        wins = points = 0.0
        for face in range(len(roll.points)):
            after = total + roll.points[face]
            if after >= room:
                wins, points = wins + roll.chances[face], points + roll.chances[face] * after
        if wins or roll.lose_all:
            for other in others:
                ends[WIN, other] += rolls[other] * wins
                ends[WIPE, other] += rolls[other] * roll.lose_all
                ends[POINTS, other] += rolls[other] * points


@inlined
def _source(roll: RollChances, face: int, total: int, rolling: Floats) -> tuple[float, Floats]:
    """The chance of this face, and the row from which it leads to `total`, if there is one."""
    leads = face < len(roll.points) and roll.points[face] <= total
    return roll.chances[face] if leads else 0.0, rolling[total - roll.points[face] if leads else 0]
