"""The running totals of a run. Saved now and then, they are what `--resume` continues from."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from tournament.engine.compiling import Integers
from tournament.players.messages import LiveReport
from tournament.runs.tasks import LiveTask, TableResults, TableTask

# Pairs are (moving first, moving second), for whichever player the schedule puts first.
COUNTS = np.dtype(
    [
        ("games", np.int64),  # From each seat.
        ("wins", np.int64, 2),
        ("draws", np.int64, 2),
        ("exact", np.float64, 2),
        ("blocks", np.int64),  # Of live games; with `squares`, this tells how much blocks vary.
        ("squares", np.float64),
    ]
)


@dataclass
class Tally:
    counts: Integers  # One COUNTS record per pairing.
    tasks_done: int = 0
    faults: dict[int, tuple[int | None, str]] = field(default_factory=dict)  # Player: line, reason.
    warnings: dict[int, list[str]] = field(default_factory=dict)

    @classmethod
    def empty(cls, pairings: int) -> Self:
        counts = np.zeros(pairings, COUNTS)
        counts["exact"] = np.nan
        return cls(counts)

    def add_tables(self, task: TableTask, results: TableResults) -> None:
        for name in ("games", "wins", "draws"):
            np.add.at(self.counts[name], task.pairings, getattr(results, name))
        solved = task.blocks[:, 2] == 0
        self.counts["exact"][task.pairings[solved]] = results.exact[solved]

    def add_live(self, task: LiveTask, report: LiveReport) -> None:
        counts = self.counts[task.pairing]
        for block in report.blocks:
            counts["games"] += block.games
            counts["wins"] += block.wins
            counts["draws"] += block.draws
            counts["blocks"] += 1
            counts["squares"] += (sum(block.wins) + sum(block.draws) / 2) ** 2 / (2 * block.games)
        for side, warning in report.warnings:
            player = task.players[side]
            self.warnings[player] = first_of_each_kind([*self.warnings.get(player, []), warning])


def first_of_each_kind(warnings: list[str]) -> list[str]:
    """Warnings that differ only in the position that they name say the same thing."""
    kinds: dict[str, str] = {}
    for warning in warnings:
        kinds.setdefault(warning.partition(" at turn_total=")[0], warning)
    return list(kinds.values())
