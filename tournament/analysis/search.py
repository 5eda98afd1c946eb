"""Looks for the highest point of a grid within a budget of trials."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from random import Random

Point = tuple[int, ...]
Measure = Callable[
    [list[Point]], Iterable[float]
]  # Many at once, so that they can run in parallel.

BUDGET = 300
MAX_BUDGET = 1_000_000
BATCH = 12


def search(sizes: Sequence[int], start: Point, measure: Measure, budget: int, rng: Random) -> None:
    """Measure the whole grid if the budget allows, or else climb, jump and climb again."""
    if math.prod(sizes) <= budget:
        points = list(product(*map(range, sizes)))
        for first in range(0, len(points), 4 * BATCH):
            list(measure(points[first : first + 4 * BATCH]))
        return
    heights: dict[Point, float] = {}

    def try_new(points: Iterable[Iterable[int]]) -> int:
        inside = (
            tuple(min(max(i, 0), size - 1) for i, size in zip(p, sizes, strict=True))
            for p in points
        )
        new = [point for point in dict.fromkeys(inside) if point not in heights][
            : budget - len(heights)
        ]
        heights.update(zip(new, measure(new), strict=True))
        return len(new)

    def best() -> Point:
        return max(heights, key=heights.__getitem__)

    def anywhere(count: int) -> list[Point]:
        return [tuple(map(rng.randrange, sizes)) for _ in range(count)]

    try_new([start, *anywhere(budget // 10)])
    steps = [max(1, size // 4) for size in sizes]
    while len(heights) < budget:
        here = best()
        try_new(
            [index + direction * steps[axis] * (axis == moved) for axis, index in enumerate(here)]
            for moved in range(len(sizes))
            for direction in (-1, 1)
        )
        if best() != here:
            continue
        if max(steps) > 1:
            steps = [max(1, step // 2) for step in steps]
            continue
        # No single parameter helps, so move several at once: the peak may lie along a ridge.
        spreads = [max(1, size / 12) for size in sizes]
        while best() == here and len(heights) < budget:
            jumps = [
                [
                    round(rng.gauss(index, spread)) if rng.random() < 0.5 else index
                    for index, spread in zip(here, spreads, strict=True)
                ]
                for _ in range(BATCH)
            ]
            if not try_new(jumps):
                try_new(anywhere(BATCH))
