"""One experiment with dice, as it is printed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from math import prod
from typing import Any

from tournament.reports.output import Block, Table
from tournament.support.text import counted, listed, percent

MAX_ROWS = 100
GROUPED_ROWS = 40
BAR_WIDTH = 28


@dataclass(frozen=True)
class Experiment:
    sides: Sequence[int]
    counts: Mapping[int, int]  # By total: how often it came up ...
    ways: Mapping[int, int]  # ... and how many throws give it.
    known_fair: bool

    @property
    def dice(self) -> str:
        runs = [(sides, len(list(alike))) for sides, alike in groupby(self.sides)]
        return "+".join(f"{count if count > 1 else ''}d{sides}" for sides, count in runs)

    @cached_property
    def rolls(self) -> int:
        return sum(self.counts.values())

    @cached_property
    def throws(self) -> int:
        return prod(self.sides)

    def groups(self) -> list[tuple[str, int, float]]:
        """(Label, count, exact chance) for each total, or for ranges if there are many."""
        totals = list(self.counts)
        width = 1 if len(totals) <= MAX_ROWS else -(-len(totals) // GROUPED_ROWS)
        parts = [totals[start : start + width] for start in range(0, len(totals), width)]
        return [
            (
                f"{part[0]}-{part[-1]}" if len(part) > 1 else str(part[0]),
                sum(self.counts[total] for total in part),
                sum(self.ways[total] for total in part) / self.throws,
            )
            for part in parts
        ]

    def blocks(self) -> list[Block]:
        groups, rolls = self.groups(), self.rolls or 1
        tallest = max(count for _, count, _ in groups) or 1
        rows = [
            [
                label,
                f"{count:,}",
                percent(count / rolls),
                percent(exact),
                "#" * round(BAR_WIDTH * count / tallest),
            ]
            for label, count, exact in groups
        ]
        blocks: list[Block] = [
            f"{self.dice}, {counted(self.rolls, 'roll')}",
            Table(
                ["Total", "Count", "Percent", "Exact" if self.known_fair else "If fair", ""],
                rows,
                left=(4,),
            ),
        ]
        if self.rolls:
            blocks.append(_summit("Most popular", self.counts, self.rolls))
        return [
            *blocks,
            _summit(
                "Truly most likely" if self.known_fair else "If fair, most likely",
                self.ways,
                self.throws,
            ),
        ]

    def data(self) -> dict[str, Any]:
        return {
            "dice": self.dice,
            "rolls": self.rolls,
            "most_popular": _highest(self.counts),
            "most_likely": _highest(self.ways),
            "totals": [
                {"total": total, "count": count, "exact": self.ways[total] / self.throws}
                for total, count in self.counts.items()
            ],
        }


def _highest(weights: Mapping[int, int]) -> list[int]:
    most = max(weights.values())
    return [total for total, weight in weights.items() if weight == most]


def _summit(title: str, weights: Mapping[int, int], whole: int) -> str:
    totals = _highest(weights)
    share = percent(weights[totals[0]] / whole)
    if len(totals) == 1:
        return f"{title} total: {totals[0]} ({share})"
    if len(totals) <= 8:
        named = listed(totals)
    elif totals[-1] - totals[0] == len(totals) - 1:
        named = f"{totals[0]} to {totals[-1]}"
    else:
        named = listed([*totals[:7], counted(len(totals) - 7, "other")])
    return f"{title} totals: {named} (tied at {share} each)"
