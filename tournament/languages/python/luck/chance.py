"""Gives an entrant its luck for each load and each block of games, and says what it has used."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType

from tournament.languages.python.luck.dates import trace_dates
from tournament.languages.python.luck.generators import (
    Entropy,
    NumpyRandom,
    OwnGenerators,
    RandomModule,
)
from tournament.languages.python.luck.ledger import Ledger
from tournament.languages.python.luck.outside import notice_outside_luck
from tournament.languages.python.modules import Modules
from tournament.messages.live import Luck, Use


class Chance:
    """A process makes one, before its entrant loads."""

    def __init__(self, modules: Modules) -> None:
        self.luck_in_loading = False  # Whether one load may differ from the next.
        self.clock_in_loading = False
        self._ledger = Ledger(modules)
        self._entropy = Entropy(self._ledger)
        self._random = RandomModule(self._ledger, self._entropy)
        self._numpy = NumpyRandom(self._ledger, self._entropy)
        self._own_generators = OwnGenerators(self._entropy, self._numpy)
        self.on_import = {"numpy.random": self._numpy.take_over}
        notice_outside_luck(self._ledger)

    def on_compile(self, code: CodeType) -> None:
        trace_dates(code, self._ledger)

    @contextmanager
    def loading(self, seed: int) -> Iterator[None]:
        """Load the entrant inside this."""
        self._reseed(seed)
        self._entropy.given_out.clear()
        self._random.is_seeded_by_entrant = False
        self._numpy.is_seeded_by_entrant = False
        self._random.notice_first_draw()
        try:
            yield
        finally:
            sys.settrace(None)  # Dates are traced only while it loads.
        self.clock_in_loading = Luck.CLOCK in self._ledger.places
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
            repeats = generator.is_seeded_by_entrant and not self.clock_in_loading
            if generator.is_drawn_from() and not repeats:
                return True
        if Luck.SYSTEM in self._ledger.places:
            return True
        return self._own_generators.has_drawn_from_an_unseeded_one()
