"""A variant of Pig is the distribution of one roll, and nothing more."""

import math
from collections import Counter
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
SUM_TOLERANCE = 1e-9

Faces = tuple[str, ...]  # What each die shows in one throw.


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
        self._check_chances()
        # Read-only, so that no strategy can load the dice.
        object.__setattr__(self, "points", MappingProxyType(self._tidied_points()))
        object.__setattr__(self, "lose_turn", float(self.lose_turn))
        object.__setattr__(self, "lose_all", float(self.lose_all))

    def _check_chances(self) -> None:
        variant = f"Variant {self.name!r}"
        if not isinstance(self.points, Mapping):
            raise UsageError(f"{variant}: points must be a dict of points to probabilities.")
        chances = [*self.points.values(), self.lose_turn, self.lose_all]
        for chance in chances:
            if not _is_probability(chance):
                raise UsageError(f"{variant}: {chance!r} is not a probability.")
        total = math.fsum(chances)
        if abs(total - 1) > SUM_TOLERANCE:
            raise UsageError(f"{variant}: its probabilities sum to {total:.10g}, not 1.")

    def _tidied_points(self) -> dict[int, float]:
        """Return the points that can be scored, as plain numbers in ascending order."""
        variant = f"Variant {self.name!r}"
        points = {
            whole_number(f"{variant}: points", amount, 1, MAX_POINTS): float(chance)
            for amount, chance in self.points.items()
            if chance
        }
        if not points:
            raise UsageError(f"{variant}: no roll scores, so no game could end.")
        return dict(sorted(points.items()))

    def __hash__(self) -> int:
        return hash(self.name)

    def __reduce__(self) -> tuple[Any, ...]:
        points = dict(self.points)  # A read-only mapping cannot be pickled.
        fields = (self.name, points, self.lose_turn, self.lose_all, self.description, self._throws)
        return Variant, fields


def _is_probability(chance: object) -> bool:
    return isinstance(chance, Real) and 0 <= float(chance) <= 1


def outcomes_of(variant: Variant) -> dict[int, float]:
    """Return every outcome that a roll can have, with its chance."""
    outcomes = {LOSE_ALL: variant.lose_all, LOSE_TURN: variant.lose_turn, **variant.points}
    return {outcome: chance for outcome, chance in outcomes.items() if chance}


def throws_of(variant: Variant) -> Mapping[Faces, int]:
    """Return each equally likely throw with its outcome, or none if it has no real dice."""
    return variant._throws


def _from_throws(name: str, description: str, throws: Mapping[Faces, int]) -> Variant:
    """Make the variant whose equally likely throws have these outcomes."""
    counts = Counter(throws.values())
    chances = {outcome: count / len(throws) for outcome, count in counts.items()}
    lose_turn = chances.pop(LOSE_TURN, 0)
    lose_all = chances.pop(LOSE_ALL, 0)
    return Variant(name, chances, lose_turn, lose_all, description, throws)


def _throws_of_dice(count: int, sides: int, outcome: Callable[..., int]) -> dict[Faces, int]:
    """List every throw of some dice, with the `outcome` of its faces."""
    throws = product(range(1, sides + 1), repeat=count)
    return {tuple(map(str, faces)): outcome(*faces) for faces in throws}


def pig(sides: int = 6) -> Variant:
    """Make ordinary Pig, with a die of so many sides."""
    throws = _throws_of_dice(1, sides, lambda face: LOSE_TURN if face == 1 else face)
    return _from_throws("pig", "One die. A 1 loses the turn.", throws)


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
    _from_throws(
        "two-dice",
        "Two dice. One 1 loses the turn; two lose the banked score too.",
        _throws_of_dice(2, 6, _two_dice),
    ),
    _from_throws(
        "big-pig",
        "Two dice. One 1 loses the turn; two add 25; other doubles count twice.",
        _throws_of_dice(2, 6, _big_pig),
    ),
    _from_throws(
        "piglet",
        "A coin. Heads adds 1; tails loses the turn.",
        {("heads",): 1, ("tails",): LOSE_TURN},
    ),
    _pass_the_pigs(),
)
