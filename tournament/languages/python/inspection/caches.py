"""Looks into the caches of `functools`, since a strategy could change a value that one holds."""

import functools
import gc
from typing import Any

from tournament.languages.python.inspection.holders import Named

CACHED_FUNCTION = type(functools.cache(len))

# A larger cache is looked into only once it has missed this many times as often as before.
_MAX_SMALL_CACHE = 2_000
_GROWTH = 1.5


class Caches:
    """The cached functions that a strategy can reach."""

    def __init__(self) -> None:
        self._misses_when_read: dict[Any, int] = {}

    def __bool__(self) -> bool:
        return bool(self._misses_when_read)

    def add(self, function: object) -> None:
        self._misses_when_read.setdefault(function, 0)

    def read_those_that_grew(self) -> list[Named]:
        """The values in each such cache, under the name of its function."""
        contents = []
        for function, earlier_misses in self._misses_when_read.items():
            info = function.cache_info()
            growth = 1 if info.currsize < _MAX_SMALL_CACHE else _GROWTH
            if info.misses > earlier_misses * growth:
                self._misses_when_read[function] = info.misses
                contents.append(Named(function.__name__, _values_cached_by(function)))
        return contents


def _values_cached_by(function: Any) -> tuple[object, ...]:
    """The cache is written in C, so only the garbage collector can tell what it refers to."""
    parts = [part for part in gc.get_referents(function) if part is not vars(function)]
    entries = [part for part in parts if type(part) is dict][-1]
    if function.cache_info().maxsize is None:
        return tuple(entries.values())
    # A bounded cache keeps its values in a linked list, and so they are among the parts.
    not_values = {id(entries), *map(id, entries)}
    return tuple(
        part for part in parts if id(part) not in not_values and not isinstance(part, type)
    )
