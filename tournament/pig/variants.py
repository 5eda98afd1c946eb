"""A variant of Pig is the distribution of one roll, and nothing more."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from numbers import Real
from types import MappingProxyType
from typing import Any

from tournament.support.errors import UsageError, whole_number

# The outcome of a roll is a positive number of points, or one of these.
LOSE_TURN = 0
LOSE_ALL = -1

MAX_POINTS = 1_000_000

Faces = tuple[str, ...]


@dataclass(frozen=True)
class Variant:
    """The chances that one roll scores points, loses the turn, or loses the banked score too."""

    name: str
    points: Mapping[int, float]
    lose_turn: float = 0.0
    lose_all: float = 0.0
    description: str = field(default="", compare=False)
    # Where real dice are thrown: each equally likely throw, with its outcome.
    _throws: Mapping[Faces, int] = field(default_factory=dict, compare=False, repr=False)

    def __post_init__(self) -> None:
        variant = f"Variant {self.name!r}"
        if not isinstance(self.points, Mapping):
            raise UsageError(f"{variant}: points must be a dict of points to probabilities.")
        chances: list[object] = [*self.points.values(), self.lose_turn, self.lose_all]
        for chance in chances:
            if not isinstance(chance, Real) or not 0 <= float(chance) <= 1:
                raise UsageError(f"{variant}: {chance!r} is not a probability.")
        total = math.fsum([*self.points.values(), self.lose_turn, self.lose_all])
        if abs(total - 1) > 1e-9:
            raise UsageError(f"{variant}: its probabilities sum to {total:.10g}, not 1.")
        points = {
            whole_number(f"{variant}: points", amount, 1, MAX_POINTS): float(chance)
            for amount, chance in self.points.items()
            if chance
        }
        if not points:
            raise UsageError(f"{variant}: no roll scores, so no game could end.")
        object.__setattr__(self, "points", MappingProxyType(dict(sorted(points.items()))))
        object.__setattr__(self, "lose_turn", float(self.lose_turn))
        object.__setattr__(self, "lose_all", float(self.lose_all))

    def __hash__(self) -> int:
        return hash(self.name)

    def __reduce__(self) -> tuple[Any, ...]:
        # `points` is read-only so that no strategy can load the dice, and so it cannot be pickled.
        chances = dict(self.points), self.lose_turn, self.lose_all
        return Variant, (self.name, *chances, self.description, self._throws)


def outcomes_of(variant: Variant) -> dict[int, float]:
    """Every outcome that a roll can have, with its chance."""
    outcomes = {LOSE_ALL: variant.lose_all, LOSE_TURN: variant.lose_turn, **variant.points}
    return {outcome: chance for outcome, chance in outcomes.items() if chance}


def throws_of(variant: Variant) -> Mapping[Faces, int]:
    """Each equally likely throw with its outcome; empty if the variant is only probabilities."""
    return variant._throws


def _thrown(name: str, description: str, throws: Mapping[Faces, int]) -> Variant:
    outcomes = list(throws.values())
    chances = {outcome: outcomes.count(outcome) / len(outcomes) for outcome in outcomes}
    lose_turn, lose_all = chances.pop(LOSE_TURN, 0), chances.pop(LOSE_ALL, 0)
    return Variant(name, chances, lose_turn, lose_all, description, throws)


def _dice(count: int, sides: int, outcome: Callable[..., int]) -> dict[Faces, int]:
    throws = product(range(1, sides + 1), repeat=count)
    return {tuple(map(str, faces)): outcome(*faces) for faces in throws}


def pig(sides: int = 6) -> Variant:
    throws = _dice(1, sides, lambda face: LOSE_TURN if face == 1 else face)
    return _thrown("pig", "One die. A 1 loses the turn.", throws)


def _two_dice(first: int, second: int) -> int:
    if first == second == 1:
        return LOSE_ALL
    return LOSE_TURN if 1 in (first, second) else first + second


def _big_pig(first: int, second: int) -> int:
    if first == second:
        return 25 if first == 1 else 2 * (first + second)
    return LOSE_TURN if 1 in (first, second) else first + second


def _pass_the_pigs() -> Variant:
    # J. Kern, "Pig Data and Bayesian Inference on Multinomial Probabilities", 2006.
    throws = 6000
    counts = {1: 1304, 5: 2337, 10: 508, 15: 171, 20: 373, 25: 2, 40: 2, 60: 1}
    return Variant(
        "pass-the-pigs",
        points={points: count / throws for points, count in counts.items()},
        lose_turn=1279 / throws,
        lose_all=23 / throws,
        description="Two toy pigs, at the frequencies measured in 6,000 throws.",
    )


BUILT_IN_VARIANTS: Sequence[Variant] = (
    pig(),
    _thrown(
        "two-dice",
        "Two dice. One 1 loses the turn; two lose the banked score too.",
        _dice(2, 6, _two_dice),
    ),
    _thrown(
        "big-pig",
        "Two dice. One 1 loses the turn; two add 25; other doubles count twice.",
        _dice(2, 6, _big_pig),
    ),
    _thrown(
        "piglet",
        "A coin. Heads adds 1; tails loses the turn.",
        {("heads",): 1, ("tails",): LOSE_TURN},
    ),
    _pass_the_pigs(),
)
