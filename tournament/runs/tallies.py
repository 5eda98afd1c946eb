"""Adds up what a live entrant's mistakes cost, over its games against optimal play."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tournament.engine.margins import margin_of_live_play
from tournament.engine.mistakes import Mistake, grouped, situations
from tournament.engine.ndarrays import Floats, Integers
from tournament.engine.regrets import EARLY, LATE
from tournament.pig.questions import GAME, OPPONENT_SCORE, SCORE, TURN_TOTAL
from tournament.runs.live import Watched


class Tally(NamedTuple):
    """Of one block."""

    pairs: int  # Of games, one from each seat.
    sums: Floats  # The three that margin_of_live_play takes, each at [EARLY or LATE, situation].
    places: Integers  # Where it went wrong, as flat indices of `_shape`.
    lost: Floats  # At each of them.


def _shape(goal: int) -> tuple[int, ...]:
    return 2, goal, goal, goal  # Kind of mistake, score, opponent's score, turn total.


def tally(block: Watched, goal: int) -> Tally:
    descriptions, situation = situations(goal)
    rows, costs = block.rows, abs(block.regrets)
    kinds = np.where(block.regrets > 0, EARLY, LATE)
    scores = rows[:, SCORE], rows[:, OPPONENT_SCORE]
    pairs = np.zeros((len(block.ended) // 2, 2, len(descriptions)))
    np.add.at(pairs, (rows[:, GAME] // 2, kinds, situation[scores]), costs / 2)
    sums = [pairs.sum(axis=0), (pairs**2).sum(axis=0), pairs.sum(axis=0) ** 2 / len(pairs)]
    places = np.ravel_multi_index((kinds, *scores, rows[:, TURN_TOTAL]), _shape(goal))
    return Tally(len(pairs), np.array(sums), *_added_up(places, costs))


def mistakes_in(
    tallies: Sequence[Tally], goal: int, dependence: int
) -> tuple[list[Mistake], Floats]:
    """With the win rate lost at [EARLY or LATE, score, opponent_score]."""
    pairs = sum(each.pairs for each in tallies)
    total, squares, load_squares = np.sum([each.sums for each in tallies], axis=0)
    margins = margin_of_live_play(total, squares, load_squares, pairs, len(tallies), dependence)
    places, lost = _added_up(
        np.concatenate([each.places for each in tallies]),
        np.concatenate([each.lost for each in tallies]),
    )
    cells, totals = np.divmod(places, goal)
    costs, worst = np.zeros((2, *_shape(goal)[:3]))
    worst_totals = np.zeros(costs.shape, np.int64)
    np.add.at(costs.reshape(-1), cells, lost / pairs / 2)
    np.maximum.at(worst.reshape(-1), cells, lost)
    is_worst = lost == worst.flat[cells]
    np.maximum.at(worst_totals.reshape(-1), cells[is_worst], totals[is_worst])
    return grouped(worst, worst_totals, total / pairs, margins), costs


def _added_up(places: Integers, costs: Floats) -> tuple[Integers, Floats]:
    distinct, where = np.unique(places, return_inverse=True)
    return distinct, np.asarray(np.bincount(where, costs), float)
