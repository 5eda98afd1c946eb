"""Units of work, which give the same result on any thread or machine."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np

from tournament.engine.exact import exact_rates, values_buffer
from tournament.engine.ndarrays import Integers, Records
from tournament.engine.simulate import games_per_block
from tournament.entrants.entrant import Verdict
from tournament.entrants.patience import Patience
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.runs.live import LivePairing, Played, Stopping, dependence_of
from tournament.runs.seats import Failed
from tournament.runs.tallies import mistakes_in, tally
from tournament.runs.totals import SUMS
from tournament.support.seeds import derive_seed

Players = Mapping[int, Verdict] | Sequence[Verdict]


class Task(Protocol):
    @property
    def players(self) -> list[int]:
        """Those that it needs."""

    def run(self, players: Players, options: Options, pool: Pool) -> object: ...


@dataclass(frozen=True)
class TableTask:
    """Solves and simulates blocks of pairings between solvable entrants."""

    pairings: Integers  # Where each block's result belongs.
    blocks: Integers  # Rows of (player, player, block number, the pairing's games from each seat).
    seed: int

    @property
    def players(self) -> list[int]:
        return list(np.unique(self.blocks[:, :2]).tolist())

    def run(self, players: Players, options: Options, pool: Pool) -> Records:
        rules, found = options.rules, []
        size, room = games_per_block(rules), values_buffer(rules)
        for one, other, block, wanted in self.blocks.tolist():
            pool.check_open()
            a, b = players[one].tabulated, players[other].tabulated
            assert a and b
            exact = (0.0, 0.0) if block else exact_rates(a.turns, b.turns, rules, room)
            games, wins, draws = min(size, wanted - block * size), (0, 0), (0, 0)
            if games:
                keys = players[one].key, players[other].key
                first = a.play_first(b, games, derive_seed(self.seed, *keys, block, 0))
                second = b.play_first(a, games, derive_seed(self.seed, *keys, block, 1))
                wins, draws = (first[0], games - sum(second)), (first[1], second[1])
            found.append((1, games, wins, draws, exact, 0, 0, 0, (block + 1) * size >= wanted))
        return np.array(found, SUMS)


class Stretch(NamedTuple):
    """Some blocks of one live pairing."""

    number: int  # Its place in the order in which results count.
    pairing: int
    players: tuple[int, int]
    opponents: tuple[int, int]
    stopping: Stopping
    blocks: range
    earlier: Records  # The pairing's sums before this round.
    is_judged: bool  # If so, its one summary is the list of side 0's mistakes.


@dataclass(frozen=True)
class LiveTask:
    stretches: list[Stretch]
    patience: Patience
    seed: int
    # The first stretch in which each player failed. Later ones are dropped, so that a hang costs
    # one timeout. Tasks on one machine share it.
    failed_in: dict[int, int] = field(default_factory=dict)

    @property
    def pairings(self) -> list[int]:
        return [stretch.pairing for stretch in self.stretches]

    @property
    def players(self) -> list[int]:
        return sorted({player for stretch in self.stretches for player in stretch.players})

    def run(self, players: Players, options: Options, pool: Pool) -> list[Played | Failed | None]:
        return [self._play(stretch, players, options, pool) for stretch in self.stretches]

    def _play(
        self, stretch: Stretch, players: Players, options: Options, pool: Pool
    ) -> Played | Failed | None:
        number, (one, other) = stretch.number, stretch.players
        if any(self.failed_in.get(player, number) < number for player in stretch.players):
            return None
        sides, goal = (players[one], players[other]), self.patience.rules.goal
        pairing = LivePairing(
            sides, stretch.opponents, self.patience, stretch.stopping, self.seed, stretch.is_judged
        )
        summarise = partial(tally, goal=goal) if stretch.is_judged else None
        try:
            played = pairing.play(options, pool, stretch.blocks, stretch.earlier, summarise)
        except Failed as failed:
            player = stretch.players[failed.args[0]]
            self.failed_in[player] = min(number, self.failed_in.get(player, number))
            return Failed(*failed.args)
        if not stretch.is_judged:
            return played
        mistakes, _ = mistakes_in(played.summaries, goal, dependence_of(pairing.live))
        return played._replace(summaries=[mistakes])
