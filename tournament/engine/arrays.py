"""Policies given as arrays, with a chance of rolling at [score, opponent_score, turn_total]."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tournament.engine.array_turns import Chances, turn_table_of_array
from tournament.engine.ndarrays import Floats
from tournament.engine.player import Askable, Positions
from tournament.engine.tabulate import TooLarge, tabulate
from tournament.engine.turns import TurnTable, turn_table
from tournament.pig.decisions import Decisions
from tournament.pig.game import Position
from tournament.pig.questions import OPPONENT_SCORE, SCORE, TURN_TOTAL
from tournament.pig.rules import Rules, has_ceiling, house_rules
from tournament.support.errors import TournamentError, UsageError

_NUMBER_KINDS = "biuf"  # NumPy's letters for booleans, signed and unsigned integers, and floats.

_Numbers = NDArray[Any]  # Of any of those kinds.


class _ArrayPlayer(NamedTuple):
    chances: Chances

    def ask(self, positions: Positions) -> Floats:
        rows = positions.rows
        answers = self.chances[rows[:, SCORE], rows[:, OPPONENT_SCORE], rows[:, TURN_TOTAL]]
        return np.asarray(answers + 0.0, float)  # Adding turns -0.0 into 0.0, for the digest.


class _ExtendedArrayPlayer(NamedTuple):
    """Outside the array it plays as the built-ins do, and so rolls only to catch up."""

    inside: _ArrayPlayer

    def ask(self, positions: Positions) -> Floats:
        rows = positions.rows
        totals, opponent_scores = rows[:, TURN_TOTAL], rows[:, OPPONENT_SCORE]
        answers = (rows[:, SCORE] + totals <= opponent_scores).astype(float)
        is_inside = np.maximum(totals, opponent_scores) < len(self.inside.chances)
        answers[is_inside] = self.inside.ask(Positions(rows[is_inside]))
        return answers


def player_of(policy: object, rules: Rules) -> Askable:
    """Return a player that looks its answers up in `policy`."""
    inside = _ArrayPlayer(_checked(policy, rules.goal))
    return _ExtendedArrayPlayer(inside) if has_ceiling(rules) else inside


def decisions_in(policy: object, rules: Rules, *, everywhere: bool = False) -> Decisions:
    """Return the decisions of a function that looks its answers up in `policy`."""
    player = player_of(policy, rules)
    try:
        return tabulate(player, rules, everywhere=everywhere)
    except TooLarge:
        raise TournamentError(
            "This policy may hold at too many positions to be written down. "
            "Only `evaluate` can take it, as its first argument, against a solvable opponent."
        ) from None


def turns_in(policy: object, rules: Rules) -> TurnTable:
    """Return the policy's turn table, fast enough to be called at every step of training."""
    if house_rules(rules):  # The quick way knows only the usual rules.
        return turn_table(decisions_in(policy, rules), rules)
    return turn_table_of_array(_checked(policy, rules.goal), rules)


def _checked(policy: object, goal: int) -> Chances:
    """Convert whatever the user gave, or say what is wrong with it."""
    try:
        array = np.asarray(policy)
    except Exception as error:  # Such as a tensor on a GPU, whose own message says what to do.
        raise UsageError(f"A policy must convert to a NumPy array: {error}") from None
    if array.dtype.kind not in _NUMBER_KINDS:
        raise UsageError(f"A policy holds chances or booleans, but this one holds {array.dtype}.")
    _check_shape(array, goal)
    if hasattr(policy, "mask") and np.ma.is_masked(policy):  # Asking first saves importing np.ma.
        raise UsageError("A policy must have no masked entries. Choose for them with .filled().")
    _check_range(array)
    return _in_compiled_form(array)


def _check_shape(array: _Numbers, goal: int) -> None:
    shape = (goal, goal, goal)
    if array.shape == shape:
        return
    hint = ""
    if array.shape[3:] == (2,):
        hint = " For a table of the values of holding and rolling, enter table.argmax(-1)."
    elif array.size == goal**3:
        hint = f" Does it need .reshape{shape}?"
    elif array.ndim == 3 and len(set(array.shape)) == 1 and array.size:
        hint = f" Did you mean to give goal={len(array)}?"
    raise UsageError(
        f"A policy for a game to {goal} has the shape {shape}, for [score, opponent_score, "
        f"turn_total], but this one has {array.shape}.{hint}"
    )


def _check_range(array: _Numbers) -> None:
    if array.dtype == bool or _are_surely_chances(array):
        return
    is_chance = (array >= 0) & (array <= 1)
    if is_chance.all():
        return
    first_wrong = int(is_chance.argmin())
    score, opponent_score, turn_total = map(int, np.unravel_index(first_wrong, array.shape))
    raise UsageError(
        f"A policy's chances are from 0 to 1, but this one has {array.flat[first_wrong]!s} "
        f"at {Position(turn_total, score, opponent_score)}."
    )


def _are_surely_chances(array: _Numbers) -> bool:
    """Check in one quick pass: read as unsigned integers, NaNs and negatives all lie above 1."""
    if not array.dtype.isnative or array.itemsize > 8:
        return False
    unsigned = f"u{array.itemsize}"
    one = np.ones((), array.dtype)
    return bool(array.view(unsigned).max() <= one.view(unsigned))


def _in_compiled_form(array: _Numbers) -> Chances:
    """Convert to one of three types, since numba compiles the kernel again for each."""
    chances: Chances
    if array.dtype.kind != "f":
        chances = np.ascontiguousarray(array, np.bool_)
    elif array.itemsize <= 4:
        chances = np.ascontiguousarray(array, np.float32)
    else:
        chances = np.ascontiguousarray(array, np.float64)
    read_only = chances.view()
    read_only.flags.writeable = False  # To numba, a writeable array is another type.
    return read_only
