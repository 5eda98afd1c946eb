"""Rolls for people to watch, one at a time."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, count
from random import Random
from typing import NamedTuple

from tournament.pig.variants import LOSE_ALL, LOSE_TURN, Faces, Variant, outcomes_of, throws_of
from tournament.support.errors import UsageError, flag
from tournament.support.text import listed


class Roll(NamedTuple):
    outcome: int
    faces: Faces


def rolls(variant: Variant, seed: int, scripted: Sequence[str] = ()) -> Iterator[Roll]:
    """Endless rolls that show the `scripted` faces first, and random ones after."""
    dice = throws_of(variant)
    throws = dice or {(_label(outcome),): outcome for outcome in outcomes_of(variant)}
    weights = None if dice else list(outcomes_of(variant).values())
    known = list(dict.fromkeys(chain.from_iterable(throws)))
    for face in scripted:
        if face not in known:
            choices = f"1 to {known[-1]}" if known[0] == "1" and dice else listed(known)
            raise UsageError(
                f"{flag('faces')}: {face!r} cannot be rolled. The faces are {choices}."
            )
    rng, script, possible = Random(seed), deque(scripted), list(throws)

    def roll() -> Roll:
        [thrown] = rng.choices(possible, weights)
        faces = tuple(script.popleft() if script else face for face in thrown)
        return Roll(throws[faces], faces)

    return (roll() for _ in count())


def _label(outcome: int) -> str:
    return {LOSE_TURN: "lose-turn", LOSE_ALL: "lose-all"}.get(outcome, str(outcome))
