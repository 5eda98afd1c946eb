"""The values that `tune` tries for a parameter.

They are given as Python's own values, or as text such as `10..40:5`, `0.1..0.9` and `bold,timid`.
"""

import re
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

import numpy as np

from tournament.entrants.parameters import parse_value
from tournament.support.errors import UsageError

MAX_VALUES = 10**9
MAX_LISTED = 10**6

_NUMBER = r"\s*(-?\d{1,18}(?:\.\d{1,12})?|-?\.\d{1,12})\s*"
_LOW_HIGH_AND_STEP = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?")
_MISTYPED_RANGE = re.compile(rf"{_NUMBER}(?:-|:|to|\N{{HORIZONTAL ELLIPSIS}}){_NUMBER}")


@dataclass(frozen=True)
class Listed:
    """A parameter's values, given one by one."""

    name: str
    values: Sequence[object]

    @property
    def size(self) -> int:
        return len(self.values)

    def value(self, index: int) -> object:
        return self.values[index]

    def start(self, default: object) -> int:
        """Return the index at which to begin a search: the default's, or else the first."""
        return self.values.index(default) if default in self.values else 0


@dataclass(frozen=True)
class Stepped:
    """A parameter's values, in even steps. Each is made on demand, so a wide range is cheap."""

    name: str
    low: Decimal
    high: Decimal
    step: Decimal
    is_whole: bool

    @property
    def size(self) -> int:
        return int((self.high - self.low) / self.step) + 1

    def value(self, index: int) -> object:
        number = self.low + index * self.step
        return int(number) if self.is_whole else float(number)

    def start(self, default: object) -> int:
        """Return the index at which to begin a search: nearest the default, or else the middle."""
        if isinstance(default, int | float) and self.low <= default <= self.high:
            return min(self.size - 1, round((Decimal(default) - self.low) / self.step))
        return self.size // 2


Axis = Listed | Stepped


def axes_from_text(texts: Sequence[str]) -> list[Axis]:
    """Read the command line's ranges, each of which is `NAME=VALUES`."""
    axes: dict[str, Axis] = {}
    for text in texts:
        axis = _parse(text)
        if axis.name in axes:
            raise UsageError(f"{axis.name} is given two ranges.")
        axes[axis.name] = axis
    return list(axes.values())


def axes_of(ranges: Mapping[str, Iterable[object]]) -> list[Axis]:
    """Read the ranges that the Python function is given."""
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
    given = list(islice(values, MAX_LISTED + 1))  # A generator may never end.
    if not 0 < len(given) <= MAX_LISTED:
        raise UsageError(f"{name} needs from 1 to {MAX_LISTED:,} values.")
    return _without_repeats(name, [_plain_value(name, value) for value in given])


def _plain_value(name: str, value: object) -> object:
    if isinstance(value, np.generic):
        value = value.item()
    if not isinstance(value, int | float | str | None):
        kinds = "a number, a string, True, False or None"
        raise UsageError(f"A value of {name} is {kinds}, not {reprlib.repr(value)}.")
    return value


def _without_repeats(name: str, values: Iterable[object]) -> Listed:
    return Listed(name, list(dict.fromkeys(values)))


def _parse(text: str) -> Axis:
    name, _, values = text.partition("=")
    name = name.strip()
    if not name.isidentifier():
        raise _malformed(text)
    if ".." in values:
        return _parse_stepped(name, values, text)
    if mistyped := _MISTYPED_RANGE.fullmatch(values):
        meant = f"{name}={mistyped[1]}..{mistyped[2]}"
        raise UsageError(f"A range has two dots: write {meant}, not {text!r}.")
    items = [item.strip() for item in values.split(",")]
    if "" in items:
        raise _malformed(text)
    return _without_repeats(name, [parse_value(item) for item in items])


def _parse_stepped(name: str, values: str, text: str) -> Stepped:
    match = _LOW_HIGH_AND_STEP.fullmatch(values)
    if not match:
        raise _malformed(text)
    low, high, step = match.groups(default="")
    decimals = max(len(number.partition(".")[2]) for number in (low, high, step))
    one_in_the_last_digit = Decimal(10) ** -decimals
    axis = Stepped(
        name,
        low=Decimal(low),
        high=Decimal(high),
        step=Decimal(step) if step else one_in_the_last_digit,
        is_whole=decimals == 0,
    )
    if axis.high < axis.low or axis.step <= 0:
        raise UsageError(f"The range {text!r} is empty: it must run upwards, in steps above 0.")
    if axis.size > MAX_VALUES:
        raise UsageError(f"The range {text!r} has more than {MAX_VALUES:,} values.")
    return axis


def _malformed(text: str) -> UsageError:
    return UsageError(
        "A range looks like limit=10..40, limit=10..40:5 or limit=1,2,5, with no spaces, "
        f"not {text!r}."
    )
