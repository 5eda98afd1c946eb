"""Gives an entrant its luck for each load and each block of games, and says what it has used."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from random import Random
from types import ModuleType

from tournament.languages.python.luck.clock import Clock
from tournament.languages.python.luck.generators import (
    Entropy,
    NumpyRandom,
    OwnGenerators,
    RandomModule,
)
from tournament.languages.python.luck.ledger import Ledger
from tournament.languages.python.luck.outside import notice_outside_luck, notice_uuids
from tournament.languages.python.modules import Modules
from tournament.messages.live import Luck, Use

# Python keeps small objects together by size, in steps of 16 bytes.
_OBJECT_SIZES = range(0, 512, 16)
_MOST_PADDING = 16  # Objects of each size.
_MOST_OF_THE_SMALLEST = 300


class Chance:
    """A process makes one, before its entrant loads."""

    def __init__(self, modules: Modules) -> None:
        self.luck_in_loading = False  # Whether one load may differ from the next.
        self._readings_in_loading = 0  # Of the clock.
        self._padding: list[object] = []
        self._ledger = Ledger(modules)
        self._clock = Clock(self._ledger)
        self._entropy = Entropy(self._ledger)
        self._random = RandomModule(self._ledger, self._entropy)
        self._numpy = NumpyRandom(self._ledger, self._entropy)
        self._own_generators = OwnGenerators(self._entropy, self._numpy)
        self.on_compile = self._clock.note_dates_in
        self.on_import: dict[str, Callable[[ModuleType], None]] = {
            "numpy.random": self._numpy.take_over,
            "uuid": partial(notice_uuids, self._ledger),
        }
        notice_outside_luck(self._ledger)

    @property
    def may_only_time_its_loading(self) -> bool:
        """A stopwatch is read at least twice."""
        return self._clock.readings == self._readings_in_loading >= 2

    @contextmanager
    def loading(self, seed: int) -> Iterator[None]:
        """Load the entrant inside this."""
        self._reseed(seed)
        self._entropy.given_out.clear()
        self._random.is_seeded_by_entrant = False
        self._numpy.is_seeded_by_entrant = False
        self._random.notice_first_draw()
        self._clock.start_load(seed)
        self._padding = _padding(seed)
        yield
        self._readings_in_loading = self._clock.readings
        self.luck_in_loading = self._has_loaded_with_luck()

    def begin(self, seed: int) -> None:
        """Seed everything for a block of games."""
        self._own_generators.stir(seed)
        self._reseed(seed)

    def note(self, use: Use) -> None:
        """Add some luck that was found in another way."""
        self._ledger.note(use)

    def uses(self) -> list[Use]:
        self._numpy.note_any_draw()
        return [Use(luck, place) for luck, place in self._ledger.places.items()]

    def _reseed(self, seed: int) -> None:
        self._entropy.reseed(seed)
        self._random.reseed(seed)
        self._numpy.reseed(seed)

    def _has_loaded_with_luck(self) -> bool:
        for generator in (self._random, self._numpy):
            # A seed of its own gives the same draws in each load, unless it came from the clock.
            repeats = generator.is_seeded_by_entrant and not self._readings_in_loading
            if generator.is_drawn_from() and not repeats:
                return True
        if Luck.SYSTEM in self._ledger.places:
            return True
        return self._own_generators.has_drawn_from_an_unseeded_one()


def _padding(seed: int) -> list[object]:
    """Objects that take up room, so that each load has its own at other addresses."""
    rng = Random(seed)
    larger = [bytes(size) for size in _OBJECT_SIZES for _ in range(rng.randrange(_MOST_PADDING))]
    smallest = [object() for _ in range(rng.randrange(_MOST_OF_THE_SMALLEST))]
    # The next load's own `object()` takes the place of whichever of these is freed last.
    rng.shuffle(smallest)
    return [*larger, *smallest]
