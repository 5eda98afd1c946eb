"""One experiment with dice: how often each total came up, beside how often it should."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby
from typing import NamedTuple

from tournament.reports.output import Block, Table
from tournament.support.text import counted, listed, percent

MAX_ROWS = 100  # More totals than this are shown in groups...
GROUPED_ROWS = 40  # ...of which there are about this many.
BAR_WIDTH = 28
MAX_TIES_NAMED = 8


class Group(NamedTuple):
    """One total, or a range of neighbouring ones."""

    label: str
    times_rolled: int
    exact_chance: float


@dataclass(frozen=True)
class Experiment:
    """A set of dice, and the totals that it has rolled."""

    sides: Sequence[int]  # Of each die.
    counts: Mapping[int, int]  # How often each possible total came up.
    known_fair: bool

    @cached_property
    def dice(self) -> str:
        """The dice are written as they are typed, such as 2d6+d8."""
        terms = []
        for sides, alike in groupby(self.sides):
            count = len(list(alike))
            terms.append(f"{count}d{sides}" if count > 1 else f"d{sides}")
        return "+".join(terms)

    @cached_property
    def rolls(self) -> int:
        return sum(self.counts.values())

    @cached_property
    def throws(self) -> int:
        """The dice can land in this many ways."""
        return math.prod(self.sides)

    @cached_property
    def ways(self) -> dict[int, int]:
        """For each total, this many of the throws give it."""
        ways = [1]  # From the lowest total up.
        for sides in self.sides:
            ways = _with_another_die(ways, sides)
        lowest_total = len(self.sides)
        return dict(enumerate(ways, lowest_total))

    def groups(self) -> list[Group]:
        """Return a group for each total, or for ranges of them if there are many."""
        totals = list(self.counts)
        width = 1 if len(totals) <= MAX_ROWS else math.ceil(len(totals) / GROUPED_ROWS)
        starts = range(0, len(totals), width)
        return [self._group(totals[start : start + width]) for start in starts]

    def _group(self, totals: Sequence[int]) -> Group:
        return Group(
            label=f"{totals[0]}-{totals[-1]}" if len(totals) > 1 else str(totals[0]),
            times_rolled=sum(self.counts[total] for total in totals),
            exact_chance=sum(self.ways[total] for total in totals) / self.throws,
        )

    def blocks(self) -> list[Block]:
        """Return the experiment as it is printed for people."""
        blocks: list[Block] = [f"{self.dice}, {counted(self.rolls, 'roll')}", self._histogram()]
        if self.rolls:
            blocks.append(_describe_peak("Most popular", self.counts, self.rolls))
        title = "Truly most likely" if self.known_fair else "If fair, most likely"
        blocks.append(_describe_peak(title, self.ways, self.throws))
        return blocks

    def _histogram(self) -> Table:
        groups = self.groups()
        # Before the first roll, there would be nothing to divide by.
        rolls = max(1, self.rolls)
        tallest = max(1, *(group.times_rolled for group in groups))
        rows = [
            [
                group.label,
                f"{group.times_rolled:,}",
                percent(group.times_rolled / rolls),
                percent(group.exact_chance),
                "#" * round(BAR_WIDTH * group.times_rolled / tallest),
            ]
            for group in groups
        ]
        exact = "Exact" if self.known_fair else "If fair"
        return Table(["Total", "Count", "Percent", exact, ""], rows, left=(4,))

    def records(self) -> list[dict[str, float]]:
        """Return a row for each total, for a spreadsheet."""
        return [
            {"total": total, "count": count, "exact": self.ways[total] / self.throws}
            for total, count in self.counts.items()
        ]

    def data(self) -> dict[str, object]:
        """Return the experiment as it is written in JSON."""
        return {
            "dice": self.dice,
            "rolls": self.rolls,
            "most_popular": _peak(self.counts),
            "most_likely": _peak(self.ways),
            "totals": self.records(),
        }


def _with_another_die(ways: list[int], sides: int) -> list[int]:
    """Count the ways to roll each total once a die is added.

    A new total comes from any of `sides` neighbouring old ones. Their sum is the difference of two
    running sums, which keeps a die of thousands of sides quick.
    """
    padding = [0] * (sides - 1)
    running = list(accumulate(padding + ways + padding, initial=0))
    return [running[start + sides] - running[start] for start in range(len(running) - sides)]


def _peak(weights: Mapping[int, int]) -> list[int]:
    """Return the totals that have the greatest weight."""
    greatest = max(weights.values())
    return [total for total, weight in weights.items() if weight == greatest]


def _describe_peak(title: str, weights: Mapping[int, int], whole: int) -> str:
    totals = _peak(weights)
    share = percent(weights[totals[0]] / whole)
    if len(totals) == 1:
        return f"{title} total: {totals[0]} ({share})"
    return f"{title} totals: {_name_briefly(totals)} (tied at {share} each)"


def _name_briefly(totals: list[int]) -> str:
    if len(totals) <= MAX_TIES_NAMED:
        return listed(totals)
    has_no_gaps = totals[-1] - totals[0] == len(totals) - 1
    if has_no_gaps:
        return f"{totals[0]} to {totals[-1]}"
    named = totals[: MAX_TIES_NAMED - 1]
    return listed([*named, counted(len(totals) - len(named), "other")])
