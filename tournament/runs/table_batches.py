"""Plays the batches of a run for three or more: blocks of solvable groups, or of one live group."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tournament.engine.exact_three import exact_rates_of_three
from tournament.engine.ndarrays import Floats, Integers, Records
from tournament.engine.referee import Games
from tournament.engine.seatings import by_side
from tournament.engine.simulate import AtSeatings, simulate_seatings
from tournament.entrants.entrant import Verdict
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.records.totals import Totals, add_sums
from tournament.runs.live_games import live_games
from tournament.runs.schedule import Players
from tournament.runs.sums import group_sums
from tournament.runs.table_plan import Group
from tournament.support.seeds import derive_seed


class GroupBlock(NamedTuple):
    group: Group
    block: int


@dataclass(frozen=True)
class SolvableTablesBatch:
    """Blocks of groups in which every player is solvable."""

    blocks: list[GroupBlock]
    seatings: Integers
    seconds: float

    @cached_property
    def players(self) -> list[int]:
        return sorted({player for group, _ in self.blocks for player in group.players})

    @property
    def rows(self) -> Integers:
        return np.array([group.number for group, _ in self.blocks])

    def play(self, players: Players, options: Options, pool: Pool) -> Totals:
        sums = np.zeros(len(self.blocks), group_sums(options.rules.players))
        for row, (group, block) in enumerate(self.blocks):
            pool.check_open()
            sides = [players[number] for number in group.players]
            sums[row] = self._play_block(group, block, sides, options)
        return Totals(sums)

    def _play_block(
        self, group: Group, block: int, sides: list[Verdict], options: Options
    ) -> Records:
        """Simulate the block. If the group is to be solved, that is done in its first."""
        rules = options.rules
        strategies = [verdict.tabulated for verdict in sides if verdict.tabulated]
        games_per_seating = group.games_in(block) // len(self.seatings)
        ended = AtSeatings.before_play(self.seatings)
        if games_per_seating:
            samplers = [strategy.sampler for strategy in strategies]
            seed = _seed(group, block, sides, options)
            ended = simulate_seatings(samplers, self.seatings, rules, games_per_seating, seed)
        stopped = games_per_seating - ended.wins.sum(axis=1) - ended.tied
        sums = _sums_of(self.seatings, ended, stopped)
        if group.is_solved and block == 0:
            sums["exact"] = exact_rates_of_three([strategy.turns for strategy in strategies], rules)
        return sums


@dataclass(frozen=True)
class LiveTableBatch:
    """Some blocks of one group that has a live player."""

    group: Group
    blocks: range
    seatings: Integers
    decisions: float  # That a live entrant makes in the whole run.
    seconds: float

    @property
    def players(self) -> list[int]:
        return self.group.players

    @property
    def rows(self) -> Integers:
        return np.array([self.group.number])

    def play(self, players: Players, options: Options, pool: Pool) -> Totals:
        group = self.group
        sides = [players[number] for number in group.players]
        decisions = [self.decisions] * len(sides)
        totals = Totals(np.zeros(1, group_sums(len(sides))))
        with live_games(sides, decisions, group.block_size, options, pool) as games:
            for block in self.blocks:
                # The games go through the seatings in turn, from where the last block left off.
                seatings = np.roll(self.seatings, -block * group.block_size, axis=0)
                seed = _seed(group, block, sides, options)
                ended = games.play(group.games_in(block), seed, _ignore_answers, seatings)
                add_sums(totals.sums, 0, _sums_of_live_games(ended, seatings))
        for side, warnings in games.warnings.items():
            totals.warn(group.players[side], warnings)
        totals.opened_more = {group.players[side] for side in games.opened_more}
        return totals


def _seed(group: Group, block: int, sides: list[Verdict], options: Options) -> int:
    # A sample may come to the same players twice, and must not give them the same dice.
    occasion = group.number if group.is_sampled else "complete"
    return derive_seed(options.seed, *(verdict.key for verdict in sides), occasion, block)


def _ignore_answers(side: int, rows: Integers, chances: Floats) -> None:
    """At a table wins are counted, so nothing is made of the answers."""


def _sums_of_live_games(ended: Games, seatings: Integers) -> Records:
    seating_of_each_game = seatings[np.arange(len(ended)) % len(seatings)]
    wins = seating_of_each_game == ended.winners[:, None]
    scores = np.take_along_axis(ended.scores, seating_of_each_game, axis=1)
    leads = scores == scores.max(axis=1, keepdims=True)
    tie_shares = np.where(ended.tied[:, None], leads / leads.sum(axis=1, keepdims=True), 0)
    each_game = AtSeatings(wins.astype(np.int64), tie_shares, ended.tied.astype(np.int64))
    return _sums_of(seating_of_each_game, each_game, ended.stopped.astype(np.int64))


def _sums_of(seatings: Integers, ended: AtSeatings, stopped: Integers) -> Records:
    """Add up one block, from how its games `ended` and how many were stopped in each seating."""
    seats = seatings.shape[1]
    games = int(ended.wins.sum() + ended.tied.sum() + stopped.sum())
    shares = by_side(seatings, seats * (ended.wins + ended.tie_shares) + stopped[:, None])
    sums = np.zeros((), group_sums(seats))
    sums["blocks"] = 1
    sums["games"] = games
    sums["stopped"] = stopped.sum()
    sums["shares"] = shares
    sums["load_squares"] = (shares.sum(axis=1) / seats) ** 2 / max(1, games)
    return sums
