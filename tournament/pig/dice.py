"""Rolls for people to watch, one at a time, with the faces that came up."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from random import Random
from typing import NamedTuple

from tournament.pig.variants import LOSE_ALL, LOSE_TURN, Faces, Variant, outcomes_of, throws_of
from tournament.support.errors import UsageError, flag
from tournament.support.text import listed

_LABELS = {LOSE_TURN: "lose-turn", LOSE_ALL: "lose-all"}


class Roll(NamedTuple):
    outcome: int  # Some points, LOSE_TURN or LOSE_ALL.
    faces: Faces


class _Dice(NamedTuple):
    outcomes: Mapping[Faces, int]  # Of each throw.
    weights: list[float] | None  # Of each throw, unless they are all equally likely.


def rolls(variant: Variant, seed: int, scripted: Sequence[str] = ()) -> Iterator[Roll]:
    """Return endless rolls that show the `scripted` faces first, and random ones after."""
    dice = _dice_of(variant)
    _check_faces(scripted, dice)
    return _endless_rolls(dice, Random(seed), deque(scripted))


def _dice_of(variant: Variant) -> _Dice:
    """Return its real dice, or if it has none a loaded die with a face for each outcome."""
    if throws := throws_of(variant):
        return _Dice(throws, weights=None)
    chances = outcomes_of(variant)
    faces: dict[Faces, int] = {
        (_LABELS.get(outcome, str(outcome)),): outcome for outcome in chances
    }
    return _Dice(faces, list(chances.values()))


def _check_faces(scripted: Sequence[str], dice: _Dice) -> None:
    faces = list(dict.fromkeys(chain.from_iterable(dice.outcomes)))
    are_numbered = dice.weights is None and faces[0] == "1"
    choices = f"1 to {faces[-1]}" if are_numbered else listed(faces)
    for face in scripted:
        if face not in faces:
            raise no_such_face(face, choices)


def no_such_face(face: str, choices: str) -> UsageError:
    """Make the error for a scripted face that is none of the `choices`, such as "1 to 6"."""
    return UsageError(f"{flag('faces')}: {face!r} cannot be rolled. The faces are {choices}.")


def _endless_rolls(dice: _Dice, rng: Random, script: deque[str]) -> Iterator[Roll]:
    throws = list(dice.outcomes)
    while True:
        [thrown] = rng.choices(throws, dice.weights)
        faces = tuple(script.popleft() if script else face for face in thrown)
        yield Roll(dice.outcomes[faces], faces)
