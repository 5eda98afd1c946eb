"""Reads `limit=10..40`, `chance=0.1..0.9`, `limit=10..40:5` and `style=bold,timid`."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import NamedTuple

from tournament.entrants.parameters import parse_value
from tournament.support.errors import UsageError

MAX_VALUES = 10**9

_NUMBER = r"\s*(-?\d{1,18}(?:\.\d{1,12})?|-?\.\d{1,12})\s*"


class Axis(NamedTuple):
    """One parameter's values. They are made on demand, so a wide range costs nothing."""

    name: str
    size: int
    value: Callable[[int], object]
    nearest: Callable[[object], int]  # Where to begin, given the parameter's default.


def parse_ranges(texts: Sequence[str]) -> list[Axis]:
    axes = [_parse(text) for text in texts]
    for number, axis in enumerate(axes):
        if axis.name in [earlier.name for earlier in axes[:number]]:
            raise UsageError(f"{axis.name} is given two ranges.")
    return axes


def _parse(text: str) -> Axis:
    name, _, values = (part.strip() for part in text.partition("="))
    bounds = re.fullmatch(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?", values)
    listed = [part.strip() for part in values.split(",")]
    if not name.isidentifier() or not all(listed) or (".." in values and not bounds):
        raise UsageError(
            f"A range looks like limit=10..40, limit=10..40:5 or limit=1,2,5, not {text!r}."
        )
    if not bounds:
        choices = list(dict.fromkeys(map(parse_value, listed)))
        return Axis(
            name,
            len(choices),
            choices.__getitem__,
            lambda d: choices.index(d) if d in choices else 0,
        )
    low, high = Decimal(bounds[1]), Decimal(bounds[2])
    # Without a step, it is 1 in the last digit that was written.
    decimals = max(len(number.partition(".")[2]) for number in bounds.groups(""))
    step = Decimal(bounds[3]) if bounds[3] else Decimal(10) ** -decimals
    if high < low or step <= 0:
        raise UsageError(f"The range {text!r} is empty: it must run upwards, in steps above 0.")
    size = int((high - low) / step) + 1
    if size > MAX_VALUES:
        raise UsageError(f"The range {text!r} has more than {MAX_VALUES:,} values.")

    def value(index: int) -> object:
        return (float if decimals else int)(low + index * step)

    def nearest(default: object) -> int:
        if isinstance(default, int | float) and low <= default <= high:
            return min(size - 1, round((Decimal(default) - low) / step))
        return size // 2

    return Axis(name, size, value, nearest)
