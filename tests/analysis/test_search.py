"""The ranges that `tune` reads, and its search, without any strategy."""

from random import Random

import numpy as np
import pytest
from pytest import approx

from tournament import TournamentError
from tournament.analysis.ranges import axes_from_text, axes_of
from tournament.analysis.search import search


def values_of(axis):
    return [axis.value(index) for index in range(axis.size)]


@pytest.mark.parametrize(
    ("given", "values"),
    [
        ("18..21", [18, 19, 20, 21]),
        ("15..31:5", [15, 20, 25, 30]),
        ("0.1..0.3", [0.1, 0.2, 0.3]),
        ("-1 .. 0 : 0.5", [-1.0, -0.5, 0.0]),
        ("bold, 2, true", ["bold", 2, True]),
        ("6,12", [6, 12]),
        (np.array([6, 12]), [6, 12]),
        (range(12, 5, -6), [6, 12]),
        (iter([6, 12, 6]), [6, 12]),
    ],
)
def test_a_range_gives_plain_values(given, values):
    [axis] = axes_of({"limit": given})
    assert values_of(axis) == values
    assert list(map(type, values_of(axis))) == list(map(type, values))


@pytest.mark.parametrize(
    ("values", "default", "first"),
    [("10..30:5", 21, 20), ("10..40:5", 99, 25), ("a,b,c", "c", "c"), ("a,b,c", None, "a")],
)
def test_a_search_starts_near_the_default(values, default, first):
    [axis] = axes_from_text([f"limit={values}"])
    assert axis.value(axis.start(default)) == first


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (["limit=9..5"], "is empty"),
        (["limit=1..5:0"], "is empty"),
        (["limit="], "A range looks like"),
        (["limit=a..b"], "A range looks like"),
        (["limit", "=", "1..5"], "with no spaces"),
        (["limit=1..5", "limit=2"], "two ranges"),
    ],
)
def test_bad_text_is_refused(texts, cause):
    with pytest.raises(TournamentError, match=cause):
        axes_from_text(texts)


def searched(sizes, start, height, budget):
    """Return the points that a search measures, in order."""
    measured = []

    def measure(points):
        measured.extend(points)
        return [height(point) for point in points]

    search(sizes, start, measure, budget, Random(1))
    return measured


def test_a_small_grid_is_measured_in_full():
    assert searched([2, 2], (1, 1), sum, budget=4) == [(0, 0), (0, 1), (1, 0), (1, 1)]


def test_the_peak_of_a_large_grid_is_found_within_the_budget():
    def height(point):
        return -abs(point[0] - 317) - abs(point[1] - 640)

    measured = searched([1000, 1000], (900, 10), height, budget=90)
    assert len(measured) == len(set(measured)) == 90
    assert max(measured, key=height) == approx((317, 640), abs=3)


def test_a_ridge_is_climbed_although_no_single_step_helps():
    def height(point):
        return sum(point) - 3 * abs(point[0] - point[1])

    assert max(searched([30, 30], (0, 0), height, budget=300), key=height) == (29, 29)
