"""A few integers, shared through a file, in which a process shows what it is doing.

The process writes them as it works, and we read them from outside. That is how a hang is noticed,
and how a crash is placed at a position, without a message for each decision.
"""

import mmap
from typing import IO, cast

# What each integer means.
PROCESS_ID = 0
STAGE = 1  # One of the stages below.
BEAT = 2  # It counts up during long work that answers no row.
ROW = 3  # The row of the batch that is being answered.
TURN_TOTAL = 4  # These three are the position, while the process follows a script.
SCORE = 5
OPPONENT_SCORE = 6
SLEPT = 7  # The microseconds of sleep that the entrant has asked for.
WHERE = 8  # We set this to ask the process to write its stack in the crash log.
PRINTED = 9  # It is 1 once the entrant has printed anything.

# A change in one of these shows that it is not stuck. Sleeping and printing do not.
SIGNS_OF_PROGRESS = (PROCESS_ID, STAGE, BEAT, ROW, TURN_TOTAL, SCORE, OPPONENT_SCORE)

ACTIVITY_BYTES = 10 * 8  # The crash log follows them in the same file.

# The stages.
IDLE = 0
LOADING = 1
MAKING = 2  # An instance, for a new game.
DECIDING = 3
WATCHING = 4  # Our own code is looking at the entrant, which is not charged for that.

Activity = list[int]  # It is really a memoryview, which is indexed in the same way.


def attach(file: IO[bytes]) -> Activity:
    """Map the start of the file into memory."""
    return cast(Activity, memoryview(mmap.mmap(file.fileno(), ACTIVITY_BYTES)).cast("q"))
