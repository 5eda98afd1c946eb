"""One entrant's private corner of the interpreter.

It has its own folder, helper modules, generators, and copies of the modules that beginners patch.
So it cannot disturb the referee or an opponent in the same process, and its uses of chance and
of the clock can be noticed.
"""

import builtins
import math
import os
import random
import sys
import time
from collections.abc import Callable, Sequence
from importlib.abc import MetaPathFinder
from importlib.machinery import FileFinder, ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any, ClassVar

from tournament.players.python.generators import NUMPY_RANDOM, Generators
from tournament.players.python.patches import Patches
from tournament.plugins.decoding import decode
from tournament.plugins.sources import (
    FileSource,
    ObjectSource,
    PackageSource,
    Source,
    is_users_module,
)
from tournament.support.seeds import derive_seed

CLOCK = "the clock"
SYSTEM_RANDOMNESS = "the system's randomness"
OWN_FILE = "a file that it writes"
UNREPEATABLE = (CLOCK, SYSTEM_RANDOMNESS, OWN_FILE)

_CLOCKS = [
    *("localtime", "gmtime", "ctime", "asctime", "strftime"),
    *(
        f"{name}{unit}"
        for name in ("time", "monotonic", "perf_counter", "process_time", "thread_time")
        for unit in ("", "_ns")
    ),
]
_NOW = {"now", "utcnow", "today"}
_DATE_TYPES = {"datetime", "dt", "Timestamp", "datetime64"}
_PRELOADED = frozenset(sys.modules)


class Room:
    current: ClassVar["Room | None"] = None

    def __init__(self, source: Source) -> None:
        self.source = source
        self.folder = os.path.dirname(source.path) if isinstance(source, FileSource) else ""
        self.uses: set[str] = set()  # What it has drawn on, besides its arguments.
        self.files_read: set[str] = set()
        self.files_written: set[str] = set()
        self.own_modules: dict[str, ModuleType] = {}
        self.generators, self.patches = Generators(), Patches()
        self.generators.pristine["_urandom"] = _watched_urandom
        self._copies: dict[str, ModuleType] = {}
        self._handed_over: dict[str, set[str]] = {}  # The names that each copy began with.
        self._modules_seen = len(sys.modules)
        self._libraries = set(_PRELOADED)
        if Room.current is None:
            _watch_the_interpreter()

    def refresh(self, seed: int) -> None:
        """Forget all that the entrant did, seed its generators, and make this the current room."""
        self.enter()
        self.notice_modules()
        self.patches.lift()
        self.patches = Patches()
        self.patches.apply()
        for name, module in self.own_modules.items():
            sys.modules.pop(name, None)
            vars(module).clear()  # Frees its memory now, despite reference cycles.
        self.own_modules.clear()
        self._copies = {module.__name__: _copy(module) for module in (builtins, math, time)}
        self._copies["random"] = self.generators.random
        vars(self._copies["builtins"])["__import__"] = self.patches.watched_import
        for name in _CLOCKS:
            setattr(self._copies["time"], name, _watched_clock(getattr(time, name)))
        sys.modules.update(self._copies)
        self._modules_seen = len(sys.modules)
        self.generators.reseed(seed)
        self._handed_over = {name: set(vars(copy)) for name, copy in self._copies.items()}

    def enter(self) -> None:
        previous, Room.current = Room.current, self
        if previous is self:
            return
        if previous:
            previous.notice_modules()
            previous.patches.lift()
            for name in previous.own_modules:
                sys.modules.pop(name, None)
        sys.modules.update(self._copies)
        sys.modules.update(self.own_modules)
        self._modules_seen = len(sys.modules)
        self.patches.apply()
        if self.folder and (not previous or previous.folder != self.folder):
            os.chdir(self.folder)
        if self._copies:
            self.generators.install_numpy()

    def belongings(self) -> list[object]:
        """The places where the entrant could keep something, besides its own instance."""
        self.notice_modules()
        added = [
            value
            for name, copy in self._copies.items()
            for key, value in vars(copy).items()
            if key not in self._handed_over[name]
        ]
        return [*self.own_modules.values(), *added, dict(os.environ)]

    def new_module(self) -> ModuleType:
        """An empty module for the entrant's file, named so that it shadows nothing."""
        module = ModuleType(f"entrant_{self.source.sha256[:16]}")
        vars(module).update(__file__=self.source.path, __builtins__=vars(self._copies["builtins"]))
        sys.modules[module.__name__] = self.own_modules[module.__name__] = module
        return module

    def new_rng(self, seed: int) -> random.Random:
        rng: random.Random = self.generators.random.Random(derive_seed(seed, "rng"))
        return rng

    def notice_modules(self) -> None:
        """Record which newly imported modules are the entrant's own rather than libraries."""
        if len(sys.modules) == self._modules_seen:
            return
        self._modules_seen = len(sys.modules)
        for name in sys.modules.keys() - self._libraries - self.own_modules.keys():
            if self._owns(name.partition(".")[0]) and isinstance(sys.modules[name], ModuleType):
                self.own_modules[name] = sys.modules[name]
            else:
                self._libraries.add(name)

    def _owns(self, package: str) -> bool:
        if isinstance(self.source, PackageSource):
            return package == self.source.entry_point.partition(":")[0].partition(".")[0]
        if isinstance(self.source, ObjectSource):
            return is_users_module(sys.modules.get(package))
        spec = getattr(sys.modules.get(package), "__spec__", None)
        if not spec or package == "tournament":
            return False
        places = spec.submodule_search_locations or [spec.origin or ""]
        return any(
            os.path.dirname(os.path.abspath(p)) == self.folder for p in places if os.sep in p
        )

    def drawn_on(self) -> set[str]:
        """All that the entrant has been seen to depend on, besides its arguments."""
        own_file = {OWN_FILE} if self.files_read & self.files_written else set()
        return self.uses | self.generators.used() | own_file

    def inspect(self, code: object) -> None:
        """Some calls happen in C, out of sight, so they are recognised by name."""
        names = _names_in(code)
        if names & _NOW and names & _DATE_TYPES:
            self.uses.add(CLOCK)
        if "getpid" in names:
            self.uses.add(SYSTEM_RANDOMNESS)


