"""What is added up for each pairing, and for each group of three or more players."""

from functools import cache

import numpy as np

from tournament.engine.margins import margin_of_live_play, margin_of_rate
from tournament.engine.ndarrays import Floats, Integers, Records

# All are for the pairing's side 0. Where there are two, it moves first and then second.
PAIRING_SUMS = np.dtype(
    [
        ("blocks", np.int64),
        ("games", np.int64),  # From each seat.
        ("wins", np.int64, 2),
        ("stopped", np.int64, 2),  # Games that reached the turn limit.
        ("tied", np.int64, 2),
        ("scores", np.float64, 2),  # The sum of its games' scores if live, or else its exact rates.
        ("squares", np.float64),  # These two are as margin_of_live_play takes them.
        ("load_squares", np.float64),
        ("counted", np.int32),  # Blocks that were scored by who won, for want of solved shadows.
        ("finished", np.int32),  # 1 once it has been played enough.
    ]
)


@cache
def group_sums(seats: int) -> np.dtype[np.void]:
    """Describe the sums of a group at a table with so many seats."""
    return np.dtype(
        [
            ("blocks", np.int64),
            ("games", np.int64),
            ("stopped", np.int64),
            # At [side, seat]. A game is worth `seats` shares, which a tie or a stop divides.
            ("shares", np.float64, (seats, seats)),
            ("exact", np.float64, (seats, seats)),
            ("load_squares", np.float64, seats),  # As margin_of_live_play takes them.
        ]
    )


def live_margins(sums: Records | np.void, dependence: Integers | int) -> Floats:
    """Work out the margins of live pairings from their sums."""
    total = sums["scores"].mean(axis=-1)
    pairs = sums["games"]
    margins = margin_of_live_play(
        total, sums["squares"], sums["load_squares"], pairs, sums["blocks"], dependence
    )
    of_counting = margin_of_rate(2 * total.clip(0, pairs), 2 * pairs)
    return np.where(sums["counted"] > 0, np.maximum(margins, of_counting), margins)
