"""What a planner gives the driver: who meets whom and for how long, cut into batches.

There are two planners. pairing_schedule.py is for two players, and table_schedule.py for more.
The driver, in play.py, knows only what is on this page.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from tournament.engine.ndarrays import Integers
from tournament.entrants.entrant import Verdict
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.records.findings import Meetings
from tournament.records.totals import Totals

# What a batch of solvable games should take: enough to hide its handling, and yet share out evenly.
BATCH_SECONDS = 0.1
# Players with so many numbers in a row are a tile. They stay in the cache, and travel together.
TILE = 32

Players = Mapping[int, Verdict] | Sequence[Verdict]  # By number.


class Batch(Protocol):
    """Some games, which give the same result on any thread or machine."""

    @property
    def players(self) -> Sequence[int]:
        """The numbers of the players that it needs. In a live batch, each side's is in order."""

    @property
    def rows(self) -> Integers:
        """The row of the run's sums in which each row of its own belongs."""

    @property
    def seconds(self) -> float:
        """Its rough cost, for the progress bar."""

    def play(self, players: Players, options: Options, pool: Pool) -> Totals:
        """Play its games. Raises `Failed` if a live player cannot go on."""


class Stage(NamedTuple):
    """All that is known to be needed. Its results may show that another stage is."""

    live: Iterable[Batch]
    solvable: Iterable[Batch]
    live_meetings: int  # The pairings or groups that the live batches are for.
    seconds: float  # The rough cost of all its batches.


class Schedule(Protocol):
    options: Options
    players: list[Verdict]  # A player's number is its place in this list.
    entrant_count: int  # So many of the players come first, and are ranked.
    survives_a_fault: bool  # Whether the others' games still count, once a player has failed.

    def empty_totals(self) -> Totals: ...

    def meetings(self, labels: list[str | None]) -> Meetings:
        """Say what decides each row of the sums, given a label for how each player plays."""

    def next_stage(self, totals: Totals) -> Stage | None:
        """Say what is left to play, if anything. It may add empty rows to the totals."""


class ImpersonalOrder(NamedTuple):
    """A sort key in which names play no part, so that renaming changes no result."""

    is_solvable: bool  # Live players come first.
    key: str
    code: str  # Live players with one key may still differ.


def impersonal_order(player: Verdict) -> ImpersonalOrder:
    if player.live:
        return ImpersonalOrder(False, player.key, player.entrant.source.sha256)
    return ImpersonalOrder(True, player.key, "")


def parts_needed(whole: int, part: int) -> int:
    """Divide, rounding up."""
    return (whole + part - 1) // part


def cut_up(blocks: range, length: int) -> list[range]:
    """Cut a range of blocks into ranges of that length, and perhaps a shorter last one."""
    return [blocks[start : start + length] for start in range(0, len(blocks), length)]