def _copy(module: ModuleType) -> ModuleType:
    copy = ModuleType(module.__name__)
    vars(copy).update(vars(module))
    return copy


def _names_in(code: object) -> set[str]:
    if not isinstance(code, CodeType):
        return {code} if isinstance(code, str) else set()
    return set(code.co_names).union(*map(_names_in, code.co_consts))


def is_library(namespace: dict[str, Any]) -> bool:
    """Whether these globals are those of a module that is not the current entrant's own."""
    name = namespace.get("__name__")
    module = sys.modules.get(name) if isinstance(name, str) else None
    if module is None or vars(module) is not namespace or Room.current is None:
        return False
    Room.current.notice_modules()
    return name not in Room.current.own_modules


def _watched_clock(clock: Callable[..., Any]) -> Callable[..., Any]:
    def watched(*arguments: Any) -> Any:
        # Libraries read the clock for their own ends, such as stamping a log.
        if Room.current and not is_library(sys._getframe(1).f_globals):
            Room.current.uses.add(CLOCK)
        return clock(*arguments)

    return watched


def _watched_urandom(size: int, urandom: Callable[[int], bytes] = os.urandom) -> bytes:
    frame: Any = sys._getframe(1)
    while frame and is_library(frame.f_globals) and "importlib" not in frame.f_code.co_filename:
        frame = frame.f_back
    if Room.current and frame and not is_library(frame.f_globals):  # Else a library is loading.
        Room.current.uses.add(SYSTEM_RANDOMNESS)
    return urandom(size)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "exec" and Room.current:
        if os.path.dirname(getattr(arguments[0], "co_filename", "")) == Room.current.folder:
            Room.current.inspect(arguments[0])
    elif event == "open" and Room.current and isinstance(arguments[0], str | os.PathLike):
        room, path, flags = Room.current, os.path.abspath(arguments[0]), arguments[2]
        if flags & (os.O_WRONLY | os.O_RDWR):
            room.files_written.add(path)
        if not flags & os.O_WRONLY:
            room.files_read.add(path)
        if path in ("/dev/urandom", "/dev/random"):
            room.uses.add(SYSTEM_RANDOMNESS)


def _watch_the_interpreter() -> None:
    os.urandom = _watched_urandom
    sys.addaudithook(_audit)
    sys.meta_path.insert(0, _NumpyWatcher())
    sys.meta_path.append(_SiblingFinder())  # Last, so that a classmate's random.py hides nothing.


class _SiblingLoader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        """Compile from source each time: a cached .pyc can be stale."""
        return compile(decode(self.get_data(self.path)), self.path, "exec", dont_inherit=True)


class _SiblingFinder(MetaPathFinder):
    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if path is not None or not Room.current or not Room.current.folder:
            return None
        if fullname in sys.stdlib_module_names:  # Missing on this platform, not a helper.
            return None
        return FileFinder(Room.current.folder, (_SiblingLoader, [".py", ".PY"])).find_spec(fullname)


class _NumpyWatcher(MetaPathFinder):
    """Seeds numpy.random at the moment of its import, which may come in mid-game."""

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec: Any = PathFinder.find_spec(fullname, path) if fullname == NUMPY_RANDOM else None
        if spec is None:
            return None
        execute = spec.loader.exec_module

        def execute_and_seed(module: Any) -> None:
            execute(module)
            module.bit_generator.randbits = lambda bits: (
                Room.current and Room.current.generators.unseeded(bits)
            )
            if Room.current:
                Room.current.generators.install_numpy()

        spec.loader.exec_module = execute_and_seed
        return spec  # type: ignore[no-any-return]
