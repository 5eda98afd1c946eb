"""One entrant's own `random` module and NumPy generator: seeded, and watched for use."""

import random
import sys
from types import CodeType, ModuleType
from typing import Any

from tournament.support.seeds import derive_seed

NUMPY_RANDOM = "numpy.random"

_RANDOM_CODE: CodeType = random.__loader__.get_code("random")  # type: ignore[union-attr]


class Generators:
    def __init__(self) -> None:
        self._used: set[str] = set()
        self._entropy = random.Random()
        self._random_state: object = None
        self._numpy: Any = None  # A bit generator, once NumPy is in use.
        self._numpy_seed, self._numpy_state = 0, ""
        self.random = self._private_random()
        self.pristine = dict(vars(self.random))

    def reseed(self, seed: int) -> None:
        vars(self.random).clear()
        vars(self.random).update(self.pristine)
        self._entropy.seed(derive_seed(seed, "unseeded generators"))
        self._numpy_seed, self._numpy, self._random_state = derive_seed(seed, "numpy"), None, None
        self.random.seed(derive_seed(seed, "random"))
        self.install_numpy()

    def used(self) -> set[str]:
        """Which generators have been drawn from."""
        if self._random_state not in (None, self.pristine["getstate"]()):
            self._used.add("the random module")
        if self._numpy and self._numpy_state != _state_of(self._numpy):
            self._used.add("NumPy's generator")
        return self._used

    def unseeded(self, bits: int) -> int:
        """A seed for a generator that was given none, so that it repeats with the run."""
        self._used.add("a generator of its own")
        return self._entropy.getrandbits(bits)

    def install_numpy(self) -> None:
        if numpy_random := sys.modules.get(NUMPY_RANDOM):
            if not self._numpy:
                self._numpy = numpy_random.MT19937(self._numpy_seed)
                self._numpy_state = _state_of(self._numpy)
            numpy_random.set_bit_generator(self._numpy)

    def _private_random(self) -> Any:
        module: Any = ModuleType("random")
        vars(module).update(__file__=random.__file__, __spec__=random.__spec__)
        exec(_RANDOM_CODE, vars(module))
        plain_seed = module.Random.seed

        def seed(generator: random.Random, a: object = None, version: int = 2) -> None:
            if generator is module._inst:
                self.used()
            plain_seed(generator, self.unseeded(128) if a is None else a, version)
            if generator is module._inst:  # Seeding alone is not drawing.
                self._random_state = generator.getstate()

        module.Random.seed = seed
        module.seed = module._inst.seed
        return module


def _state_of(bit_generator: Any) -> str:
    state = bit_generator.state["state"]
    return f"{state['pos']} {state['key'].tobytes().hex()}"
