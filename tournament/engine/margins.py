"""95% margins of error. Each function takes numbers, or arrays with an item for each pairing."""

import math

import numpy as np
from numpy.typing import ArrayLike

from tournament.engine.ndarrays import Floats

Z = 1.959963984540054  # The normal distribution's 97.5% point.

# A live entrant is loaded afresh now and then. What do the games of one load have in common?
INDEPENDENT = 0  # Nothing.
SHARE_MEMORY = 1  # What it remembers from one to the next.
SHARE_LUCK = 2  # Luck that it took while loading, from the clock, or drew and then kept.

# By the "rule of three", what has not been seen in n samples may still happen in 3 of every n.
UNSEEN = 3


def margin_of_rate(wins: ArrayLike, games: ArrayLike) -> Floats:
    """Return the Agresti-Coull half-width. It is never 0, which is kept to mean "exact"."""
    padded_games = np.asarray(games, float) + Z**2
    rate = (np.asarray(wins, float) + Z**2 / 2) / padded_games
    return np.asarray(Z * np.sqrt(rate * (1 - rate) / padded_games))


def t_quantile(degrees: ArrayLike) -> Floats:
    """Return Student's t at 97.5%: exact for 1 and 2 degrees of freedom, and within 0.2% beyond."""
    n = np.asarray(degrees, float)
    series = (
        Z
        + (Z**3 + Z) / (4 * n)
        + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * n**2)
        + (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / (384 * n**3)
        + (79 * Z**9 + 776 * Z**7 + 1482 * Z**5 - 1920 * Z**3 - 945 * Z) / (92160 * n**4)
    )
    with_one = np.tan(0.475 * np.pi)
    with_two = 0.95 / np.sqrt(0.04875)
    return np.asarray(np.select([n == 1, n == 2], [with_one, with_two], series))


def margin_of_mean(total: ArrayLike, squares: ArrayLike, weight: ArrayLike, n: ArrayLike) -> Floats:
    """Return Student's margin for the weighted mean of `n` independent samples.

    For samples x with weights w, the other arguments are the sums of w * x, of w * x * x, and of w.
    """
    degrees = np.maximum(np.subtract(n, 1), 1)
    variance = np.maximum(squares - np.square(total) / np.asarray(weight), 0) / degrees
    return np.asarray(t_quantile(degrees) * np.sqrt(variance / weight))


def margin_of_live_play(
    total: ArrayLike,
    squares: ArrayLike,
    load_squares: ArrayLike,
    pairs: ArrayLike,
    loads: ArrayLike,
    dependence: ArrayLike,
) -> Floats:
    """Return the margin of a mean score, over `pairs` of games (one from each seat) and `loads`.

    `total` and `squares` add up the pairs' means and their squares. `load_squares` adds up each
    load's total squared, over its pairs. `dependence` is one of the three kinds above.
    """
    pairs, loads = np.asarray(pairs, float), np.asarray(loads, float)
    over_pairs = margin_of_mean(total, squares, pairs, pairs)
    over_loads = margin_of_mean(total, load_squares, pairs, loads)
    is_independent = np.equal(dependence, INDEPENDENT)
    seen = np.where(is_independent, over_pairs, np.maximum(over_pairs, over_loads))
    unseen = np.maximum(_unseen_games(total / pairs, pairs), _unseen_loads(loads, dependence))
    return np.asarray(np.minimum(np.hypot(seen, unseen), 1))


def loads_for_memory(allowance: float) -> int:
    """Say how many loads it takes before `_unseen_loads` allows no more than this for a memory."""
    return math.ceil(-math.log2(allowance))


def _unseen_games(mean: Floats, pairs: Floats) -> Floats:
    """Allow for games too rare to have come up, each of which may be worth most of a win."""
    furthest_result = 0.5 + abs(mean - 0.5).clip(0, 0.5)
    return np.asarray(UNSEEN / 2 * np.maximum(2 / 3, furthest_result) / pairs)


def _unseen_loads(loads: Floats, dependence: ArrayLike) -> Floats:
    """Allow for loads of a kind that has not come up."""
    if_memory = 0.5**loads  # It may send a load either way, and all may have gone the same way.
    if_luck = UNSEEN / 2 / loads  # A rare load may be worth half a win.
    return np.asarray(np.choose(np.asarray(dependence), [0, if_memory, if_luck]))
