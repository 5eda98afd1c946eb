"""95% margins of error."""

import numpy as np
from numpy.typing import ArrayLike

from tournament.engine.compiling import Floats

Z = 1.959963984540054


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


def margin_of_blocks(wins: Floats, games: Floats, blocks: Floats, squares: Floats) -> Floats:
    """The margin of a rate whose games were played in blocks.

    The games of an entrant that learns, or picks its style when loaded, are not independent, but
    the blocks are. Where blocks differ more than chance explains, the margin comes from them.
    `squares` is the sum, over the blocks, of wins squared over games.
    """
    plain = margin_of_rate(wins, games)
    rate, degrees = wins / games, np.maximum(blocks - 1, 1)
    variance = np.maximum(squares - wins * rate, 0) / degrees
    # Wilson and Hilferty's approximation to chi-squared at 99%, over its degrees of freedom.
    by_chance = (1 - 2 / (9 * degrees) + 2.326 * np.sqrt(2 / (9 * degrees))) ** 3
    clustered = (blocks > 1) & (variance > by_chance * rate * (1 - rate))
    between = t_quantile(degrees) * np.sqrt(variance / games)
    return np.where(clustered, np.clip(between, plain, 1), plain)


def margin_of_mean(samples: Floats) -> Floats:
    """The margin of the mean, along the first axis, of independent samples."""
    count = len(samples)
    return np.asarray(t_quantile(count - 1) * samples.std(axis=0, ddof=1) / np.sqrt(count))
