"""The orders in which players can move.

A *side* is one of the players in a game, and a *seat* is a place in the order of play: seat 0 moves
first. A *seating* is a row that gives the side in each seat.
"""

from functools import cache
from itertools import permutations
from typing import TypeVar

import numpy as np

from tournament.engine.ndarrays import Floats, Integers

Figures = TypeVar("Figures", Integers, Floats)


@cache
def rotations(seats: int) -> Integers:
    """Return the seatings in which the sides keep their order, and each moves first once."""
    sides = np.arange(seats, dtype=np.int64)
    return np.array([np.roll(sides, -first) for first in range(seats)])


@cache
def all_seatings(seats: int) -> Integers:
    """Return every seating. The rotations of one order come together, and are fair as a group."""
    orders = np.array([(0, *rest) for rest in permutations(range(1, seats))], np.int64)
    return np.concatenate([order[rotations(seats)] for order in orders])


def by_side(seatings: Integers, figures: Figures) -> Figures:
    """Add up figures at [seating, seat] into totals at [side, seat]."""
    seats = seatings.shape[1]
    totals = np.zeros((seats, seats), figures.dtype)
    np.add.at(totals, (seatings, np.arange(seats)), figures)
    return totals
