"""A few shared integers in which a child shows what it is doing, so that a hang or a crash
has an owner and a position. Crash tracebacks follow them in the same file."""

import mmap
from typing import IO, cast

from tournament.pig.game import Position

(
    TURN_TOTAL,
    SCORE,
    OPPONENT_SCORE,
    OWNER,  # Which of the process's entrants, 0 or 1, is running.
    STAGE,
    BEAT,  # Changes whenever work advances in a way that the position does not show.
    PROCESS,  # The id of the process at work, or 0 between jobs.
    DECISIONS,  # Roughly how many decisions entrant 0 has made; the next slot is entrant 1's.
) = range(8)

(
    LOADING,  # A one-off load.
    PREPARING,  # Loading again for a block of games, or making an instance for one game.
    DECIDING,
    CHECKING,  # Our own work, not the entrant's.
) = range(4)

SIZE = 128

Pulse = list[int]  # Really a memoryview of integers, which is indexed in the same way.


def attach(file: IO[bytes]) -> tuple[mmap.mmap, Pulse]:
    shared = mmap.mmap(file.fileno(), SIZE)
    return shared, cast(Pulse, memoryview(shared).cast("q"))


def position_in(pulse: Pulse) -> Position | None:
    """The position being decided, if one is."""
    if pulse[STAGE] != DECIDING:
        return None
    return Position(pulse[TURN_TOTAL], pulse[SCORE], pulse[OPPONENT_SCORE])
