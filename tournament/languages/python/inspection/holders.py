"""The things in which a strategy could keep a memory: lists, dicts, variables and the like."""

import copy
from collections.abc import Callable, Sized
from types import CellType, MappingProxyType
from typing import NamedTuple

# What it costs to compare a holder with its copy, if one item of a list costs 1.
_COST_OF_A_HOLDER = 10
_COST_OF_AN_ENTRY = 8  # In a dict, a set, or anything else but a list.
_COST_OF_PICKLING = 20_000
_ARRAY_BYTES_PER_UNIT = 32


class Named(NamedTuple):
    """A value, and the name by which the strategy's code gets to it."""

    name: str
    value: object


class Holder(NamedTuple):
    """Something that can be changed, and the name by which it was reached."""

    name: str
    value: object
    # Gives its state, if it cannot be compared with a copy of itself: an array's bytes, say.
    read: Callable[[], object] | None = None
    is_namespace: bool = False  # Its keys are the names of variables or attributes.

    def snapshot(self) -> object:
        """Its state now. The copy is shallow, since what it holds has holders of its own."""
        if self.read:
            return self.read()
        value = self.value
        if type(value) is CellType:
            return _copy_of_cell(value)
        if type(value) is dict or type(value) is list or type(value) is MappingProxyType:
            return value.copy()
        return copy.copy(value)

    def cost_of_comparing(self, snapshot: object) -> int:
        if self.read and type(snapshot) is bytes:
            if hasattr(self.value, "tobytes"):
                return len(snapshot) // _ARRAY_BYTES_PER_UNIT
            return _COST_OF_PICKLING + len(snapshot)
        if self.read or not isinstance(snapshot, Sized):
            return _COST_OF_A_HOLDER
        if type(snapshot) is list:
            return _COST_OF_A_HOLDER + len(snapshot)
        return _COST_OF_A_HOLDER + len(snapshot) * _COST_OF_AN_ENTRY


def _copy_of_cell(cell: CellType) -> CellType:
    """A cell is where a closure keeps one of its variables."""
    try:
        return CellType(cell.cell_contents)
    except ValueError:  # The variable has no value yet.
        return CellType()
