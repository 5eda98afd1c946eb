"""The generators of random numbers that an entrant can draw from, all made to follow one seed.

There are three sorts: the one behind the `random` module, the one behind `numpy.random`, and
those that the entrant makes for itself.
"""

import gc
import random
import sys
from collections.abc import Callable
from random import Random, SystemRandom
from typing import Any

from tournament.languages.python.luck.ledger import Ledger
from tournament.messages.live import Luck, Use
from tournament.support.seeds import derive_seed

MAX_SEEDS_KEPT = 100

_SHARED: Any = random._inst  # The functions of the `random` module are its methods.
_plain_seed = Random.seed
# All the other ways to draw are built on these two.
_PLAIN_DRAWS: dict[str, Callable[..., object]] = {
    "random": random.random,
    "getrandbits": random.getrandbits,
}


class Entropy:
    """Stands in for the system's randomness when a generator is given no seed."""

    def __init__(self, ledger: Ledger) -> None:
        self.source = Random()
        self.given_out: list[int] = []  # The seeds of the generators that this load has made.
        self.is_paused = False  # Set while a seed that is asked for would only be thrown away.
        self._ledger = ledger

    def reseed(self, seed: int) -> None:
        _plain_seed(self.source, derive_seed(seed, "unseeded generators"))

    def seed_for_new_generator(self, bits: int) -> int:
        if self.is_paused:
            return 0
        seed = self.source.getrandbits(bits)
        is_entrants = self._ledger.note_call(Luck.OWN_GENERATOR, sys._getframe(1))
        if is_entrants and len(self.given_out) < MAX_SEEDS_KEPT:
            self.given_out.append(seed)
        return seed


class RandomModule:
    """The generator behind `random.random()`. Making this takes over `Random.seed` as well."""

    def __init__(self, ledger: Ledger, entropy: Entropy) -> None:
        self.is_seeded_by_entrant = False  # With a seed of its choosing, before any draw.
        self._ledger = ledger

        def seed(generator: Random, a: Any = None, version: int = 2) -> None:  # Python's names.
            if generator is not _SHARED:
                if a is None:
                    a = entropy.seed_for_new_generator(128)
            elif a is None:
                self.is_seeded_by_entrant = False
                a = entropy.source.getrandbits(128)
            elif not self.is_drawn_from():
                self.is_seeded_by_entrant = True
            _plain_seed(generator, a, version)

        Random.seed = seed  # type: ignore[method-assign, assignment]
        random.seed = _SHARED.seed

    def is_drawn_from(self) -> bool:
        return Luck.RANDOM_MODULE in self._ledger.places

    def reseed(self, seed: int) -> None:
        _plain_seed(_SHARED, derive_seed(seed, "random"))

    def notice_first_draw(self) -> None:
        for name, plain_draw in _PLAIN_DRAWS.items():
            draw = plain_draw if self.is_drawn_from() else self._noting(name, plain_draw)
            setattr(_SHARED, name, draw)
            setattr(random, name, draw)

    def _noting(self, name: str, plain_draw: Callable[..., object]) -> Callable[..., object]:
        """Once a draw has been noted, this steps aside, so that the rest run at full speed."""
        ledger = self._ledger
        luck = Luck.RANDOM_MODULE

        def shared_draw(*arguments: object) -> object:
            if luck in ledger.places or ledger.note_call(luck, sys._getframe(1)):
                vars(_SHARED).pop(name, None)
                if vars(random)[name] is stand_in:
                    vars(random)[name] = plain_draw
            return plain_draw(*arguments)

        stand_in = staticmethod(shared_draw)
        return stand_in


