"""What passes between an entrant's process and ours. It is all plain data.

A message is a kind, a length, and that many bytes. A request is a JSON object whose "do" says what
is wanted, and a reply is one whose only key says what it is. Questions are 32-bit integers: the
counts of rows and news, the rows of pig/questions.py, their news, and perhaps a script.
Answers are 64-bit floats. Java has no JSON reader, so java/player.py writes its requests otherwise.
"""

import mmap
import struct
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import IO, cast

JSON, QUESTIONS, ANSWERS = b"j", b"q", b"a"
MAX_REQUEST, MAX_REPLY = 2**28, 2**23

_HEADER = struct.Struct("=cI")

# The pulse: a few shared integers in which the process shows what it is doing, so that a hang or
# a crash can be placed. Crash tracebacks follow it in the same file.
PROCESS, STAGE, BEAT, ROW, TURN_TOTAL, SCORE, OPPONENT_SCORE = range(7)  # The last 3 in a script.
# Microseconds of sleep that it has asked for; set to ask where it is; whether it has printed.
SLEPT, WHERE, PRINTED = range(7, 10)
IDLE, LOADING, MAKING, DECIDING, WATCHING = range(5)  # MAKING is of an instance, for a new game.
PULSE_BYTES, PULSE_PREFIX = 80, "tournament-pulse-"

Pulse = list[int]  # Really a memoryview, which is indexed in the same way.
Plain = bool | int | float | str | None


@dataclass
class Fault(Exception):
    """Why an entrant cannot play."""

    reason: str
    line: int | None = None
    functions: dict[str, tuple[str, ...]] | None = None  # Set if it holds no strategy.

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), tuple(vars(self)[name] for name in self.__dataclass_fields__)


@dataclass
class Offer:
    """One strategy, as its source describes it."""

    description: str
    arguments: tuple[str, ...]
    parameters: dict[str, Plain]  # With their defaults.
    required: dict[str, Fault] = field(default_factory=dict)  # What to say if one is not set.
    imported_from: str | None = None  # The file that really defines it, if it is used unchanged.
    bases: list[str] = field(default_factory=list)  # The other files that its class is built on.


@dataclass
class Offers:
    sound: dict[str, Offer]
    broken: dict[str, Fault]
    helpers: list[str]  # The files in its folder that it has imported or read.


@dataclass
class Proof:
    """What can be told from a strategy's code, without asking it anything."""

    is_pure: bool  # Its answers depend on its arguments alone.
    is_forgetful: bool  # Nothing that it changes outlives a game, and games cannot meet.
    may_remember: bool  # It does change things that outlive a game, or may do so unseen.
    is_bulky: bool  # Its instance is too large to have one for each of many games at once.


@dataclass
class Report:
    """What has been seen of an entrant."""

    doubt: str  # Why a table of its answers cannot be trusted, if anything has shown that.
    outlives_a_game: bool  # It has changed something besides its instance.
    filled: int  # How often a memo was seen to have grown.
    luck_lasts: bool  # What it draws, as it loads or soon after, may stay with it for the load.
    clock_in_loading: bool
    only_none: Fault | None
    warnings: dict[str, str]  # By kind.
    helpers: list[str]
    has_written: bool
    discarded: list[str]  # Those that it has written in its private copy.


def attach(file: IO[bytes]) -> Pulse:
    return cast(Pulse, memoryview(mmap.mmap(file.fileno(), PULSE_BYTES)).cast("q"))


def send(pipe: IO[bytes], kind: bytes, body: bytes) -> None:
    pipe.write(_HEADER.pack(kind, len(body)) + body)
    pipe.flush()


def receive(pipe: IO[bytes], most: int = MAX_REQUEST) -> tuple[bytes, bytes]:
    """Raises EOFError if the other side has gone, and ValueError if this is no message."""
    if len(header := pipe.read(_HEADER.size)) == _HEADER.size:
        kind, size = _HEADER.unpack(header)
        if kind not in (JSON, QUESTIONS, ANSWERS) or size > most:
            raise ValueError
        if len(body := pipe.read(size)) == size:
            return kind, body
    raise EOFError


def moment(position: object | None) -> str:
    """What the entrant was doing, as the end of a sentence."""
    return f" at {position}" if position else " while loading"


def line_in(own: str, frames: Iterable[tuple[str, int | None]]) -> int | None:
    """The line of the innermost frame that is in the file `own`."""
    # Crash tracebacks escape what is not ASCII, so compare in that form.
    escaped = own.encode("ascii", "backslashreplace").decode()
    return next((line for path, line in frames if path in (own, escaped)), None)
