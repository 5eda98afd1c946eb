"""Packs a function or class from the calling program, so that a child process can run it.

The user's own modules travel by value, as they are at this moment. Importing them again in the
child would lose what a notebook has changed in them, and pick up edits that it has not loaded.
"""

import base64
import contextlib
import inspect
import io
import os
import random
import reprlib
import sys
from functools import lru_cache, partial
from numbers import Number
from operator import call
from types import CodeType, ModuleType
from typing import IO, Any

import cloudpickle

from tournament.engine.perfect import optimal_policy, rules_behind
from tournament.pig.arguments import FUNCTION_NAME
from tournament.pig.strategy import Strategy
from tournament.submissions.sources import ObjectSource, is_users_module, sha256_of, spelling
from tournament.support.errors import UsageError
from tournament.support.text import shortened

MAX_SHOWN = 30  # Characters of one value in a name.

_CACHE = type(lru_cache(len))


class _Call:
    """Unpickles as the result of a call."""

    def __init__(self, function: Any, *arguments: object) -> None:
        self.reduced = function, arguments

    def __reduce__(self) -> Any:
        return self.reduced


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: IO[bytes], modules: list[ModuleType]) -> None:
        super().__init__(file)
        self.names_used: set[str] = set()
        self._shells = {module: _Call(ModuleType, module.__name__) for module in modules}
        for module, shell in self._shells.items():
            # Left alone, cloudpickle gives a module and its functions separate globals.
            self.globals_ref[id(vars(module))] = _Call(vars, shell)

    def persistent_id(self, value: object) -> str | None:
        """`from random import random` must reach the child's seeded generator, not a copy."""
        if value is random._inst:
            return "random:_inst"
        if value is getattr(sys.modules.get("numpy.random.mtrand"), "_rand", self):
            return "numpy.random.mtrand:_rand"
        return None

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):
            self.names_used.update(value.co_names)
        if rules := rules_behind(value):  # A copy could not be told to be pure.
            return optimal_policy, (rules,)
        if type(value) is _CACHE and not value.__module__.startswith("tournament."):
            # Left alone, it goes by a name that the other process may not have.
            return call, (_Call(lru_cache, *value.cache_parameters().values()), value.__wrapped__)
        if isinstance(value, ModuleType) and value in self._shells:
            left_out = ("__builtins__", "__loader__", "__spec__")
            contents = {name: part for name, part in vars(value).items() if name not in left_out}
            return next, (_Call(iter, [self._shells[value]]),), contents
        return super().reducer_override(value)


def object_source(entrant: Any) -> ObjectSource:
    target = entrant.should_roll if isinstance(entrant, Strategy) else entrant
    if not callable(target) and not hasattr(target, FUNCTION_NAME):
        raise UsageError(
            "An entrant is a name, a path, a function, a class, an array or a Strategy, "
            f"not {reprlib.repr(entrant)}."
        )
    pickled, problem = b"", ""
    try:
        pickled = _pickle(entrant)
    except Exception as error:  # Pickling fails in many ways, all of them the entrant's.
        problem = (
            f"it, or a module of yours that it uses, cannot be sent to another process: {error}"
        )
    code = getattr(getattr(target, FUNCTION_NAME, target), "__code__", None)
    return ObjectSource(
        name=spelling(str(entrant.name) if isinstance(entrant, Strategy) else _name_of(target)),
        settings=_settings_of(entrant) if isinstance(entrant, partial) else "",
        sha256=sha256_of(pickled),
        path=code.co_filename if code else "",
        problem=problem,
        pickled=base64.b64encode(pickled).decode(),
        import_path=tuple(os.path.abspath(folder) for folder in sys.path),
    )


def _name_of(target: Any) -> str:
    target = getattr(target, "__self__", getattr(target, "func", target))  # A method, or a partial.
    return getattr(target, "__name__", type(target).__name__).strip("<>")


def _settings_of(entrant: "partial[object]") -> str:
    """What it fixes, written as parameters are on the command line."""
    try:
        parameters = inspect.signature(entrant.func).parameters.values()
        names = [f"{p.name}=" for p in parameters if p.kind < p.VAR_POSITIONAL]
    except (TypeError, ValueError):  # It has no signature.
        names = []
    by_position = zip(names + [""] * len(entrant.args), entrant.args, strict=False)
    settings = [*by_position, *((f"{name}=", value) for name, value in entrant.keywords.items())]
    return ":" * bool(settings) + ",".join(name + _shown(value) for name, value in settings)


def _shown(value: Any) -> str:
    """Briefly, and without an address, which would make two runs differ."""
    if getattr(value, "shape", None) == () or isinstance(value, str | Number | None):
        return shortened(str(value), MAX_SHOWN)
    if isinstance(value, tuple | list) and " at 0x" not in (text := repr(value[:MAX_SHOWN])):
        return shortened(text, MAX_SHOWN)
    return str(getattr(value, "__name__", type(value).__name__)).strip("<>")


def _pickle(entrant: object) -> bytes:
    """Two pickles: the entrant, then the modules that it may import while it plays."""
    modules = {
        name: module
        for name, module in list(sys.modules.items())
        if is_users_module(module) and module.__name__ == name != "__main__"
    }
    with contextlib.ExitStack() as undo:
        for name in modules.keys() - cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(modules[name])
            undo.callback(cloudpickle.unregister_pickle_by_value, modules[name])
        buffer = io.BytesIO()
        pickler = _Pickler(buffer, list(modules.values()))
        pickler.dump(entrant)
        pickler.dump({name: modules[name] for name in sorted(pickler.names_used & modules.keys())})
        return buffer.getvalue()
