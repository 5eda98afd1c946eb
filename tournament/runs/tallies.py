"""Adds up what a live entrant's mistakes cost, over its games against optimal play.

A mistake's *habit* is EARLY if it held too early, and LATE if it rolled too long.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tournament.engine.margins import margin_of_live_play
from tournament.engine.mistakes import Mistake, grouped, situations
from tournament.engine.ndarrays import Floats, Integers
from tournament.engine.regrets import EARLY, LATE, grid_of
from tournament.pig.questions import GAME, OPPONENT_SCORE, SCORE, SEAT, TURN_TOTAL
from tournament.pig.rules import Rules, seats_differ, total_limit
from tournament.runs.live import Watched

HABITS = 2


class Losses(NamedTuple):
    """The positions at which it went wrong, and the win rate that it lost at each in all."""

    positions: Integers  # Flat indices of [habit, score, opponent's score, turn total].
    lost: Floats


class Tally(NamedTuple):
    """What the mistakes in one block cost."""

    pairs: int  # Of games, one from each seat.
    sums: Floats  # The three that margin_of_live_play takes, each at [habit, situation].
    losses: Losses


def tally(block: Watched, rules: Rules) -> Tally:
    descriptions, situation_at = situations(rules)
    score, opponent_score = block.rows[:, SCORE], block.rows[:, OPPONENT_SCORE]
    if seats_differ(rules):  # The second seat has rows of its own.
        score = score + block.rows[:, SEAT] * rules.goal
    habit = np.where(block.regrets > 0, EARLY, LATE)
    cost = abs(block.regrets)

    pairs = len(block.ended) // 2
    pair = block.rows[:, GAME] // 2
    by_pair = np.zeros((pairs, HABITS, len(descriptions)))
    np.add.at(by_pair, (pair, habit, situation_at[score, opponent_score]), cost / 2)
    total = by_pair.sum(axis=0)
    sums = np.array([total, (by_pair**2).sum(axis=0), total**2 / pairs])

    position = habit, score, opponent_score, block.rows[:, TURN_TOTAL]
    flat = np.ravel_multi_index(position, (HABITS, *grid_of(rules), total_limit(rules)))
    return Tally(pairs, sums, _by_position(flat, cost))


def mistakes_in(
    tallies: Sequence[Tally], rules: Rules, dependence: int
) -> tuple[list[Mistake], Floats]:
    """Return the mistakes of all blocks, and their cost at [habit, score, opponent's score]."""
    pairs = sum(block.pairs for block in tallies)
    total, squares, load_squares = np.sum([block.sums for block in tallies], axis=0)
    margins = margin_of_live_play(total, squares, load_squares, pairs, len(tallies), dependence)
    losses = _by_position(
        np.concatenate([block.losses.positions for block in tallies]),
        np.concatenate([block.losses.lost for block in tallies]),
    )
    costs = np.zeros((HABITS, *grid_of(rules)))
    np.add.at(costs.reshape(-1), losses.positions // total_limit(rules), losses.lost / pairs / 2)
    worst, worst_turn_totals = _worst_of_each_turn(losses, rules)
    return grouped(rules, worst, worst_turn_totals, total / pairs, margins), costs


def _worst_of_each_turn(losses: Losses, rules: Rules) -> tuple[Floats, Integers]:
    """Find, at [habit, score, opponent's score], the largest loss and its turn total."""
    turns, turn_totals = np.divmod(losses.positions, total_limit(rules))
    worst = np.zeros((HABITS, *grid_of(rules)))
    np.maximum.at(worst.reshape(-1), turns, losses.lost)
    is_worst = losses.lost == worst.flat[turns]
    worst_turn_totals = np.zeros(worst.shape, np.int64)
    np.maximum.at(worst_turn_totals.reshape(-1), turns[is_worst], turn_totals[is_worst])
    return worst, worst_turn_totals


def _by_position(positions: Integers, costs: Floats) -> Losses:
    distinct, which = np.unique(positions, return_inverse=True)
    return Losses(distinct, np.asarray(np.bincount(which, costs), float))
