"""How a strategy plays against one opponent: worked out if solvable, watched if live."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from tournament.engine.ndarrays import Floats, Integers, Records
from tournament.engine.turns import POINTS, TurnTable
from tournament.engine.visits import visits
from tournament.entrants.entrant import Verdict
from tournament.entrants.patience import patience_of
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.runs.live import LivePairing, Played, Watched
from tournament.runs.schedule import stopping_of
from tournament.runs.seats import Failed
from tournament.runs.totals import SUMS, add
from tournament.support.errors import TournamentError
from tournament.support.parallel import for_each

Summary = TypeVar("Summary")


class Habits(NamedTuple):
    points_per_turn: float
    turns_per_game: float  # Its own turns.


def habits_from_visits(table: TurnTable, turns: Floats) -> Habits:
    points = (turns * table.ends[table.index, POINTS]).sum()
    return Habits(float(points / turns.sum()), float(turns.sum()))


def habits_from_counts(counts: list[Integers]) -> Habits:
    points, turns, games = np.sum(counts, axis=0).tolist()
    return Habits(points / turns, turns / games)


def counts_in(block: Watched) -> Integers:
    """Side 0's points, turns and games."""
    ended = block.ended
    turns = (ended.turns + 1 - ended.first_movers) // 2
    return np.array([ended.points[:, 0].sum(), turns.sum(), len(ended)])


def habits(verdict: Verdict, opponent: Verdict, options: Options, pool: Pool) -> Habits:
    if not (verdict.tabulated and opponent.tabulated):
        return habits_from_counts(watch(verdict, opponent, counts_in, options, pool)[1])
    table = verdict.tabulated.turns
    return habits_from_visits(table, visits(table, opponent.tabulated.turns, options.rules))


def watch(
    verdict: Verdict,
    opponent: Verdict,
    summarise: Callable[[Watched], Summary],
    options: Options,
    pool: Pool,
    *,
    is_judged: bool = False,
) -> tuple[Records, list[Summary]]:
    """Play one live pairing. Returns its sums, and a summary of each block."""
    stopping, sums, summaries = stopping_of(options), np.zeros(1, SUMS), []
    sides, patience = (verdict, opponent), patience_of(options)
    pairing = LivePairing(sides, (1, 1), patience, stopping, options.seed, is_judged)

    def play(blocks: range) -> Played:
        try:
            return pairing.play(options, pool, blocks, sums[0], summarise)
        except Failed as failed:
            raise TournamentError(str(verdict.entrant.rejection(failed.args[1]))) from None

    while not sums["finished"]:
        stretches = stopping.stretches(pairing.live, int(sums[0]["blocks"]))
        for played in for_each(play, stretches, options.jobs, "Playing"):
            add(sums, 0, played.sums)
            summaries += played.summaries
    return sums[0], summaries
