"""Plays the batches of a run for two: blocks of solvable pairings, or of one live pairing."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from tournament.engine.exact import exact_rates, values_buffer
from tournament.engine.ndarrays import Integers
from tournament.engine.simulate import games_per_block
from tournament.entrants.entrant import Verdict
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.records.totals import Totals
from tournament.runs.live import LivePairing
from tournament.runs.live_games import dependence_of
from tournament.runs.schedule import Players
from tournament.runs.stopping import Stopping
from tournament.runs.sums import PAIRING_SUMS
from tournament.runs.tallies import mistakes_in, tally
from tournament.support.seeds import derive_seed

BySeat = tuple[int, int]  # For side 0, moving first and then second.


@dataclass(frozen=True)
class SolvablePairingsBatch:
    """Blocks of pairings between solvable players. Each array has a row for each block."""

    rows: Integers  # The block's pairing.
    sides: Integers  # That pairing's two players.
    blocks: Integers  # The block's number within its pairing.
    games: Integers  # The whole pairing's games from each seat.
    seconds: float

    @cached_property
    def players(self) -> list[int]:
        return sorted(set(self.sides.ravel().tolist()))

    def play(self, players: Players, options: Options, pool: Pool) -> Totals:
        """Simulate each block. A pairing is also solved, in its first block."""
        rules = options.rules
        size = games_per_block(rules)
        games = np.minimum(size, self.games - self.blocks * size)
        sums = np.zeros(len(self.rows), PAIRING_SUMS)
        sums["blocks"] = 1
        sums["games"] = games
        sums["finished"] = (self.blocks + 1) * size >= self.games

        scores, wins, stopped, tied = sums["scores"], sums["wins"], sums["stopped"], sums["tied"]
        buffer = values_buffer(rules)
        plan = zip(self.sides.tolist(), self.blocks.tolist(), games.tolist(), strict=True)
        for row, (numbers, block, block_games) in enumerate(plan):
            pool.check_open()
            one, other = players[numbers[0]], players[numbers[1]]
            assert one.tabulated and other.tabulated
            if block == 0:
                scores[row] = exact_rates(one.tabulated.turns, other.tabulated.turns, rules, buffer)
            if block_games:
                simulated = _simulate(one, other, block, block_games, options.seed)
                wins[row], stopped[row], tied[row] = simulated
        return Totals(sums)


def _simulate(
    one: Verdict, other: Verdict, block: int, games: int, seed: int
) -> tuple[BySeat, BySeat, BySeat]:
    """Play so many games from each seat. Returns the games that `one` won, stopped and tied."""
    assert one.tabulated and other.tabulated
    first_seed = derive_seed(seed, one.key, other.key, block, 0)
    second_seed = derive_seed(seed, one.key, other.key, block, 1)
    first = one.tabulated.play_first(other.tabulated, games, first_seed)
    second = other.tabulated.play_first(one.tabulated, games, second_seed)
    wins_second = games - second.wins - second.stopped - second.tied
    return (first.wins, wins_second), (first.stopped, second.stopped), (first.tied, second.tied)


@dataclass(frozen=True)
class LivePairingBatch:
    """Some blocks of one pairing, in which side 0 at least is live."""

    pairing: int
    players: tuple[int, int]
    opponents: tuple[int, int]  # How many each side meets in the whole run.
    stopping: Stopping
    blocks: range
    earlier: np.void  # The pairing's sums before this stage.
    is_judged: bool  # Whether side 0's mistakes are wanted.
    seconds: float

    @property
    def rows(self) -> Integers:
        return np.array([self.pairing])

    def play(self, players: Players, options: Options, pool: Pool) -> Totals:
        one, other = self.players
        sides = players[one], players[other]
        pairing = LivePairing(sides, self.opponents, options, self.stopping, self.is_judged)
        rules = options.rules
        summarise = partial(tally, rules=rules) if self.is_judged else None
        played = pairing.play(pool, self.blocks, self.earlier, summarise)

        totals = Totals(
            played.sums, opened_more={self.players[side] for side in played.opened_more}
        )
        for side, warnings in played.warnings.items():
            totals.warn(self.players[side], warnings)
        if self.is_judged:
            mistakes, _ = mistakes_in(played.summaries, rules, dependence_of(pairing.live))
            totals.mistakes[one] = mistakes
        return totals
