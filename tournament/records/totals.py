"""The running totals of a run. Saved now and then, they are what `--resume` goes on from."""

from dataclasses import dataclass, field

import numpy as np

from tournament.engine.mistakes import Mistake
from tournament.engine.ndarrays import Integers, Records
from tournament.messages.faults import Fault
from tournament.messages.message import Message, first_of_each_kind


@dataclass
class Totals:
    """All that has come of the games so far. Players go by their numbers in the schedule."""

    sums: Records  # A row for each pairing or group. runs/sums.py says what a row holds.
    faults: dict[int, Fault] = field(default_factory=dict)
    warnings: dict[int, list[Message]] = field(default_factory=dict)
    mistakes: dict[int, list[Mistake]] = field(default_factory=dict)  # Against optimal play.
    # Those that opened a file in play which they did not when they were examined.
    opened_more: set[int] = field(default_factory=set)

    def add(self, rows: Integers, more: "Totals") -> None:
        """Add the totals of some later games, whose sums belong in these `rows`."""
        add_sums(self.sums, rows, more.sums)
        self.mistakes.update(more.mistakes)
        self.opened_more |= more.opened_more
        for player, warnings in more.warnings.items():
            self.warn(player, warnings)

    def warn(self, player: int, warnings: list[Message]) -> None:
        if warnings:
            self.warnings[player] = first_of_each_kind([*self.warnings.get(player, []), *warnings])

    def grow_to(self, rows: int) -> None:
        """Add empty rows, until there are that many."""
        empty = np.zeros(rows - len(self.sums), self.sums.dtype)
        self.sums = np.append(self.sums, empty)


def add_sums(sums: Records, rows: Integers | int, more: Records | np.void) -> None:
    """Add `more` to those rows of `sums`, field by field. A row may be named more than once."""
    for name in sums.dtype.names or ():
        np.add.at(sums[name], rows, more[name])
