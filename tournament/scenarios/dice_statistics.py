"""Dice, and the statistics of their totals."""

import random
from itertools import accumulate
from typing import Any

import numpy as np

from tournament.reports.output import as_text
from tournament.scenarios.dice_table import Experiment
from tournament.support.errors import whole_number

MAX_DICE = 200
MAX_SIDES = 10_000

_ROLLS_AT_ONCE = 2**16


class Die:
    """A fair die. `rng` is a `random.Random` or a NumPy generator; by default, `random` itself."""

    def __init__(
        self, sides: int = 6, *, rng: random.Random | np.random.Generator | None = None
    ) -> None:
        self._sides = whole_number("A die's sides", sides, 1, MAX_SIDES)
        if not (rng is None or hasattr(rng, "randint") or isinstance(rng, np.random.Generator)):
            raise TypeError(f"rng must be a generator, such as random.Random(1), not {rng!r}")
        self._rng: Any = rng

    @property
    def sides(self) -> int:
        return self._sides

    def roll(self) -> int:
        if isinstance(self._rng, np.random.Generator):
            return int(self._rng.integers(1, self._sides + 1))
        if self._rng is np.random or isinstance(self._rng, np.random.RandomState):
            return int(self._rng.randint(1, self._sides + 1))  # NumPy's excludes the upper end.
        return int((random if self._rng is None else self._rng).randint(1, self._sides))

    def __repr__(self) -> str:
        return f"Die({self._sides})"


_FAIR_ROLL = Die.roll


def _is_fair(die: Die) -> bool:
    return getattr(die.roll, "__func__", None) is _FAIR_ROLL


def _bulk_generator(die: Die) -> np.random.Generator | None:
    """A fast stand-in for an ordinary die. None for one whose `roll` or `rng` is someone's own."""
    if not _is_fair(die):
        return None
    if isinstance(die._rng, np.random.Generator):
        return die._rng
    if die._rng is None or type(die._rng) is random.Random:
        return np.random.default_rng((die._rng or random).getrandbits(128))
    return None


class DiceStatistics:
    """Rolls `count` dice together, and counts how often each total comes up."""

    def __init__(self, count: int = 2) -> None:
        self._slots: list[Die | None] = [None] * whole_number(
            "The number of dice", count, 1, MAX_DICE
        )
        self.reset()

    def replace_die(self, index: int, die: Die) -> Die | None:
        """Put `die` in a slot, and start counting anew.

        Returns the die that was there, or None for a slot never filled, which rolls as a d6.
        """
        if not 0 <= index < len(self._slots):
            raise IndexError(f"there is no die {index}: they are 0 to {len(self._slots) - 1}")
        if not hasattr(die, "roll") or not isinstance(getattr(die, "sides", None), int):
            raise TypeError(f"a die needs `sides` and `roll()`, which {die!r} lacks")
        previous, self._slots[index] = self._slots[index], die
        self.reset()
        return previous

    def reset(self) -> None:
        """Forget the rolls so far."""
        self._dice = [Die() if die is None else die for die in self._slots]
        self._counts = [0] * (sum(die.sides for die in self._dice) + 1)

    @property
    def totals(self) -> dict[int, int]:
        """How often each possible total has come up, lowest first."""
        return dict(list(enumerate(self._counts))[len(self._dice) :])

    def roll_once(self) -> int:
        """Roll each die, record the sum and return it."""
        total = sum(map(_checked_roll, self._dice))
        self._counts[total] += 1
        return total

    def roll_many(self, n: int) -> None:
        """Record `n` more rolls. Ordinary dice are rolled in bulk."""
        whole_number("The number of rolls", n, 0, 10**12)
        generators = [each for each in map(_bulk_generator, self._dice) if each]
        if len(generators) < len(self._dice):
            for _ in range(n):
                self.roll_once()
            return
        counts = np.array(self._counts)
        for done in range(0, n, _ROLLS_AT_ONCE):
            totals = np.zeros(min(_ROLLS_AT_ONCE, n - done), np.int64)
            for die, generator in zip(self._dice, generators, strict=True):
                totals += generator.integers(1, die.sides + 1, len(totals), np.int32)
            counts += np.bincount(totals, minlength=len(counts))
        self._counts = counts.tolist()

    def print_statistics(self) -> None:
        """Print each total's count, percentage and exact percentage, and the most popular."""
        print(as_text(experiment_of(self).blocks()))


def _checked_roll(die: Die) -> int:
    face = die.roll()
    if not 1 <= face <= die.sides:
        raise ValueError(f"a die with {die.sides} sides rolled {face!r}")
    return face


def experiment_of(statistics: DiceStatistics) -> Experiment:
    sides = [die.sides for die in statistics._dice]
    ways = [1]  # To roll each total, from the lowest.
    for count in sides:
        running = [0] * count + list(accumulate(ways + [0] * (count - 1)))
        ways = [high - low for high, low in zip(running[count:], running, strict=False)]
    return Experiment(
        sides,
        statistics.totals,
        dict(enumerate(ways, len(sides))),
        all(map(_is_fair, statistics._dice)),
    )
