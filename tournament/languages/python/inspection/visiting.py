"""For each kind of value: what it says about a strategy, and which other values it leads to."""

import functools
import gc
import io
import os
import pickle
import sys
from array import array
from collections import deque
from collections.abc import Collection
from contextlib import suppress
from enum import Enum
from types import (
    CellType,
    FunctionType,
    MappingProxyType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any, get_origin

from tournament.languages.python.inspection import libraries, parts
from tournament.languages.python.inspection.bytecode import Effects, LineOfCode, effects_of
from tournament.languages.python.inspection.caches import CACHED_FUNCTION
from tournament.languages.python.inspection.findings import Findings
from tournament.languages.python.inspection.holders import Holder, Named
from tournament.languages.python.inspection.libraries import Trust
from tournament.languages.python.inspection.pickled import own_parts_of
from tournament.languages.python.inspection.special_methods import (
    CONSTRUCTORS,
    gets_at_a_class,
    has_unread_methods,
    special_methods_of,
)
from tournament.languages.python.inspection.trail import Trail, is_hashed_by_address
from tournament.languages.python.messages.live import IsIterator, IsUnknown
from tournament.languages.python.modules import Modules
from tournament.messages.live import CannotBeInspected


class Visitor:
    """Each method takes a value, and the name by which the strategy's code gets to it."""

    def __init__(self, findings: Findings, trail: Trail, modules: Modules) -> None:
        self._findings = findings
        self._trail = trail
        self._modules = modules

    def visit(self, name: str, value: Any, is_method: bool) -> None:
        kind = type(value)  # Unlike isinstance, this cannot be fooled by a `__class__` of its own.
        if kind is FunctionType:
            self._visit_function(name, value, is_method)
        elif kind is MethodType:
            self._visit_bound_method(name, value)
        elif kind is CellType:
            self._visit_cell(name, value)
        elif kind is staticmethod or kind is classmethod:
            self._findings.gets_at_a_class |= kind is classmethod
            self._trail.follow_all(name, [value.__func__])
        elif kind is property:
            for accessor in (value.fget, value.fset, value.fdel):
                self._trail.follow(name, accessor, is_method=is_method)
        elif kind is functools.cached_property:
            self._findings.is_provable = False  # It writes to the instance.
            self._findings.cached_properties.add(name)
            self._trail.follow(name, value.func, is_method=is_method)
        elif kind is functools.partial or kind is functools.partialmethod:
            self._visit_partial(name, value)
        elif kind is functools.singledispatchmethod:
            self._trail.follow(name, value.dispatcher)
        elif kind is CACHED_FUNCTION:
            self._visit_cached_function(name, value, is_method)
        elif issubclass(kind, ModuleType):
            self._visit_module(name, value)
        elif issubclass(kind, type):
            self._visit_class(name, value)
        else:
            self._visit_object(name, value)

    # Functions

    def _visit_function(self, name: str, function: FunctionType, is_method: bool) -> None:
        if self._modules.is_library(function.__globals__):
            self._visit_library_function(name, function)
            return
        code = function.__code__
        effects = effects_of(code, is_method=is_method)
        self._findings.add_code(effects)
        self._findings.gets_at_a_class |= gets_at_a_class(effects)
        self._findings.functions.add(name)
        self._trail.watch_attributes(name, vars(function))
        if self._trail.is_first_time_with(function.__globals__):
            self._trail.watch(Holder(name, function.__globals__, is_namespace=True))

        used = [
            *parts.globals_used_by(function, effects),
            *self._modules_imported_by(effects),
            *parts.closure_of(function),
            *parts.defaults_of(function),
        ]
        definition = LineOfCode(code.co_filename, code.co_firstlineno)
        for variable, value in used:
            self._findings.names.setdefault(variable, definition)
            self._trail.follow(variable, value)

    def _modules_imported_by(self, effects: Effects) -> list[Named]:
        """Those of the `import` statements inside a function, which may not have run yet."""
        imported = []
        for module in sorted(effects.imports):
            if module not in sys.modules:
                self._findings.not_imported.add(module)
                self._findings.is_provable = False
            package = module.partition(".")[0]
            imported.append(Named(package, sys.modules.get(module)))
            imported.append(Named(package, sys.modules.get(package)))
        return imported

    def _visit_bound_method(self, name: str, method: MethodType) -> None:
        is_on_an_instance = not isinstance(method.__self__, type)
        self._trail.follow(name, method.__self__)
        self._trail.follow(name, method.__func__, is_method=is_on_an_instance)

    def _visit_cell(self, name: str, cell: CellType) -> None:
        self._trail.watch(Holder(name, cell))
        with suppress(ValueError):  # The closure's variable has no value yet.
            self._trail.follow_all(name, [cell.cell_contents])

    def _visit_partial(self, name: str, partial: Any) -> None:
        self._trail.follow_all(name, [partial.func, *partial.args, *partial.keywords.values()])
        self._trail.watch_attributes(name, vars(partial))

    def _visit_cached_function(self, name: str, cached: Any, is_method: bool) -> None:
        function = cached.__wrapped__
        if not self._modules.is_library(getattr(function, "__globals__", {})):
            self._findings.caches.add(cached)
            self._findings.is_provable = False  # What a call makes may be kept, and then changed.
            self._trail.watch_attributes(name, vars(cached))
        self._trail.follow(name, function, is_method=is_method)

    # Modules, classes and their instances

    def _visit_module(self, name: str, module: ModuleType) -> None:
        namespace = vars(module)
        if self._modules.is_library(namespace):
            self._visit_library_module(name, module)
        else:
            self._trail.watch_attributes(name, namespace)
            self._trail.follow_all(name, [namespace.get("__getattr__")])

    def _visit_class(self, name: str, kind: type, never_called: tuple[str, ...] = ()) -> None:
        self._trail.follow_all("metaclass", [type(kind)])
        if issubclass(kind, Enum) and not self._modules.is_library_class(kind):
            # `Mood(1)` and `for mood in Mood` get at its members without naming them.
            self._trail.follow_all(name, kind.__members__.values())
        for ancestor in kind.__mro__:
            if self._modules.is_library_class(ancestor):
                self._note_use_of_library(name, ancestor.__module__, ancestor.__name__)
                continue
            if self._trail.is_first_time_with(ancestor):
                self._trail.watch_attributes(ancestor.__name__, vars(ancestor), are_methods=True)
            self._findings.has_unread_methods |= has_unread_methods(ancestor, self._modules)
            for method_name, method in special_methods_of(ancestor):
                if method_name not in never_called:
                    self._trail.follow(method_name, method, is_method=True)

    def _visit_object(self, name: str, value: object) -> None:
        """One object may be both the entrant's own and a container, if its class extends `list`."""
        kind = type(value)
        is_own = kind is SimpleNamespace or not self._modules.is_library_class(kind)
        if is_own:
            self._visit_own_instance(name, value)

        if isinstance(value, tuple | frozenset):
            self._visit_items(name, value)
        elif isinstance(value, list | set | dict | deque | bytearray | array):
            self._visit_container(name, value)
        elif not is_own:
            self._visit_library_object(name, value)

    def _visit_own_instance(self, name: str, instance: object) -> None:
        is_named_tuple = isinstance(instance, tuple) and not hasattr(instance, "__dict__")
        if not is_named_tuple:
            self._findings.has_instances = True
        self._trail.watch_attributes(name, getattr(instance, "__dict__", {}))
        if isinstance(instance, Enum):
            self._trail.wait_for_attribute("value", instance._value_)
        else:
            self._visit_what_a_library_keeps_in(name, instance)
        for slot in parts.slots_of(type(instance)):
            read = functools.partial(getattr, instance, slot, None)
            self._trail.follow_all(slot, [read()])
            self._trail.watch(Holder(slot, instance, read))
        self._visit_class(name, type(instance), never_called=CONSTRUCTORS)

    def _visit_what_a_library_keeps_in(self, name: str, instance: Any) -> None:
        """A base class such as `UserDict` or `property` uses things that no code names."""
        bases = [
            base
            for base in type(instance).__mro__
            if self._modules.is_library_class(base) and not libraries.is_plain_base(base)
        ]
        if not bases:
            return
        self._findings.is_provable = False
        if libraries.is_generator(instance) or any(hasattr(base, "__next__") for base in bases):
            self._visit_library_object(name, instance)
        elif any(base.__name__ == "ndarray" for base in bases):
            self._trail.watch(Holder(name, instance, instance.tobytes))
        else:
            self._trail.follow_all(name, parts.attributes_used_by(bases, instance))
            self._trail.follow_all(name, parts.kept_in_c(instance))

    def _visit_container(self, name: str, container: Any) -> None:
        self._findings.has_containers = True
        if type(container) not in (list, set, dict):
            self._findings.is_provable = False  # Merely reading a defaultdict can change it.
        self._trail.watch(Holder(name, container))
        if not isinstance(container, bytearray | array):  # Those hold only numbers.
            self._visit_items(name, container)
        if isinstance(container, dict):
            self._visit_items(name, container.values())
        self._trail.follow_all(name, [getattr(container, "default_factory", None)])

    def _visit_items(self, name: str, items: Collection[object]) -> None:
        self._trail.follow_all(name, items)
        if any(is_hashed_by_address(kind) for kind in set(map(type, items))):
            self._findings.holds_addresses = True
            if isinstance(items, set | frozenset):
                self._findings.sets.append(name)

    # Libraries, whose code is not read. `libraries.py` says what to expect of them.

    def _visit_library_module(self, name: str, module: ModuleType) -> None:
        namespace = vars(module)
        self._trail.wait_for_members(name, namespace)
        self._findings.libraries.append(Holder(name, namespace, is_namespace=True))
        is_listed = libraries.trust_in(module.__name__) is not Trust.UNKNOWN
        if not is_listed:
            self._findings.is_provable = False
        # An unlisted module is judged by the members that are used, unless it makes them on demand.
        # Ours does, but only so that it starts quickly.
        has_unseen_members = "__getattr__" in namespace and module.__name__ != "tournament"
        if is_listed or has_unseen_members:
            self._note_use_of_library(name, module.__name__, "")

    def _visit_library_function(self, name: str, function: FunctionType) -> None:
        module = function.__globals__["__name__"]
        self._note_use_of_library(name, module, function.__name__)
        # Our own closures stand in for the clock and the like, and wrap nothing of the entrant's.
        if function.__closure__ and not module.startswith("tournament."):
            # It may be a decorator's wrapper round one of the entrant's own functions.
            self._findings.is_provable = False
            self._trail.follow_all(name, [getattr(function, "__wrapped__", None)])
            variants = getattr(function, "registry", {})  # Those of `functools.singledispatch`.
            self._trail.follow_all(name, variants.values())

    def _visit_library_object(self, name: str, value: Any) -> None:
        findings = self._findings
        if libraries.is_routine(value):
            self._visit_compiled_function(name, value)
        elif libraries.is_shared_generator(value):
            findings.has_chance = True
        elif libraries.is_generator(value):
            if name not in findings.generators:
                findings.generators.append(name)
            findings.has_chance = True
            findings.is_provable = False
        elif value is os.environ:
            self._trail.follow_all(name, [vars(value)["_data"]])
        elif isinstance(value, io.IOBase) and (value.closed or not value.readable()):
            findings.is_provable = False
        elif type(value) is MappingProxyType:
            self._trail.follow_all(name, gc.get_referents(value))  # The dict that it is a view of.
        elif hasattr(type(value), "__next__"):
            findings.hidden[name] = IsIterator
        elif libraries.is_constant(value):
            self._visit_constant(name, value)
        else:
            self._visit_opaque_object(name, value)

    def _visit_compiled_function(self, name: str, function: Any) -> None:
        owner = getattr(function, "__self__", None)
        if owner is None or isinstance(owner, ModuleType):
            member = getattr(function, "__name__", "")
            self._note_use_of_library(name, libraries.module_of(function), member)
        else:  # It is a bound method, such as `items.append`.
            self._findings.add_true_name(function.__name__, alias=name)
            self._trail.follow_all(name, [owner])

    def _visit_constant(self, name: str, value: object) -> None:
        if libraries.leads_to_files(value):
            self._findings.is_provable = False
        if type(value).__module__ == "logging":  # A logger takes any attribute that it is given.
            self._trail.watch_attributes(name, vars(value))
        origin = get_origin(value)  # Calling `Stack[int]` makes a `Stack`.
        if isinstance(origin, type) and not self._modules.is_library_class(origin):
            self._trail.follow(name, origin)

    def _visit_opaque_object(self, name: str, value: Any) -> None:
        """Watch an array by its bytes, and anything else from a listed library by its pickle."""
        kind = type(value)
        if self._note_use_of_library(name, kind.__module__, kind.__name__) is Trust.UNKNOWN:
            return
        self._findings.is_provable = False
        if kind.__name__ == "ndarray":
            read = value.tobytes
            if value.dtype.hasobject:
                self._trail.follow_all(name, value.ravel())
        else:
            read = functools.partial(pickle.dumps, value)
            with suppress(Exception):  # One that cannot be pickled is dealt with below.
                self._trail.follow_all(name, own_parts_of(value, self._modules))
        try:
            read()
        except Exception:
            self._findings.hidden[name] = CannotBeInspected
        else:
            self._trail.watch(Holder(name, value, read))

    def _note_use_of_library(self, name: str, module: str, member: str) -> Trust:
        findings = self._findings
        findings.add_true_name(member.strip("_"), alias=name)
        trust = libraries.trust_in(module, member)
        if trust is Trust.CHANCE:
            findings.has_chance = True
        elif trust is Trust.WATCHED:
            findings.is_provable = False
        elif trust is Trust.UNKNOWN:
            findings.is_provable = False
            findings.hidden[name] = IsUnknown
        return trust
