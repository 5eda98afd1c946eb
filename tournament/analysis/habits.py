"""How long a strategy's games are, and how much it banks in a turn.

These are worked out if both sides are solvable, and are otherwise counted in live games.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tournament.engine.ndarrays import Floats
from tournament.engine.turns import POINTS, TurnTable
from tournament.engine.visits import visits
from tournament.entrants.entrant import Verdict
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.runs.against import play_live
from tournament.runs.live import Watched


class Habits(NamedTuple):
    """A strategy's means, against one opponent."""

    points_per_turn: float
    turns_per_game: float  # Its own turns.


class Counts(NamedTuple):
    """A strategy's totals over some live games."""

    points: int
    turns: int
    games: int


def habits(verdict: Verdict, opponent: Verdict, options: Options, pool: Pool) -> Habits:
    """Find an entrant's habits against an opponent."""
    if verdict.tabulated and opponent.tabulated:
        table = verdict.tabulated.turns
        return habits_from_visits(table, visits(table, opponent.tabulated.turns, options.rules))
    _, counts = play_live(verdict, opponent, counts_in, options, pool)
    return habits_from_counts(counts)


def habits_from_visits(table: TurnTable, turns: Floats) -> Habits:
    """Work out habits from the mean number of turns that a game has at each pair of scores."""
    index = np.resize(table.index, turns.shape)  # Both seats may share one layer.
    points = (turns * table.ends[index, POINTS]).sum()
    return Habits(float(points / turns.sum()), float(turns.sum()))


def habits_from_counts(blocks: Sequence[Counts]) -> Habits:
    """Work out habits from blocks of live games."""
    points = sum(block.points for block in blocks)
    turns = sum(block.turns for block in blocks)
    games = sum(block.games for block in blocks)
    return Habits(points / turns, turns / games)


def counts_in(block: Watched) -> Counts:
    """Count the points, turns and games of the first of a block's two sides."""
    games = block.ended
    all_turns = games.turns
    moved_first = games.first_movers == 0
    own_turns = np.where(moved_first, (all_turns + 1) // 2, all_turns // 2)
    return Counts(int(games.points[:, 0].sum()), int(own_turns.sum()), len(games))
