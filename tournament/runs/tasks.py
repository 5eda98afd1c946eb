"""Units of work, which give the same result on any thread or machine.

Every block of games has a fixed size, and a seed made from the run's seed, the two entrants' keys
and the block's number. So nothing else about a run can change a pairing's result.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tournament.engine.compiling import Floats, Integers
from tournament.engine.exact import exact_rates
from tournament.engine.simulate import games_per_block
from tournament.entrants.entrant import Solvable
from tournament.pig.decisions import Decisions
from tournament.pig.rules import Rules
from tournament.players.messages import Fault, LiveReport, Recipe
from tournament.players.supervisor import Abandoned, Sandbox
from tournament.support.seeds import derive_seed

LIVE_BLOCK = 500  # Games from each seat between fresh loads of a live entrant.
LIVE_BLOCKS_PER_TASK = 10


class Workplace:
    """What the tasks of one run share on one machine."""

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        # The first task in which each player failed. Later tasks that need it are dropped,
        # even in mid-game, so a hang costs one timeout.
        self.failed_in: dict[int, int] = {}


class TableResults(NamedTuple):
    """One row per block. Columns are for the first of the two players moving first, then second."""

    games: Integers  # From each seat.
    wins: Integers
    draws: Integers
    exact: Floats  # NaN except in a pairing's first block.


@dataclass(frozen=True)
class TableTask:
    """Solves and simulates blocks of pairings between solvable entrants."""

    pairings: Integers  # Where each block's result belongs.
    blocks: Integers  # Rows of (player, player, block number).
    players: Mapping[int, tuple[str, Solvable]]  # With their keys.
    rules: Rules
    seed: int
    games_per_seat: int

    def run(self, workplace: Workplace) -> TableResults:
        rules, size, count = self.rules, games_per_block(self.rules), len(self.blocks)
        games = np.clip(self.games_per_seat - self.blocks[:, 2] * size, 0, size)
        wins, draws = np.zeros((2, count, 2), np.int64)
        exact = np.full((count, 2), np.nan)
        for row, (one, other, block) in enumerate(self.blocks.tolist()):
            if workplace.sandbox.closed:
                raise Abandoned
            (a_key, a), (b_key, b) = self.players[one], self.players[other]
            if block == 0:
                exact[row] = exact_rates(a.table, b.table, rules)
            if played := int(games[row]):
                seeds = [derive_seed(self.seed, a_key, b_key, block, seat) for seat in (0, 1)]
                wins[row, 0], draws[row, 0] = a.lead(b, played, seeds[0])
                losses, draws[row, 1] = b.lead(a, played, seeds[1])
                wins[row, 1] = played - losses - draws[row, 1]
        return TableResults(games, wins, draws, exact)


@dataclass(frozen=True)
class LiveTask:
    """Plays some blocks of one pairing in a child process."""

    number: int  # Its place in the run's order of tasks.
    pairing: int
    players: tuple[int, int]
    sides: tuple[Recipe | Decisions, ...]
    rules: Rules
    blocks: list[tuple[int, int]]  # (games from each seat, seed)
    slowest: tuple[float, ...]

    def run(self, workplace: Workplace) -> LiveReport | Fault | None:
        """None means that it was dropped, because a player has failed in an earlier task."""

        def is_pointless() -> bool:
            return any(workplace.failed_in.get(p, self.number) < self.number for p in self.players)

        if is_pointless():
            return None
        try:
            report: LiveReport = workplace.sandbox.run(
                "play",
                *(self.sides, self.rules, self.blocks),
                owners=[side.source if isinstance(side, Recipe) else None for side in self.sides],
                slowest=self.slowest,
                abandon=is_pointless,
            )
        except Abandoned:
            return None
        except Fault as fault:
            player = self.players[fault.owner]
            workplace.failed_in[player] = min(
                self.number, workplace.failed_in.get(player, self.number)
            )
            return fault
        return report


Task = TableTask | LiveTask


def live_blocks(games_per_seat: int, *seed_parts: int | str) -> Iterator[list[tuple[int, int]]]:
    """The blocks of a live pairing, grouped into tasks."""
    starts = range(0, games_per_seat, LIVE_BLOCK)
    for first in range(0, len(starts), LIVE_BLOCKS_PER_TASK):
        yield [
            (min(LIVE_BLOCK, games_per_seat - start), derive_seed(*seed_parts, start))
            for start in starts[first : first + LIVE_BLOCKS_PER_TASK]
        ]
