"""Packs a function or class from the calling program, so that a child process can run it."""

import contextlib
import inspect
import io
import os
import random
import sys
from typing import Any

import cloudpickle

from tournament.errors import UsageError
from tournament.pig.strategy import FUNCTION_NAME, Strategy
from tournament.plugins.sources import ObjectSource, sha256_of, spelling


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def persistent_id(self, value: object) -> str | None:
        """`from random import random` must reach the child's seeded generator, not a copy."""
        if value is random._inst:
            return "random:_inst"
        if value is not None and value is getattr(
            sys.modules.get("numpy.random.mtrand"), "_rand", None
        ):
            return "numpy.random.mtrand:_rand"
        return None


def object_source(entrant: Any) -> ObjectSource:
    target = entrant.should_roll if isinstance(entrant, Strategy) else entrant
    if not callable(target) and not hasattr(target, FUNCTION_NAME):
        raise UsageError(
            f"An entrant is a name, a path, a function, a class or a Strategy, not {entrant!r}."
        )
    if isinstance(entrant, Strategy):
        name = str(entrant.name)
    else:
        name = getattr(target, "__name__", type(target).__name__).strip("<>")
    pickled, problem = b"", ""
    try:
        pickled = _pickle(entrant, target)
    except Exception as error:  # Pickling fails in many ways, all of them the entrant's.
        problem = f"it cannot be sent to another process: {error}"
    code = getattr(getattr(target, FUNCTION_NAME, target), "__code__", None)
    return ObjectSource(
        name=spelling(name),
        sha256=sha256_of(pickled),
        path=code.co_filename if code else "",
        problem=problem,
        pickled=pickled,
        import_path=tuple(os.path.abspath(folder) for folder in sys.path),
    )


def _pickle(entrant: object, target: object) -> bytes:
    """Pickle by value: the target's module may be unimportable, or changed since its import."""
    with contextlib.ExitStack() as undo:
        module = inspect.getmodule(target)
        name = module.__name__ if module else ""
        is_library = name.partition(".")[0] in {*sys.stdlib_module_names, "tournament", ""}
        if not is_library and name not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(module)
            undo.callback(cloudpickle.unregister_pickle_by_value, module)
        buffer = io.BytesIO()
        _Pickler(buffer).dump(entrant)
        return buffer.getvalue()
