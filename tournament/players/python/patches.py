"""Changes that one entrant has made to what it shares with another, in force only on its turns."""

import builtins
import sys
import warnings
from types import ModuleType
from typing import Any

_warnings: Any = warnings  # Its list of filters is real, but not part of its typed interface.
_FILTERS, _RECURSION_LIMIT = tuple(_warnings.filters), sys.getrecursionlimit()
_STREAMS = sys.stdout, sys.stderr


class Patches:
    def __init__(self) -> None:
        self._as_imported: dict[ModuleType, dict[str, Any]] = {}
        self._replaced: list[tuple[dict[str, Any], str, object, object]] = []
        self._filters, self._recursion_limit, self._streams = _FILTERS, _RECURSION_LIMIT, _STREAMS

    def watched_import(self, *arguments: Any, **keywords: Any) -> ModuleType:
        """The entrant's `__import__`, which notes how each module was when it first got it."""
        module = builtins.__import__(*arguments, **keywords)
        if isinstance(module, ModuleType) and module not in self._as_imported:
            self._as_imported[module] = dict(vars(module))
        return module

    def notice(self) -> None:
        """Find the functions that it has replaced while loading."""
        self._replaced = [
            (vars(module), name, original, vars(module)[name])
            for module, before in self._as_imported.items()
            for name, original in before.items()
            if vars(module).get(name, original) is not original and callable(original)
        ]

    def apply(self) -> None:
        for namespace, name, _, replacement in self._replaced:
            namespace[name] = replacement
        _set(self._filters, self._recursion_limit, self._streams)

    def lift(self) -> None:
        for namespace, name, original, _ in self._replaced:
            namespace[name] = original
        self._filters, self._recursion_limit = tuple(_warnings.filters), sys.getrecursionlimit()
        self._streams = sys.stdout, sys.stderr


def _set(filters: tuple[Any, ...], recursion_limit: int, streams: tuple[Any, Any]) -> None:
    if tuple(_warnings.filters) != filters:
        warnings.resetwarnings()
        _warnings.filters.extend(filters)
    sys.setrecursionlimit(recursion_limit)
    sys.stdout, sys.stderr = streams
