"""95% margins of error."""

import numpy as np
from numpy.typing import ArrayLike

from tournament.engine.ndarrays import Floats

Z = 1.959963984540054

# What the games of one load have in common: nothing, a memory, or luck that was drawn in loading.
INDEPENDENT, SHARE_MEMORY, SHARE_LUCK = range(3)


def margin_of_rate(wins: ArrayLike, games: ArrayLike) -> Floats:
    """The Agresti-Coull half-width. It is never 0, which is kept to mean "exact"."""
    padded = np.asarray(games, float) + Z**2
    rate = (np.asarray(wins, float) + Z**2 / 2) / padded
    return np.asarray(Z * np.sqrt(rate * (1 - rate) / padded))


def t_quantile(degrees: ArrayLike) -> Floats:
    """Student's t at 97.5%: exact for 1 and 2 degrees of freedom, within 0.2% beyond."""
    n = np.asarray(degrees, float)
    series = (
        Z
        + (Z**3 + Z) / (4 * n)
        + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * n**2)
        + (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / (384 * n**3)
        + (79 * Z**9 + 776 * Z**7 + 1482 * Z**5 - 1920 * Z**3 - 945 * Z) / (92160 * n**4)
    )
    closed_forms = [np.tan(0.475 * np.pi), 0.95 / np.sqrt(0.04875)]
    return np.asarray(np.select([n == 1, n == 2], closed_forms, series))


def margin_of_mean(total: ArrayLike, squares: ArrayLike, weight: ArrayLike, n: ArrayLike) -> Floats:
    """From `n` independent samples, given the sums of their weights, and of w * x and w * x * x."""
    degrees = np.maximum(np.subtract(n, 1), 1)
    spread = np.maximum(squares - np.square(total) / np.asarray(weight), 0) / degrees
    return np.asarray(t_quantile(degrees) * np.sqrt(spread / weight))


def margin_of_live_play(
    total: ArrayLike,
    squares: ArrayLike,
    load_squares: ArrayLike,
    pairs: ArrayLike,
    loads: ArrayLike,
    dependence: ArrayLike,
) -> Floats:
    """The margin of a mean score, over `pairs` of games (one from each seat) in some `loads`.

    `total` and `squares` add up the pairs' means and their squares. `load_squares` adds up each
    load's total squared, over its pairs.
    """
    pairs, loads = np.asarray(pairs, float), np.asarray(loads, float)
    margin = margin_of_mean(total, squares, pairs, pairs)
    between_loads = np.maximum(margin, margin_of_mean(total, load_squares, pairs, loads))
    # What has not been seen yet may still happen: by the "rule of three", in 3 samples of n. A rare
    # game may cost most of a win, and a rare load half. Memory may send a load either way, and
    # every load so far may have gone the same way.
    unseen_games = 1.5 * np.maximum(2 / 3, 0.5 + abs(total / pairs - 0.5).clip(0, 0.5)) / pairs
    unseen_loads = np.choose(np.asarray(dependence), [0, 0.5**loads, 1.5 / loads])
    margin = np.where(np.equal(dependence, INDEPENDENT), margin, between_loads)
    return np.asarray(np.minimum(np.hypot(margin, np.maximum(unseen_games, unseen_loads)), 1))
