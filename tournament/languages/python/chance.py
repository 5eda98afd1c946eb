"""Seeds every generator that an entrant can reach, and notices when it uses chance or the clock."""

import dis
import gc
import os
import random
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import Random, SystemRandom
from types import CodeType, FrameType
from typing import Any

from tournament.languages.python.importing import Modules
from tournament.support.seeds import derive_seed

CLOCK, SYSTEM, THREAD = "the clock", "the system's randomness", "a thread of its own"
RANDOM, NUMPY, OWN = "the random module", "NumPy's generator", "a generator of its own"
UNREPEATABLE = (CLOCK, SYSTEM, THREAD, "a file that it writes")
# These are read in C, where they cannot be wrapped, so they are known by name.
CLOCK_NAMES = frozenset(["now", "utcnow", "today"])
DATE_NAMES = frozenset(["datetime", "dt", "pandas", "pd", "Timestamp", "datetime64"])

_TIMERS = ("time", "monotonic", "perf_counter", "process_time", "thread_time")
_CLOCKS = ["localtime", "gmtime", "ctime", "asctime", "strftime", *_TIMERS]
_SHARED: Any = random._inst


class Chance:
    def __init__(self, modules: Modules) -> None:
        self.uses: dict[str, str] = {}  # What it has drawn on, and where it first did.
        self.luck_in_loading = self.clock_in_loading = False
        self._modules, self._entropy, self._seed = modules, Random(), 0
        self._seeded_itself: set[str] = set()
        self._unseeded: list[int] = []
        self._numpy: Any = None
        self._numpy_state = ""
        for name in [*_CLOCKS, *(f"{timer}_ns" for timer in _TIMERS)]:
            setattr(time, name, self._noting(CLOCK, getattr(time, name), directly=True))
        os.getpid = self._noting(SYSTEM, os.getpid, directly=True)
        os.urandom = vars(random)["_urandom"] = self._noting(SYSTEM, os.urandom)
        self._seed_random = Random.seed
        self._draws: Any = random.random, random.getrandbits
        self._wrap_seeding()
        modules.on_compile, modules.on_import["numpy.random"] = self._trace_dates, self._wrap_numpy
        sys.addaudithook(self._audit)

    @contextmanager
    def loading(self, seed: int) -> Iterator[None]:
        """Luck in loading makes one load differ from the next. A seed of its own is no luck."""
        self.reseed(seed)
        self._unseeded.clear()
        self._seeded_itself.clear()
        for name, draw in zip(("random", "getrandbits"), self._draws, strict=True):
            vars(_SHARED)[name] = vars(random)[name] = self._noting_first_draw(name, draw)
        try:
            yield
        finally:
            sys.settrace(None)
        drawn = self.noticed().keys() & {RANDOM, NUMPY}
        self.clock_in_loading = CLOCK in self.uses
        self.luck_in_loading = bool(
            (drawn if self.clock_in_loading else drawn - self._seeded_itself)
            or SYSTEM in self.uses
            or (self._unseeded and self._untouched_generators() < len(self._unseeded))
        )

    def reseed(self, seed: int) -> None:
        self.noticed()
        self._seed = seed
        self._seed_random(self._entropy, derive_seed(seed, "unseeded generators"))
        self._seed_random(_SHARED, derive_seed(seed, "random"))
        if self._numpy:
            self._numpy.set_bit_generator(self._numpy.MT19937(derive_seed(seed, "numpy")))
            self._numpy_state = self._state_of_numpy()

    def begin(self, seed: int) -> None:
        """Even a generator that it has seeded itself is stirred, or each load would replay it."""
        for each, state in self._own_generators():
            stirred = derive_seed(seed, str(state))
            if isinstance(each, Random):
                self._seed_random(each, stirred)
            else:
                each.state = type(each)(stirred).state
        self.reseed(seed)

    def noticed(self) -> dict[str, str]:
        if self._numpy and NUMPY not in self.uses and self._numpy_state != self._state_of_numpy():
            self.uses[NUMPY] = ""
        return self.uses

    def _note(self, what: str, *, directly: bool = False) -> bool:
        """Libraries use the clock for their own ends, and chance too while they are imported."""
        frame: FrameType | None = sys._getframe(2)
        while frame and self._modules.is_library(frame.f_globals):
            library = frame.f_globals["__name__"]
            is_passed_on = library == "threading" if directly else library != "tempfile"
            if not is_passed_on or "importlib" in frame.f_code.co_filename:
                return False
            frame = frame.f_back
        if frame and what not in self.uses:
            self.uses[what] = self._modules.place(frame.f_code.co_filename, frame.f_lineno)
        return bool(frame)

    def _noting(self, what: str, function: Callable[..., Any], *, directly: bool = False) -> Any:
        def outside_input(*arguments: Any) -> Any:
            if what not in self.uses:
                self._note(what, directly=directly)
            return function(*arguments)

        return outside_input

    def _noting_first_draw(self, name: str, draw: Callable[..., Any]) -> Any:
        def shared_draw(*arguments: Any) -> Any:
            if RANDOM in self.uses or self._note(RANDOM):  # From then on, draw at full speed.
                vars(_SHARED).pop(name, None)
                if vars(random)[name] is shared_draw:
                    vars(random)[name] = draw
            return draw(*arguments)

        return draw if RANDOM in self.uses else shared_draw

    def _new_seed(self, bits: int) -> int:
        """For a generator that was given none, so that it repeats with the run."""
        seed = self._entropy.getrandbits(bits)
        if self._note(OWN) and len(self._unseeded) < 100:
            self._unseeded.append(seed)
        return seed

    def _wrap_seeding(self) -> None:
        def seed(generator: Random, a: Any = None, version: int = 2) -> None:
            if generator is _SHARED and a is None:  # It is as random as it can be already.
                self._seeded_itself.discard(RANDOM)
                a = self._entropy.getrandbits(128)
            elif generator is _SHARED and RANDOM not in self.uses:
                self._seeded_itself.add(RANDOM)
            self._seed_random(generator, self._new_seed(128) if a is None else a, version)

        setattr(Random, "seed", seed)  # noqa: B010
        random.seed = _SHARED.seed

    def _wrap_numpy(self, module: Any) -> None:
        def seed(seed: object = None, plain: Any = module.seed) -> None:
            if seed is not None and NUMPY not in self.noticed():
                self._seeded_itself.add(NUMPY)
            elif seed is None:
                self._seeded_itself.discard(NUMPY)
            plain(self._entropy.getrandbits(32) if seed is None else seed)
            self._numpy_state = self._state_of_numpy()

        module.bit_generator.randbits, module.seed = self._new_seed, seed
        module.set_bit_generator(module.MT19937(derive_seed(self._seed, "numpy")))
        self._numpy = module
        self._numpy_state = self._state_of_numpy()

    def _state_of_numpy(self) -> str:
        state = self._numpy.get_state(legacy=False)["state"]
        return f"{state.get('pos')} {bytes(state.get('key', b'')).hex()}"

    def _untouched_generators(self) -> int:
        """How many of the generators that it made while loading it has not yet drawn from."""
        fresh, count = [Random(seed).getstate() for seed in self._unseeded], 0
        for each, state in self._own_generators():
            if isinstance(each, Random):
                count += state in fresh
            elif getattr(each.seed_seq, "entropy", None) in self._unseeded:
                count += str(state) == str(type(each)(each.seed_seq).state)
        return count

    def _own_generators(self) -> Iterator[tuple[Any, object]]:
        """Each with its state. Garbage from an earlier load may be among them."""
        numpy = self._numpy
        shared = (_SHARED, self._entropy, numpy and numpy.get_bit_generator())
        kinds = (Random, numpy.BitGenerator) if numpy else Random
        for each in gc.get_objects():
            is_own = issubclass(type(each), kinds) and not any(each is other for other in shared)
            if is_own and not isinstance(each, SystemRandom):
                yield each, Random.getstate(each) if isinstance(each, Random) else each.state

    def _trace_dates(self, code: CodeType) -> None:
        """Watch for the lines that ask for the date, since they count only if they run."""
        lines = {(code.co_filename, line) for line in _lines_naming(code, CLOCK_NAMES)}
        earlier = sys.gettrace()

        def trace(frame: FrameType, event: Any, argument: object) -> Any:
            place = frame.f_code.co_filename, frame.f_lineno
            if event == "line" and place in lines:
                self.uses.setdefault(CLOCK, self._modules.place(*place))
            if place[0] == code.co_filename:
                return trace
            return earlier(frame, event, argument) if earlier else None

        if lines and any(_lines_naming(code, DATE_NAMES)):
            sys.settrace(trace)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event.startswith("_thread.start"):
            self._note(THREAD, directly=True)
        elif event == "open" and arguments[0] in ("/dev/urandom", "/dev/random"):
            self._note(SYSTEM)


def _lines_naming(code: CodeType, names: frozenset[str]) -> Iterator[int | None]:
    if not names.isdisjoint([*code.co_names, *(c for c in code.co_consts if isinstance(c, str))]):
        for each in dis.get_instructions(code):
            if isinstance(each.argval, str) and each.argval in names and each.positions:
                yield each.positions.lineno
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _lines_naming(inner, names)
