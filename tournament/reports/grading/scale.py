"""Turns "Vs optimal" into points."""

import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from itertools import pairwise
from typing import NamedTuple

from tournament.support.errors import UsageError, unless_served

EXAMPLE = "30:5,46:8,49:10"

_NUMBER = r"\s*([0-9]{1,9}(?:\.[0-9]{0,20})?|\.[0-9]{1,20})\s*"
_PERCENT = rf"{_NUMBER}(?:%\s*)?"
_HUNDREDTH = Decimal("0.01")
_RATE_DECIMALS = 12  # Beyond these, an exact rate has only rounding errors.


class Pair(NamedTuple):
    percent: Decimal
    points: Decimal

    def __str__(self) -> str:
        return f"{self.percent}:{self.points}"


@dataclass(frozen=True)
class Scale:
    """Straight lines between some pairs, which are level beyond the first and the last."""

    pairs: tuple[Pair, ...]
    late_penalty: Decimal  # In per cent.

    @classmethod
    def parse(cls, pairs: str, late_penalty: str | None = None) -> "Scale":
        """Read --scale and --late-penalty, or raise a UsageError that says what is wrong."""
        return cls(_pairs_in(pairs), _penalty_in("0" if late_penalty is None else late_penalty))

    def points_for(self, vs_optimal: float, *, late: bool) -> Decimal:
        points = self._points_at(100 * round(Decimal(vs_optimal), _RATE_DECIMALS))
        if late:
            points *= 1 - self.late_penalty / 100
        return points.quantize(_HUNDREDTH, ROUND_HALF_UP)

    def _points_at(self, percent: Decimal) -> Decimal:
        if percent <= self.pairs[0].percent:
            return self.pairs[0].points
        for low, high in pairwise(self.pairs):
            if percent <= high.percent:
                gain = (high.points - low.points) * (percent - low.percent)
                return low.points + gain / (high.percent - low.percent)
        return self.pairs[-1].points


def _pairs_in(text: str) -> tuple[Pair, ...]:
    scale = _name_of_scale()
    pairs = tuple(_pair_in(item) for item in text.split(","))
    for low, high in pairwise(pairs):
        if high.percent <= low.percent:
            raise UsageError(f"{scale}: the percentages must rise, but {high} follows {low}.")
        if high.points < low.points:
            raise UsageError(f"{scale} falls from {low} to {high}, so better play would get less.")
    highest = pairs[-1]
    if highest.percent > 100:
        raise UsageError(f"{scale}: {highest} is past 100%. The percentage comes before the colon.")
    if 0 < highest.percent <= 1:  # Everyone would get full marks.
        raise UsageError(f"{scale} is in per cent, so write 46 and not 0.46, as in {EXAMPLE}.")
    return pairs


def _pair_in(text: str) -> Pair:
    pair = re.fullmatch(f"{_PERCENT}:{_NUMBER}", text)
    if not pair:
        raise UsageError(
            f"{_name_of_scale()} must be pairs of PERCENT:POINTS, as in {EXAMPLE}, "
            f"but it has {text!r}. No number is negative, and decimals follow a dot."
        )
    return Pair(Decimal(pair[1]), Decimal(pair[2]))


def _name_of_scale() -> str:
    return unless_served("--scale", instead="The scale")


def _penalty_in(text: str) -> Decimal:
    percent = re.fullmatch(_PERCENT, text)
    if not percent or Decimal(percent[1]) > 100:
        raise UsageError(f"--late-penalty must be a percentage from 0 to 100, not {text!r}.")
    return Decimal(percent[1])
