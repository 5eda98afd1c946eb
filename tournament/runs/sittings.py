"""Units of work at tables of three or more, which give the same result on any thread or machine."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from tournament.engine.exact_three import exact_rates_of_three
from tournament.engine.ndarrays import Booleans, Floats, Integers, Records
from tournament.engine.seatings import by_side
from tournament.engine.simulate import simulate_seatings
from tournament.entrants.entrant import Verdict
from tournament.entrants.patience import Patience, patience_of
from tournament.languages.players import again_if_it_writes
from tournament.messages.faults import Fault
from tournament.messages.message import Message, first_of_each_kind
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.runs.draw import Draw
from tournament.runs.live import STRETCH
from tournament.runs.schedule import TASK_SECONDS
from tournament.runs.seats import Failed, seated
from tournament.runs.tasks import Players
from tournament.runs.totals import add
from tournament.support.seeds import derive_seed

USUAL_PAIRINGS = 4  # Counting wins to the usual margin takes as many games as these do.


@cache
def sums_at(seats: int) -> "np.dtype[Any]":
    """The running totals of one sitting."""
    return np.dtype(
        [
            ("blocks", np.int64),
            ("games", np.int64),
            ("stopped", np.int64),
            # At [side, seat]. A game is worth `seats` shares, so a stopped one gives each side one.
            ("shares", np.int64, (seats, seats)),
            ("exact", np.float64, (seats, seats)),
            ("load_squares", np.float64, seats),  # As margin_of_live_play takes them.
        ]
    )


class Piece(NamedTuple):
    """Some blocks of one sitting."""

    sitting: int
    players: list[int]
    blocks: range
    size: int  # The games in a block,
    games: int  # and in the whole sitting.
    is_solved: bool


class Found(NamedTuple):
    sums: Records  # A record for each piece.
    warnings: dict[int, list[Message]]  # By player.
    failed: tuple[int, Fault] | None = None  # If so, nothing else counts.


@dataclass(frozen=True)
class SittingsTask:
    pieces: list[Piece]
    seatings: Integers
    is_sample: bool
    patience: Patience
    decisions: float  # That a live entrant makes in the whole run.
    seed: int

    @property
    def players(self) -> list[int]:
        return sorted({player for piece in self.pieces for player in piece.players})

    def run(self, players: Players, options: Options, pool: Pool) -> Found:
        found = Found(np.zeros(len(self.pieces), sums_at(options.rules.players)), {})
        for number, piece in enumerate(self.pieces):
            pool.check_open()
            sides = [players[player] for player in piece.players]
            if not any(each.live for each in sides):
                found.sums[number] = self._from_tables(piece, sides)
                continue
            try:
                found.sums[number], warnings = self._live(piece, sides, options, pool)
            except Failed as failed:
                return found._replace(failed=(piece.players[failed.args[0]], failed.args[1]))
            for side, given in warnings.items():
                player = piece.players[side]
                found.warnings[player] = first_of_each_kind(
                    [*found.warnings.get(player, []), *given]
                )
        return found

    def _blocks(self, piece: Piece, sides: list[Verdict]) -> Iterator[tuple[int, int, int]]:
        """Each one's first game, games and seed. A sample may come to the same table twice."""
        table = *(each.key for each in sides), piece.sitting if self.is_sample else "complete"
        for block in piece.blocks:
            first = block * piece.size
            yield first, min(piece.size, piece.games - first), derive_seed(self.seed, *table, block)

    def _from_tables(self, piece: Piece, sides: list[Verdict]) -> Records:
        rules, seatings = self.patience.rules, self.seatings
        tables = [each.tabulated for each in sides if each.tabulated]
        [(first, games, seed)] = self._blocks(piece, sides)
        wins = np.zeros_like(seatings)
        if games:
            samplers = [each.sampler for each in tables]
            wins = simulate_seatings(samplers, seatings, rules, games // len(seatings), seed)
        sums = _sums_of(seatings, wins, games // len(seatings) - wins.sum(axis=1))
        if piece.is_solved and not first:
            sums["exact"] = exact_rates_of_three([each.turns for each in tables], rules)
        return sums

    @again_if_it_writes
    def _live(
        self, piece: Piece, sides: list[Verdict], options: Options, pool: Pool
    ) -> tuple[Records, dict[int, list[Message]]]:
        sums = np.zeros(1, sums_at(len(sides)))
        decisions = [self.decisions] * len(sides)
        with seated(sides, options, pool, decisions, piece.size) as table:
            for first, games, seed in self._blocks(piece, sides):
                seatings = np.roll(self.seatings, -first, axis=0)
                ended = table.play(games, seed, lambda *heard: None, seatings)
                seatings = seatings[np.arange(len(ended)) % len(seatings)]
                wins = (seatings == ended.winners[:, None]).astype(np.int64)
                add(sums, 0, _sums_of(seatings, wins, ended.stopped.astype(np.int64)))
        return sums[0], table.warnings


def _sums_of(seatings: Integers, wins: Integers, stopped: Integers) -> Records:
    """Of one block, from its wins at [seating, seat] and its stopped games in each seating."""
    seats = seatings.shape[1]
    sums, games = np.zeros((), sums_at(seats)), wins.sum() + stopped.sum()
    sums["blocks"], sums["games"], sums["stopped"] = 1, games, stopped.sum()
    sums["shares"] = by_side(seatings, seats * wins.astype(np.int64) + stopped[:, None])
    sums["load_squares"] = (sums["shares"].sum(axis=1) / seats) ** 2 / max(1, games)
    return sums


def tasks_of(draw: Draw, done: Integers) -> Iterator[SittingsTask]:
    """For all but the blocks that are `done`."""
    options, seconds = draw.options, block_seconds(draw).tolist()
    patience, tables_each = patience_of(options), int(np.bincount(draw.tables.ravel())[0])
    decisions = patience.live_decisions(tables_each if options.games else USUAL_PAIRINGS)
    common = draw.seatings, draw.is_sample, patience, decisions, options.seed
    pieces: list[Piece] = []
    cost = 0.0
    for piece in _pieces(draw, done):
        pieces.append(piece)
        if (cost := cost + seconds[piece.sitting] * len(piece.blocks)) >= TASK_SECONDS:
            yield SittingsTask(pieces, *common)
            pieces, cost = [], 0.0
    if pieces:
        yield SittingsTask(pieces, *common)


def _pieces(draw: Draw, done: Integers) -> Iterator[Piece]:
    """Live players have the lowest numbers. So a failure shows early, and a process is reused."""
    wanted, is_live = np.flatnonzero(done < draw.blocks), _is_live(draw)
    for sitting in wanted[np.argsort(draw.sittings[wanted].min(axis=1), kind="stable")].tolist():
        players, last = draw.sittings[sitting].tolist(), int(draw.blocks[sitting])
        plan = int(draw.sizes[sitting]), int(draw.games[sitting]), bool(draw.is_solved[sitting])
        step = STRETCH if is_live[sitting] else 1
        for start in range(done[sitting], last, step):
            yield Piece(sitting, players, range(start, min(start + step, last)), *plan)


def _is_live(draw: Draw) -> Booleans:
    return np.asarray(np.array([bool(each.live) for each in draw.players])[draw.sittings].any(1))


def block_seconds(draw: Draw) -> Floats:
    """Rough costs. They size the tasks and the progress bar, and change no result."""
    goal, games = draw.options.rules.goal, np.minimum(draw.games, draw.sizes)
    playing = 3e-4 + games * goal * np.where(_is_live(draw), 3e-7, 4e-10 * draw.seats)
    return np.asarray(playing + draw.is_solved * 5e-8 * goal**3 / draw.blocks)
