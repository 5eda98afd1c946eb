"""Looks for the highest point of a grid within a budget of trials. It knows nothing of Pig."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from random import Random

Point = tuple[int, ...]  # An index along each axis.
# It gives the height of many points at once, so that they can be measured in parallel.
Measure = Callable[[list[Point]], Sequence[float]]

BUDGET = 300
MAX_BUDGET = 1_000_000

_POINTS_AT_ONCE = 48  # When the whole grid is measured.
_JUMPS_AT_ONCE = 12
_BUDGET_PER_RANDOM_START = 10
_FIRST_STEPS_PER_AXIS = 4
_JUMPS_PER_AXIS = 12  # An axis is as long as this many typical jumps.


def search(sizes: Sequence[int], start: Point, measure: Measure, budget: int, rng: Random) -> None:
    """Measure the whole grid if the budget allows, or else climb, jump and climb again."""
    if math.prod(sizes) <= budget:
        _measure_all(sizes, measure)
    else:
        _Climb(sizes, measure, budget, rng).climb_from(start)


def _measure_all(sizes: Sequence[int], measure: Measure) -> None:
    points = list(product(*(range(size) for size in sizes)))
    for first in range(0, len(points), _POINTS_AT_ONCE):
        measure(points[first : first + _POINTS_AT_ONCE])


class _Climb:
    """A search that always moves on from the highest point that it has measured."""

    def __init__(self, sizes: Sequence[int], measure: Measure, budget: int, rng: Random) -> None:
        self._sizes = sizes
        self._measure = measure
        self._budget = budget
        self._rng = rng
        self._heights: dict[Point, float] = {}

    def climb_from(self, start: Point) -> None:
        """Step along each axis, halve the steps when none helps, and jump once they are all 1."""
        self._try([start, *self._random_points(self._budget // _BUDGET_PER_RANDOM_START)])
        steps = [max(1, size // _FIRST_STEPS_PER_AXIS) for size in self._sizes]
        while self._trials_left():
            here = self._highest()
            self._try(_neighbours(here, steps))
            if self._highest() != here:
                continue
            if max(steps) > 1:
                steps = [max(1, step // 2) for step in steps]
            else:
                self._jump_until_higher(here)

    def _jump_until_higher(self, here: Point) -> None:
        """Move along several axes at once, since the peak may lie along a ridge."""
        while self._highest() == here and self._trials_left():
            new_points = self._try([self._jump_from(here) for _ in range(_JUMPS_AT_ONCE)])
            if not new_points:
                self._try(self._random_points(_JUMPS_AT_ONCE))

    def _jump_from(self, here: Point) -> Point:
        landing = list(here)
        for axis, size in enumerate(self._sizes):
            if self._rng.random() < 0.5:
                spread = max(1, size / _JUMPS_PER_AXIS)
                landing[axis] = round(self._rng.gauss(here[axis], spread))
        return tuple(landing)

    def _random_points(self, count: int) -> list[Point]:
        return [tuple(self._rng.randrange(size) for size in self._sizes) for _ in range(count)]

    def _try(self, points: Iterable[Point]) -> list[Point]:
        """Measure the points that are new, as far as the budget allows, and return those."""
        distinct = dict.fromkeys(self._nearest_on_grid(point) for point in points)
        new_points = [point for point in distinct if point not in self._heights]
        new_points = new_points[: self._trials_left()]
        self._heights.update(zip(new_points, self._measure(new_points), strict=True))
        return new_points

    def _nearest_on_grid(self, point: Point) -> Point:
        return tuple(
            min(max(index, 0), size - 1) for index, size in zip(point, self._sizes, strict=True)
        )

    def _highest(self) -> Point:
        return max(self._heights, key=lambda point: self._heights[point])

    def _trials_left(self) -> int:
        return self._budget - len(self._heights)


def _neighbours(here: Point, steps: Sequence[int]) -> list[Point]:
    """Return the points that are one step down or up along one axis."""
    neighbours = []
    for axis, step in enumerate(steps):
        for move in (-step, step):
            neighbour = list(here)
            neighbour[axis] += move
            neighbours.append(tuple(neighbour))
    return neighbours
