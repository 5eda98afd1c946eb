"""Everything that a strategy's code can reach by name: other code, data and libraries.

What it never names counts for nothing, such as a `main` that would play at the keyboard.
"""

import functools
import gc
import io
import os
import pickle
import sys
from array import array
from collections import deque
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from itertools import chain
from types import (
    CellType,
    FunctionType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any, NamedTuple

from tournament.languages.python import libraries
from tournament.languages.python.bytecode import Effects, Place, effects_of
from tournament.languages.python.importing import Modules
from tournament.processes.protocol import BEAT, Pulse

MAX_OBJECTS = 3_000_000

_ATOMS = frozenset([int, float, bool, str, bytes, complex, range, type(None), type(...), object])
_CACHE = type(functools.cache(len))
_ANY_ATTRIBUTE = frozenset(["getattr", "attrgetter", "methodcaller", "__dict__", "vars"])
_NOT_FOR_DECIDING = ("__repr__", "__str__", "__init_subclass__", "__annotate_func__")
_MAKERS = ("__init__", "__new__", "__post_init__")


class Holder(NamedTuple):
    """Something that can be changed, and the name by which it was reached."""

    name: str
    value: Any
    read: Callable[[], object] | None = None  # If it cannot be compared with a copy of itself.
    is_namespace: bool = False  # Its keys are names in the code.


class Reach:
    def __init__(self, modules: Modules, pulse: Pulse, root: str) -> None:
        self._modules, self._pulse, self._roots = modules, pulse, (root, "__class__")
        self.code: list[Effects] = []
        self.names: dict[str, Place] = {root: ("", None)}
        self.caches: dict[Any, int] = {}  # With its misses when it was last looked into.
        self.libraries: list[Holder] = []
        self.hidden: dict[str, str] = {}  # What cannot be inspected, by name.
        self.generators: dict[str, str] = {}
        self.not_imported: set[str] = set()  # Modules that it imports only once it is called.
        self.has_containers = self.has_instances = self.has_classes = False
        self.has_chance = self.has_dates = False
        self._attributes: set[tuple[str, str]] = set()
        self.is_provable = True
        self.size = 0
        self._seen: dict[tuple[int, object], object] = {}  # Holding each keeps its id from reuse.
        # Attributes not yet named; whether they are a class's; and the name of their library.
        self._unnamed: list[tuple[dict[str, Any], bool, str | None]] = []
        self._pending: list[tuple[str, Any, bool]] = []
        self._holders: list[Holder] = []

    def add(self, values: Iterable[tuple[str, object]]) -> list[Holder]:
        """Follow these values, each under its name. Returns the holders that are new."""
        self._pending, self._holders = [(name, value, False) for name, value in values], []
        while self._pending:
            while self._pending and len(self._seen) < MAX_OBJECTS:
                name, value, is_method = self._pending.pop()
                key = id(value), name if type(value) is ModuleType else is_method
                if isinstance(value, type) and name not in self._roots:
                    self.has_classes |= not self._is_library_class(value)
                if key not in self._seen:
                    self.size += sys.getsizeof(value, 0) if type(value) is not type else 0
                    if type(value) not in _ATOMS:
                        self._seen[key] = value
                        self._pulse[BEAT] += 1
                        self._visit(name, value, is_method)
            if self._pending:
                self.hidden[self._pending[0][0]] = "is too large to inspect"
                break
            takes_any = not _ANY_ATTRIBUTE.isdisjoint(self.names)
            for attributes, is_class, library in self._unnamed:
                is_dotted = library and (library, "") not in self._attributes
                for name in list(attributes):
                    if is_dotted and (library, name) not in self._attributes:
                        continue  # `os.path` and a file's `read` are no reason to doubt `os.read`.
                    if name in self.names or (takes_any and not (library or _is_special(name))):
                        self._pending.append((name, attributes.pop(name), is_class))
        return self._holders

    def add_what_calls_have_made(self) -> list[Holder]:
        """Modules that have now been imported, and what caches hold: either could be changed."""
        late = {*self.not_imported, *self._modules.own()} if self.not_imported else ()
        found: list[tuple[str, object]] = [(n.partition(".")[0], sys.modules.get(n)) for n in late]
        for cache, scanned in self.caches.items():
            misses = cache.cache_info().misses
            if misses > scanned * (1 if cache.cache_info().currsize < 2_000 else 1.5):
                self.caches[cache] = misses
                found.append((cache.__name__, _cached_values(cache)))
        return self.add(sorted(found, key=lambda each: each[0]))

    def mark(self) -> tuple[int, int]:
        return len(self._seen), len(self._unnamed)

    def back_to(self, mark: tuple[int, int]) -> None:
        """Let go of what was added since, such as a finished game's instance."""
        while len(self._seen) > mark[0]:
            self._seen.popitem()
        del self._unnamed[mark[1] :]

    def place_of(self, name: str) -> str:
        """The last line that sets it, since `__init__` comes first; or else one that names it."""
        stores = [effects.stores[name] for effects in self.code if name in effects.stores]
        return self._modules.place(
            *max(stores, key=lambda place: place[1] or 0, default=self.names.get(name, ("", None)))
        )

    def _follow(self, name: str, values: Collection[Any]) -> None:
        kinds = set(map(type, values))  # In bulk, for the sake of large tables.
        if kinds == {tuple}:
            kinds = set(map(type, chain.from_iterable(values)))
        if not kinds <= _ATOMS:
            self._pending += [(name, each, False) for each in values if type(each) not in _ATOMS]

    def _hold_attributes(self, name: str, attributes: Mapping[str, Any], is_class: bool) -> None:
        self._holders.append(Holder(name, attributes, is_namespace=True))
        self._unnamed.append((dict(attributes), is_class, None))

    def _visit(self, name: str, value: Any, is_method: bool) -> None:
        kind = type(value)
        if kind is FunctionType:
            self._visit_function(name, value, is_method)
        elif kind is MethodType:
            on_instance = not isinstance(value.__self__, type)
            self._pending += [(name, value.__self__, False), (name, value.__func__, on_instance)]
        elif kind is CellType:
            self._holders.append(Holder(name, value))
            with suppress(ValueError):  # It is empty.
                self._follow(name, [value.cell_contents])
        elif kind in (staticmethod, classmethod):
            self._follow(name, [value.__func__])
        elif kind in (property, functools.cached_property):
            self.is_provable &= kind is property
            parts = (getattr(value, part, None) for part in ("fget", "fset", "fdel", "func"))
            self._pending += [(name, part, is_method) for part in parts]
        elif kind is functools.partial:
            self._follow(name, [value.func, *value.args, *value.keywords.values()])
        elif kind is _CACHE:
            if not self._modules.is_library(getattr(value.__wrapped__, "__globals__", {})):
                self.caches.setdefault(value, 0)
                self.is_provable = False  # Whatever a call makes may be kept, and then changed.
            self._pending.append((name, value.__wrapped__, is_method))
        elif issubclass(kind, ModuleType):
            self._visit_module(name, value)
        elif issubclass(kind, type):
            self._visit_class(name, value, ())
        else:
            self._visit_object(name, value)

    def _visit_module(self, name: str, module: ModuleType) -> None:
        namespace, is_own = vars(module), not self._modules.is_library(vars(module))
        self._unnamed.append((dict(namespace), False, None if is_own else name))
        if is_own:
            self._holders.append(Holder(name, namespace, is_namespace=True))
            self._follow(name, [namespace.get("__getattr__")])
            return
        self.libraries.append(Holder(name, namespace, is_namespace=True))
        is_known = libraries.trust_in(module.__name__, "") != libraries.UNKNOWN
        if is_known or ("__getattr__" in namespace and module.__name__ != "tournament"):
            self._judge(name, module.__name__, "")  # It may have more than it shows so far.
        self.is_provable &= is_known

    def _visit_function(self, name: str, function: FunctionType, is_method: bool) -> None:
        code, namespace = function.__code__, function.__globals__
        cells = list(zip(code.co_freevars, function.__closure__ or (), strict=True))
        if self._modules.is_library(namespace):
            self._judge(name, namespace["__name__"], function.__name__)
            if cells and not namespace["__name__"].startswith("tournament."):
                self.is_provable = False  # It may be wrapped round one of the entrant's.
                self._follow(name, [getattr(function, "__wrapped__", None)])
            return
        self.code.append(effects := effects_of(code, code.co_filename, is_method))
        self.names = effects.names | self.names
        self._attributes |= effects.attributes
        self._hold_attributes(name, vars(function), False)
        if (id(namespace), True) not in self._seen:
            self._seen[id(namespace), True] = namespace
            self._holders.append(Holder(name, namespace, is_namespace=True))
        first = code.co_argcount - len(function.__defaults__ or ())
        defaults = zip(code.co_varnames[first:], function.__defaults__ or (), strict=False)
        built_in: Any = getattr(function, "__builtins__")  # noqa: B009
        used = [(each, namespace.get(each, built_in.get(each))) for each in sorted(effects.globals)]
        for module in sorted(effects.imports):
            if module not in sys.modules:
                self.not_imported.add(module)
                self.is_provable = False
            package = module.partition(".")[0]
            used += [(package, sys.modules.get(each)) for each in (module, package)]
        for each, value in (*used, *cells, *defaults, *(function.__kwdefaults__ or {}).items()):
            self.names.setdefault(each, (code.co_filename, code.co_firstlineno))
            self._pending.append((each, value, False))

    def _is_library_class(self, kind: type) -> bool:
        module = sys.modules.get(kind.__module__)
        is_written_in_c = not kind.__flags__ & 512 or bool(kind.__flags__ & 256)
        is_exported = module and getattr(module, kind.__qualname__, None) is kind
        return is_written_in_c or bool(is_exported and self._modules.is_library(vars(module)))

    def _visit_class(self, name: str, kind: type, unused: tuple[str, ...]) -> None:
        """Python calls the special methods itself, so they need not be named."""
        self._follow("metaclass", [type(kind)])
        for each in kind.__mro__:
            if self._is_library_class(each):
                self._judge(name, each.__module__, each.__name__)
                continue
            if (id(each), True) not in self._seen:
                self._seen[id(each), True] = each
                self._hold_attributes(each.__name__, vars(each), True)
            self._pending += [
                (key, part, True)
                for key, part in vars(each).items()
                if _is_special(key) and key not in (*unused, *_NOT_FOR_DECIDING)
                if isinstance(part, FunctionType | staticmethod | classmethod)
            ]

    def _visit_object(self, name: str, value: Any) -> None:
        kind = type(value)
        is_own = kind is SimpleNamespace or not self._is_library_class(kind)
        if is_own:
            self.has_instances |= hasattr(value, "__dict__") or not isinstance(value, tuple)
            self._hold_attributes(name, getattr(value, "__dict__", {}), False)
            slots = [
                v for c in kind.__mro__ for v in vars(c).values() if type(v) is MemberDescriptorType
            ]
            for slot in (each.__name__ for each in slots if not _is_special(each.__name__)):
                self._follow(slot, [getattr(value, slot, None)])
                self._holders.append(
                    Holder(slot, value, functools.partial(getattr, value, slot, None))
                )
            self._visit_class(name, kind, _MAKERS)
        if isinstance(value, tuple | frozenset):
            self._follow(name, value)
        elif isinstance(value, list | set | dict | deque | bytearray | array):
            self.has_containers = True
            self.is_provable &= kind in (list, set, dict)
            self._holders.append(Holder(name, value))
            self._follow(name, value if not isinstance(value, bytearray | array) else ())
            self._follow(name, value.values() if isinstance(value, dict) else ())
            self._follow(name, [getattr(value, "default_factory", None)])
        elif not is_own:
            self._visit_library_object(name, value)

    def _visit_library_object(self, name: str, value: Any) -> None:
        kind = type(value)
        owner = getattr(value, "__self__", None)
        if libraries.is_routine(value) and not isinstance(owner, ModuleType | None):
            self.names.setdefault(value.__name__, self.names.get(name, ("", None)))
            self._follow(name, [owner])
        elif libraries.is_routine(value):
            self._judge(name, libraries.module_of(value), getattr(value, "__name__", ""))
        elif libraries.is_shared_generator(value):
            self.has_chance = True
        elif libraries.is_generator(value):
            self.generators[name] = "is a generator of random numbers"
            self.has_chance, self.is_provable = True, False
        elif value is os.environ:
            self._follow(name, [vars(value)["_data"]])
        elif isinstance(value, io.IOBase) and (value.closed or not value.readable()):
            self.is_provable = False
        elif kind is type(vars(int)):  # A read-only view of a dict.
            self._follow(name, gc.get_referents(value))
        elif hasattr(kind, "__next__"):
            self.hidden[name] = "is an iterator, which moves on each time that it is used"
        elif libraries.is_constant(value):
            self.is_provable &= kind.__module__.partition(".")[0] not in (
                "logging",
                "pathlib",
                "_csv",
                "csv",
            )
            if kind.__module__ == "logging":
                self._hold_attributes(name, vars(value), False)
        elif self._judge(name, kind.__module__, kind.__name__):
            self.is_provable = False
            is_array = kind.__name__ == "ndarray"
            self._follow(name, value.ravel() if is_array and value.dtype.hasobject else ())
            read = value.tobytes if is_array else functools.partial(pickle.dumps, value)
            try:
                read()
                self._holders.append(Holder(name, value, read))
            except Exception:
                self.hidden[name] = "cannot be inspected"

    def _judge(self, name: str, module: str, own_name: str) -> bool:
        """Take note of something from a library. Returns whether it can be watched."""
        trust = libraries.trust_in(module, own_name)
        self.names.setdefault(own_name.strip("_"), self.names.get(name, ("", None)))
        self.has_chance |= trust == libraries.CHANCE
        self.has_dates |= module in ("datetime", "_datetime") or own_name == "datetime64"
        self.is_provable &= trust in (libraries.PURE, libraries.CHANCE)
        if trust == libraries.UNKNOWN:
            self.hidden[name] = "may depend on something that cannot be inspected"
        return trust != libraries.UNKNOWN


def _cached_values(cache: Any) -> tuple[object, ...]:
    parts = [part for part in gc.get_referents(cache) if part is not vars(cache)]
    entries = [part for part in parts if type(part) is dict][-1]
    if cache.cache_info().maxsize is None:
        return tuple(entries.values())
    keys = {id(entries), *map(id, entries)}
    return tuple(part for part in parts if id(part) not in keys and not isinstance(part, type))


def _is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")
