"""What passes between a child process and its supervisor."""

import pickle
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from io import RawIOBase
from typing import Any, NamedTuple

from tournament.pig.decisions import Decisions
from tournament.pig.game import Position
from tournament.pig.rules import Rules
from tournament.pig.strategy import Entry
from tournament.players import pulse as slots
from tournament.plugins.sources import Source

REHEARSED_DECISIONS = 1_500  # What a live strategy is asked before it is admitted.


@dataclass(frozen=True)
class Recipe:
    """How to make one strategy afresh."""

    source: Source
    name: str  # As the source offers it.
    family_name: str | None = None  # What to ask `tournament_strategy_named` for, if anything.
    settings: Mapping[str, object] = field(default_factory=dict)
    entry: Entry | None = None


class Offer(NamedTuple):
    description: str
    arguments: tuple[str, ...]
    parameters: Mapping[str, object]  # With their defaults.


class Survey(NamedTuple):
    """What a source offers, and which other files it read."""

    offers: "Mapping[str, Offer | Fault]"  # By name. One broken offer leaves the others standing.
    helpers: list[str]


class Examination(NamedTuple):
    """What a child found out about one strategy."""

    decisions: Decisions | None  # None if it must be played live.
    key: str  # Stands for how it behaves. Seeds are derived from it.
    warnings: list[str]
    helpers: list[str]


class NeedsLivePlay(NamedTuple):
    why: str


class LiveGames(NamedTuple):
    """One block of live games from the first side's view. Pairs are (moving first, second)."""

    games: int  # From each seat.
    wins: tuple[int, int]
    draws: tuple[int, int]


class LiveReport(NamedTuple):
    blocks: list[LiveGames]
    warnings: list[tuple[int, str]]  # Each with the side that it concerns.


class Trace(NamedTuple):
    """What a strategy did in one block of games."""

    games: int
    wins: int
    draws: int
    turns: int
    points: int
    choices: Mapping[tuple[int, int, int, bool], int]  # (turn total, scores, rolled): how often


class PolicyWanted(NamedTuple):
    rules: Rules


@dataclass
class Fault(Exception):
    """Why an entrant cannot play. Between processes it travels as a value."""

    reason: str
    line: int | None = None
    owner: int = 0
    seconds_per_decision: float | None = None  # Set if the fault is that it is too slow.
    functions: Mapping[str, tuple[str, ...]] | None = None  # Set if it holds no strategy.

    def __reduce__(self) -> tuple[Any, ...]:
        return Fault, tuple(vars(self)[name] for name in self.__dataclass_fields__)


def at(position: Position | None) -> str:
    return f" at {position}" if position else ""


def when(pulse: slots.Pulse) -> str:
    """What the entrant was doing, as the end of a sentence."""
    return (
        " while loading"
        if pulse[slots.STAGE] in (slots.LOADING, slots.PREPARING)
        else at(slots.position_in(pulse))
    )


def line_in(source: Source, frames: Iterable[tuple[str, int | None]]) -> int | None:
    """The line of the innermost frame that is in the source's own file."""
    # Crash tracebacks escape what is not ASCII, so compare in that form.
    escaped = source.path.encode("ascii", "backslashreplace").decode()
    return next((line for path, line in frames if path in (source.path, escaped)), None)


def send(pipe: RawIOBase, message: object) -> None:
    data = pickle.dumps(message)
    unsent = memoryview(len(data).to_bytes(8) + data)
    while unsent:
        unsent = unsent[pipe.write(unsent) or 0 :]


def receive(pipe: RawIOBase) -> Any:
    """Read one message and not a byte more, because the next is for another process."""
    return pickle.loads(_read(pipe, int.from_bytes(_read(pipe, 8))))


def _read(pipe: RawIOBase, size: int) -> bytearray:
    data = bytearray()
    while len(data) < size:
        if not (chunk := pipe.read(min(size - len(data), 2**16))):
            raise EOFError
        data += chunk
    return data
