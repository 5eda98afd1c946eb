"""The ways to seat a table. A seating is a row, which gives the side in each seat."""

from functools import cache
from itertools import permutations

import numpy as np

from tournament.engine.ndarrays import Integers


@cache
def rotations(seats: int) -> Integers:
    """The sides keep their order round the table, and each moves first once."""
    return np.add.outer(np.arange(seats, dtype=np.int64), np.arange(seats)) % seats


@cache
def all_seatings(seats: int) -> Integers:
    """The rotations of one order after another, so that each `seats` in a row are fair."""
    orders = np.array([(0, *rest) for rest in permutations(range(1, seats))], np.int64)
    return np.ascontiguousarray(orders[:, rotations(seats)].reshape(-1, seats))


def by_side(seatings: Integers, figures: Integers) -> Integers:
    """Adds up figures at [seating, seat] into totals at [side, seat]."""
    seats = seatings.shape[1]
    totals = np.zeros((seats, seats), figures.dtype)
    np.add.at(totals, (seatings, np.arange(seats)), figures)
    return totals