class NumpyRandom:
    """The generator behind `numpy.random.rand()`. It does nothing until that module is imported.

    It draws in C, so a draw shows only as a change in its state, and has no line.
    """

    def __init__(self, ledger: Ledger, entropy: Entropy) -> None:
        self.module: Any = None
        self.is_seeded_by_entrant = False  # With a seed of its choosing, before any draw.
        self._ledger = ledger
        self._entropy = entropy
        self._seed = 0
        self._state_when_seeded = ""

    def take_over(self, module: Any) -> None:
        """Call this with `numpy.random`, as soon as it has been imported."""
        plain_seed = module.seed

        def seed(seed: object = None) -> None:
            if seed is None:
                self.is_seeded_by_entrant = False
                seed = self._entropy.source.getrandbits(32)
            elif not self.is_drawn_from():
                self.is_seeded_by_entrant = True
            plain_seed(seed)
            self._state_when_seeded = self._state()

        module.seed = staticmethod(seed)
        module.RandomState = _random_state(module.RandomState, self._entropy)
        module.bit_generator.randbits = self._entropy.seed_for_new_generator
        self.module = module
        self._restart()

    def is_drawn_from(self) -> bool:
        self.note_any_draw()
        return Luck.NUMPY in self._ledger.places

    def note_any_draw(self) -> None:
        is_unnoted = self.module and Luck.NUMPY not in self._ledger.places
        if is_unnoted and self._state() != self._state_when_seeded:
            self._ledger.note(Use(Luck.NUMPY))

    def reseed(self, seed: int) -> None:
        self.note_any_draw()  # The trace of it is about to be lost.
        self._seed = seed
        if self.module:
            self._restart()

    def _restart(self) -> None:
        self.module.set_bit_generator(self.module.MT19937(derive_seed(self._seed, "numpy")))
        self._state_when_seeded = self._state()

    def _state(self) -> str:
        state = self.module.get_state(legacy=False)["state"]
        return f"{state.get('pos')} {bytes(state.get('key', b'')).hex()}"


def _random_state(plain: Any, entropy: Entropy) -> type:
    """NumPy's `RandomState` asks for entropy even if it has a seed. That is no luck."""

    class LikeThePlainOne(type):
        def __instancecheck__(cls, value: object) -> bool:
            return isinstance(value, plain)

    class RandomState(plain, metaclass=LikeThePlainOne):  # type: ignore[misc]
        __module__ = "numpy.random"
        __qualname__ = "RandomState"

        def __init__(self, seed: object = None) -> None:
            entropy.is_paused = seed is not None
            try:
                super().__init__(seed)
            finally:
                entropy.is_paused = False

    return RandomState


class OwnGenerators:
    """Those that the entrant has made. Garbage from an earlier load may be among them."""

    def __init__(self, entropy: Entropy, numpy: NumpyRandom) -> None:
        self._entropy = entropy
        self._numpy = numpy

    def stir(self, seed: int) -> None:
        """Mix the seed into each. One that the entrant seeded would otherwise replay each load."""
        for generator in self._all():
            if isinstance(generator, Random):
                _plain_seed(generator, derive_seed(seed, str(Random.getstate(generator))))
            else:
                stirred = derive_seed(seed, str(generator.state))
                generator.state = type(generator)(stirred).state

    def has_drawn_from_an_unseeded_one(self) -> bool:
        """Whether any that was made with no seed has since moved on, or has gone."""
        seeds = self._entropy.given_out
        if not seeds:
            return False
        first_states = [Random(seed).getstate() for seed in seeds]

        def is_untouched(generator: Any) -> bool:
            if isinstance(generator, Random):
                return Random.getstate(generator) in first_states
            if getattr(generator.seed_seq, "entropy", None) not in seeds:
                return False
            return str(generator.state) == str(type(generator)(generator.seed_seq).state)

        untouched = [generator for generator in self._all() if is_untouched(generator)]
        return len(untouched) < len(seeds)

    def _all(self) -> list[Any]:
        """Each is a `Random`, or one of NumPy's bit generators."""
        kinds: tuple[type, ...] = (Random,)
        not_its_own = {id(_SHARED), id(self._entropy.source)}
        if numpy := self._numpy.module:
            kinds = (Random, numpy.BitGenerator)
            not_its_own.add(id(numpy.get_bit_generator()))
        generators = [value for value in gc.get_objects() if issubclass(type(value), kinds)]
        return [
            generator
            for generator in generators
            if id(generator) not in not_its_own
            if not isinstance(generator, SystemRandom)  # That one has no state.
        ]
