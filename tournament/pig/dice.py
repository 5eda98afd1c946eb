"""Sources of rolls: one at a time for people to watch, or in bulk for speed."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, count
from random import Random
from typing import NamedTuple

from tournament.pig.variants import LOSE_ALL, LOSE_TURN, Faces, Variant, outcomes_of, throws_of
from tournament.support.errors import UsageError, flag
from tournament.support.text import listed

_BATCH = 4096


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


def outcomes_in_bulk(variant: Variant, seed: int) -> Iterator[int]:
    """Endless outcomes of rolls, at a few nanoseconds each where real dice are thrown."""
    rng = Random(seed)
    throws = list(throws_of(variant).values())
    if not throws:
        chances = outcomes_of(variant)
        outcomes, cumulative = list(chances), list(accumulate(chances.values()))
        return chain.from_iterable(
            rng.choices(outcomes, cum_weights=cumulative, k=_BATCH) for _ in count()
        )
    # Each random byte picks a throw. The few bytes that would favour some throws are dropped.
    table = bytes(throws[byte % len(throws)] % 256 for byte in range(256))
    unfair = bytes(range(256 - 256 % len(throws), 256))
    return chain.from_iterable(
        memoryview(rng.randbytes(_BATCH).translate(table, unfair)).cast("b").tolist()
        for _ in count()
    )
