"""A strategy, as a plugin or a program offers it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol


class Array(Protocol):
    """A NumPy array, or anything that converts to one."""

    def __array__(self) -> Any: ...


@dataclass(frozen=True)
class Strategy:
    """A named way to play. `should_roll` is a function, a class with that method, or a policy."""

    name: str
    should_roll: Callable[..., object] | Array
    description: str = ""
