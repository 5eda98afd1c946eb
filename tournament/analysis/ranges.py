"""A parameter's values: Python's own, or text such as `10..40:5`, `0.1..0.9` and `bold,timid`."""

import re
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import islice
from typing import NamedTuple

import numpy as np

from tournament.entrants.parameters import parse_value
from tournament.support.errors import UsageError

MAX_VALUES = 10**9
MAX_LISTED = 10**6

_NUMBER = r"\s*(-?\d{1,18}(?:\.\d{1,12})?|-?\.\d{1,12})\s*"


class Axis(NamedTuple):
    """One parameter's values. They are made on demand, so a wide range costs nothing."""

    name: str
    size: int
    value: Callable[[int], object]
    nearest: Callable[[object], int]  # Where to begin, given the parameter's default.


def split_ranges(texts: Sequence[str]) -> dict[str, str]:
    """From the command line's `NAME=VALUES`."""
    ranges: dict[str, str] = {}
    for text in texts:
        if (name := _parse(text).name) in ranges:
            raise UsageError(f"{name} is given two ranges.")
        ranges[name] = text.partition("=")[2]
    return ranges


def axes_of(ranges: Mapping[str, Iterable[object]]) -> list[Axis]:
    if not isinstance(ranges, Mapping) or not ranges:
        example = '{"limit": range(15, 31)}'
        raise UsageError(f"The ranges are a dict such as {example}, not {reprlib.repr(ranges)}.")
    return [_axis(str(name), values) for name, values in ranges.items()]


def _axis(name: str, values: Iterable[object]) -> Axis:
    if isinstance(values, str):
        return _parse(f"{name}={values}")
    if isinstance(values, range) and values:
        low, high = sorted((values[0], values[-1]))
        return _parse(f"{name}={low}..{high}:{abs(values.step)}")
    if not isinstance(values, Iterable):
        raise UsageError(f"{name} needs a list or a range of values, not {reprlib.repr(values)}.")
    given = [v.item() if isinstance(v, np.generic) else v for v in islice(values, MAX_LISTED + 1)]
    if not 0 < len(given) <= MAX_LISTED:
        raise UsageError(f"{name} needs from 1 to {MAX_LISTED:,} values.")
    for value in given:
        if not isinstance(value, int | float | str | None):
            kinds = "a number, a string, True, False or None"
            raise UsageError(f"A value of {name} is {kinds}, not {reprlib.repr(value)}.")
    return _listed(name, given)


def _listed(name: str, values: Iterable[object]) -> Axis:
    choices = list(dict.fromkeys(values))
    return Axis(
        name, len(choices), choices.__getitem__, lambda d: choices.index(d) if d in choices else 0
    )


def _parse(text: str) -> Axis:
    name, _, values = (part.strip() for part in text.partition("="))
    bounds = re.fullmatch(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?", values)
    listed = [part.strip() for part in values.split(",")]
    if not name.isidentifier() or not all(listed) or (".." in values and not bounds):
        raise UsageError(
            f"A range looks like limit=10..40, limit=10..40:5 or limit=1,2,5, not {text!r}."
        )
    if not bounds:
        return _listed(name, map(parse_value, listed))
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
