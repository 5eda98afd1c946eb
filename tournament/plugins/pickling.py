"""Pickles a function or class from the calling program, so that a child process can run it.

The user's own modules travel by value, as they are at this moment. Importing them again in the
child would lose what a notebook has changed in them, and pick up edits that it has not loaded.
"""

import contextlib
import io
import random
import sys
from collections.abc import Callable, Iterator
from functools import lru_cache
from operator import call
from types import CodeType, ModuleType
from typing import IO, Any

import cloudpickle

from tournament.engine.perfect import optimal_policy, rules_behind
from tournament.plugins.users_modules import is_users_module

_CACHED_FUNCTION = type(lru_cache(len))
_TIED_TO_THIS_PROCESS = ("__builtins__", "__loader__", "__spec__")


def pickled_with_modules(entrant: object) -> bytes:
    """Returns two pickles in a row: the entrant, then the modules that it may import later."""
    modules = _users_modules()
    buffer = io.BytesIO()
    with _pickled_by_value(modules):
        pickler = _Pickler(buffer, list(modules.values()))
        pickler.dump(entrant)
        pickler.dump({name: modules[name] for name in sorted(pickler.names_used & modules.keys())})
    return buffer.getvalue()


def _users_modules() -> dict[str, ModuleType]:
    """cloudpickle already sends the main module by value. An alias of a module is left out."""
    return {
        name: module
        for name, module in list(sys.modules.items())
        if name != "__main__" and is_users_module(module) and module.__name__ == name
    }


@contextlib.contextmanager
def _pickled_by_value(modules: dict[str, ModuleType]) -> Iterator[None]:
    with contextlib.ExitStack() as undo:
        for name in modules.keys() - cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(modules[name])
            undo.callback(cloudpickle.unregister_pickle_by_value, modules[name])
        yield


class _Call:
    """Unpickles as the result of a call."""

    def __init__(self, function: Callable[..., object], *arguments: object) -> None:
        self._function = function
        self._arguments = arguments

    def __reduce__(self) -> tuple[object, ...]:
        return self._function, self._arguments


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: IO[bytes], modules: list[ModuleType]) -> None:
        super().__init__(file)
        self.names_used: set[str] = set()  # By all the code that has been pickled.
        self._empty_modules = {module: _Call(ModuleType, module.__name__) for module in modules}
        for module, empty in self._empty_modules.items():
            # Left alone, cloudpickle gives a module and its functions separate globals.
            self.globals_ref[id(vars(module))] = _Call(vars, empty)

    def persistent_id(self, value: object) -> str | None:
        """`from random import random` must reach the child's seeded generator, not a copy."""
        if value is random._inst:
            return "random:_inst"
        numpy_random = sys.modules.get("numpy.random.mtrand")
        if numpy_random and value is vars(numpy_random).get("_rand", self):
            return "numpy.random.mtrand:_rand"
        return None

    def reducer_override(self, value: Any) -> object:
        """Returns the recipe by which the child remakes a value, as `__reduce__` would."""
        if isinstance(value, CodeType):
            self.names_used.update(value.co_names)
        if rules := rules_behind(value):  # A copy of optimal play could not be told to be pure.
            return optimal_policy, (rules,)
        if type(value) is _CACHED_FUNCTION and not value.__module__.startswith("tournament."):
            # Left alone, it goes by a name that the other process may not have.
            decorator = _Call(lru_cache, *value.cache_parameters().values())
            return call, (decorator, value.__wrapped__)
        if isinstance(value, ModuleType) and value in self._empty_modules:
            return self._recipe_for_module(value)
        return super().reducer_override(value)

    def _recipe_for_module(self, module: ModuleType) -> object:
        """Fills the very module that its functions already have for their globals."""
        contents = {
            name: value for name, value in vars(module).items() if name not in _TIED_TO_THIS_PROCESS
        }
        # A recipe must be a call, and next(iter([x])) is one that gives x itself.
        return next, (_Call(iter, [self._empty_modules[module]]),), contents
