"""Running totals for each pairing. Saved now and then, they are what `--resume` goes on from."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from tournament.engine.margins import margin_of_live_play, margin_of_rate
from tournament.engine.mistakes import Mistake
from tournament.engine.ndarrays import Floats, Integers, Records
from tournament.messages.message import Message

# All are for the pairing's side 0. Where there are two, it moves first and then second.
SUMS = np.dtype(
    [
        ("blocks", np.int64),
        ("games", np.int64),  # From each seat.
        ("wins", np.int64, 2),
        ("draws", np.int64, 2),
        ("scores", np.float64, 2),  # The sum of its games' scores if live, or else its exact rates.
        ("squares", np.float64),  # These two are as margin_of_live_play takes them.
        ("load_squares", np.float64),
        ("counted", np.int32),  # Blocks that were scored by who won, for want of solved shadows.
        ("finished", np.int32),
    ]
)


@dataclass
class Totals:
    sums: Records  # A SUMS record for each pairing, or one of `sums_at` for each sitting.
    faults: dict[int, tuple[int | None, Message]] = field(
        default_factory=dict
    )  # Player: line, reason.
    warnings: dict[int, list[Message]] = field(default_factory=dict)
    mistakes: dict[int, list[Mistake]] = field(default_factory=dict)  # Of live players.

    @classmethod
    def empty(cls, pairings: int) -> Self:
        return cls(np.zeros(pairings, SUMS))


def add(sums: Records, where: Integers | int, more: Records) -> None:
    for name in sums.dtype.names or ():
        np.add.at(sums[name], where, more[name])


def live_margins(sums: Records, dependence: Integers | int) -> Floats:
    total, pairs = sums["scores"].mean(axis=-1), sums["games"]
    margins = margin_of_live_play(
        total, sums["squares"], sums["load_squares"], pairs, sums["blocks"], dependence
    )
    return np.maximum(
        margins, margin_of_rate(2 * total.clip(0, pairs), 2 * pairs) * (sums["counted"] > 0)
    )
