"""The public classes `Die` and `DiceStatistics`, which roll dice and count their totals."""

import random
from typing import Any

import numpy as np

from tournament.reports.output import as_text
from tournament.scenarios.dice_experiment import Experiment
from tournament.support.errors import whole_number

MAX_DICE = 200
MAX_SIDES = 10_000
MAX_ROLLS = 10**12

_ROLLS_AT_ONCE = 2**16


class Die:
    """A fair die. `rng` is a `random.Random` or a NumPy generator; by default, `random` itself."""

    def __init__(
        self, sides: int = 6, *, rng: random.Random | np.random.Generator | None = None
    ) -> None:
        self._sides = whole_number("A die's sides", sides, 1, MAX_SIDES)
        if not (rng is None or hasattr(rng, "randint") or isinstance(rng, np.random.Generator)):
            raise TypeError(f"rng must be a generator, such as random.Random(1), not {rng!r}")
        self._rng: Any = rng  # Anything that has `randint` will do, even a module.

    @property
    def sides(self) -> int:
        return self._sides

    def roll(self) -> int:
        """Return a face, from 1 to `sides`."""
        if self._rng is None:
            return random.randint(1, self._sides)
        if isinstance(self._rng, np.random.Generator):
            return int(self._rng.integers(1, self._sides + 1))
        if self._rng is np.random or isinstance(self._rng, np.random.RandomState):
            return int(self._rng.randint(1, self._sides + 1))  # NumPy's excludes the upper end.
        return int(self._rng.randint(1, self._sides))

    def __repr__(self) -> str:
        return f"Die({self._sides})"


_FAIR_ROLL = Die.roll  # Kept apart, since a student's test may patch the class.


class DiceStatistics:
    """Rolls `count` dice together, and counts how often each total comes up."""

    def __init__(self, count: int = 2) -> None:
        count = whole_number("The number of dice", count, 1, MAX_DICE)
        self._slots: list[Die | None] = [None] * count
        self.reset()

    def replace_die(self, index: int, die: Die) -> Die | None:
        """Put `die` in a slot, and start counting anew.

        Returns the die that was there, or None for a slot never filled, which rolls as a d6.
        """
        if not 0 <= index < len(self._slots):
            raise IndexError(f"there is no die {index}: they are 0 to {len(self._slots) - 1}")
        if not (hasattr(die, "roll") and hasattr(die, "sides") and isinstance(die.sides, int)):
            raise TypeError(f"a die needs `sides` and `roll()`, which {die!r} lacks")
        previous = self._slots[index]
        self._slots[index] = die
        self.reset()
        return previous

    def reset(self) -> None:
        """Forget the rolls so far."""
        self._dice = [Die() if die is None else die for die in self._slots]
        highest_total = sum(die.sides for die in self._dice)
        self._counts = [0] * (highest_total + 1)

    @property
    def totals(self) -> dict[int, int]:
        """How often each possible total has come up, lowest first."""
        lowest_total = len(self._dice)
        return dict(enumerate(self._counts[lowest_total:], lowest_total))

    def roll_once(self) -> int:
        """Roll each die, record the sum and return it."""
        total = sum(map(_checked_roll, self._dice))
        self._counts[total] += 1
        return total

    def roll_many(self, n: int) -> None:
        """Record `n` more rolls. Ordinary dice are rolled in bulk."""
        whole_number("The number of rolls", n, 0, MAX_ROLLS)
        generators = [_bulk_generator(die) for die in self._dice if _is_ordinary(die)]
        if len(generators) == len(self._dice):
            self._roll_in_bulk(n, generators)
        else:
            for _ in range(n):
                self.roll_once()

    def _roll_in_bulk(self, rolls: int, generators: list[np.random.Generator]) -> None:
        counts = np.array(self._counts)
        for done in range(0, rolls, _ROLLS_AT_ONCE):
            totals = np.zeros(min(_ROLLS_AT_ONCE, rolls - done), np.int64)
            for die, generator in zip(self._dice, generators, strict=True):
                totals += generator.integers(1, die.sides + 1, len(totals), np.int32)
            counts += np.bincount(totals, minlength=len(counts))
        self._counts = counts.tolist()

    def print_statistics(self) -> None:
        """Print each total's count, percentage and exact percentage, and the most popular."""
        print(as_text(experiment_of(self).blocks()))


def experiment_of(statistics: DiceStatistics) -> Experiment:
    """Return the rolls so far, in a form that can be printed."""
    dice = statistics._dice
    return Experiment(
        sides=[die.sides for die in dice],
        counts=statistics.totals,
        known_fair=all(_is_fair(die) for die in dice),
    )


def _checked_roll(die: Die) -> int:
    face = die.roll()
    if not 1 <= face <= die.sides:
        raise ValueError(f"a die with {die.sides} sides rolled {face!r}")
    return face


def _is_fair(die: Die) -> bool:
    """Say whether the die rolls by our own method, and not by one that someone put in its place."""
    return getattr(die.roll, "__func__", None) is _FAIR_ROLL


def _is_ordinary(die: Die) -> bool:
    """Say whether rolling this die runs none of the user's code, so that NumPy may do it."""
    if not _is_fair(die):
        return False
    rng = die._rng
    return rng is None or type(rng) is random.Random or isinstance(rng, np.random.Generator)


def _bulk_generator(die: Die) -> np.random.Generator:
    """Return an ordinary die's generator if it is NumPy's, or else one that is seeded from it."""
    if isinstance(die._rng, np.random.Generator):
        return die._rng
    rng = random if die._rng is None else die._rng
    return np.random.default_rng(rng.getrandbits(128))
