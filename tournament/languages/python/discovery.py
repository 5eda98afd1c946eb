"""Finds the strategies in a module that has no hooks: its function, or else its classes."""

import inspect
import sys
from types import ModuleType

from tournament.languages.python.contract import defines
from tournament.pig.arguments import FUNCTION_NAME
from tournament.pig.entry import Entry
from tournament.pig.strategy import Strategy


def strategies_in(module: ModuleType, name: str, entry: Entry | None) -> list[Strategy]:
    """They are called `name`. A module that lacks what `entry` calls may keep to the usual way."""
    if entry and (strategies := _strategies_with(entry.function, module, name)):
        return strategies
    return _strategies_with(FUNCTION_NAME, module, name)


def summary_of(*documented: object) -> str:
    """The first paragraph of the first docstring that the user wrote, on one line."""
    for thing in documented:
        # Any other object, such as a partial, would give the docstring of its class.
        is_written = inspect.isroutine(thing) or inspect.isclass(thing) or inspect.ismodule(thing)
        if is_written and isinstance(thing.__doc__, str) and thing.__doc__.strip():
            first_paragraph = inspect.cleandoc(thing.__doc__).split("\n\n")[0]
            return " ".join(first_paragraph.split())
    return ""


def _strategies_with(wanted: str, module: ModuleType, name: str) -> list[Strategy]:
    if hasattr(module, wanted):
        function = getattr(module, wanted)
        if not _is_from_a_library(function, wanted):
            return [Strategy(name, function, summary_of(function, module))]

    classes = [
        kind
        for kind in _classes_defined_in(module)
        if defines(kind, wanted) and not _is_only_a_base(kind, wanted)
    ]
    return [
        Strategy(
            name if len(classes) == 1 else f"{name}.{kind.__name__}",
            kind,
            summary_of(kind, getattr(kind, wanted), module),
        )
        for kind in classes
    ]


def _is_from_a_library(function: object, name: str) -> bool:
    """That happens after `from random import choice`, in a course whose function is `choice`."""
    if getattr(function, "__name__", None) != name:
        return False
    module = getattr(function, "__module__", None)
    if not module:  # It is written in C.
        return True
    package = str(module).partition(".")[0]
    return package in sys.stdlib_module_names or package == "numpy"


def _classes_defined_in(module: ModuleType) -> list[type]:
    """Each comes once, even if it has two names."""
    classes = [value for value in vars(module).values() if isinstance(value, type)]
    return list(dict.fromkeys(kind for kind in classes if kind.__module__ == module.__name__))


def _is_only_a_base(kind: type, method: str) -> bool:
    """Whether a class is there for others to build on, and is not meant to play."""
    if not kind.__subclasses__():
        return False
    if inspect.isabstract(kind) or kind.__name__.startswith(("_", "Base")):
        return True
    code = getattr(getattr(kind, method), "__code__", None)
    return code is not None and "NotImplementedError" in code.co_names
