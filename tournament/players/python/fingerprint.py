"""A number that changes when anything an entrant can remember changes."""

import gc
import itertools
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from types import (
    BuiltinMethodType,
    CodeType,
    FrameType,
    FunctionType,
    GeneratorType,
    MethodType,
    ModuleType,
)
from typing import Any

from tournament.players.python.room import is_library

MAX_OBJECTS = 3_000_000

_ATOMS = frozenset([int, float, bool, str, bytes, complex, type(None)])
_CACHED_FUNCTION = type(lru_cache(len))


def fingerprint(roots: Iterable[object], beat: Callable[[], None]) -> int:
    """Hash all the plain values reachable from `roots`, without entering libraries."""
    atoms: list[object] = []
    seen: dict[int, object] = {}  # Holding each object keeps its id from being reused.
    pending = list(roots)
    while pending and len(seen) < MAX_OBJECTS:
        value = pending.pop()
        if type(value) in _ATOMS:
            atoms.append(value)
        elif id(value) not in seen:
            seen[id(value)] = value
            parts = _parts_of(value)
            atoms.append(len(parts))
            pending += parts
            if len(seen) % 1024 == 0:
                beat()
    return hash(tuple(atoms))


def _parts_of(value: Any) -> list[object]:
    kind = type(value)
    if kind in (list, tuple, set, frozenset):
        return list(value)
    if kind is dict:
        return [] if is_library(value) else [*value, *value.values()]
    if kind is FunctionType:
        defaults = [value.__defaults__, value.__kwdefaults__]
        return [
            value.__code__.co_firstlineno,
            *defaults,
            value.__closure__,
            vars(value),
            value.__globals__,
        ]
    if kind is _CACHED_FUNCTION:
        # A cached value may itself be changed. But once a cache drops some, what it holds varies.
        info = value.cache_info()
        return (
            [value.__wrapped__]
            if info.misses > info.currsize
            else sorted(gc.get_referents(value), key=id)
        )
    if kind in (MethodType, BuiltinMethodType):
        return [value.__self__, getattr(value, "__func__", None)]
    if kind is GeneratorType:
        return [value.gi_frame and value.gi_frame.f_lasti, *gc.get_referents(value)]
    if kind is itertools.count:
        return [repr(value)]
    if kind in (CodeType, FrameType):
        return []
    if isinstance(value, ModuleType):
        return [vars(value)]
    if isinstance(value, type):
        module = sys.modules.get(value.__module__)
        if module and is_library(vars(module)) and getattr(module, value.__name__, None) is value:
            return []
        # Pickling, below, leaves __slotnames__ on a class.
        return [part for name, part in vars(value).items() if name != "__slotnames__"] + [
            value.__bases__
        ]
    try:  # Objects written in C, such as generators of numbers, reveal their state only this way.
        reduced = value.__reduce_ex__(4)
        return [*reduced[:3], *(list(each) for each in reduced[3:] if isinstance(each, Iterator))]
    except Exception:
        return gc.get_referents(value)
