"""The numbers behind a page's hold maps, which templates/maps.js draws."""

import math

import numpy as np

from tournament.analysis.thresholds import hold_thresholds
from tournament.engine.ndarrays import Floats
from tournament.pig.decisions import Decisions
from tournament.reports.rendering import packed

MAX_CELLS = 150  # Along a side.


class HoldMaps:
    """Makes the maps of one run's strategies, on the same scales as that of optimal play.

    At [score, opponent_score], a map has the turn total at which a turn first ends, by holding or
    at the goal. At scores that the strategy never has, it is negative, and only for the eye.
    """

    def __init__(self, optimal: Decisions, *, is_partial: bool = False) -> None:
        self.is_partial = is_partial  # Whether a strategy may have choices that no map shows.
        self.goal = optimal.goal
        self.step = math.ceil(self.goal / MAX_CELLS)  # Between the scores that are drawn.
        self._points_to_goal = np.arange(self.goal, 0, -1)[:, np.newaxis]
        thresholds = hold_thresholds(optimal)
        self._optimal_ends = self._up_to_the_goal(thresholds)
        self.optimal = self._packed(self._optimal_ends)

        # The ends of the two colour scales. A few extremes must not flatten the rest.
        holds = thresholds[np.isfinite(thresholds)]
        usual, high = np.percentile(holds if len(holds) else self._points_to_goal, [50, 99])
        self.highest_total = _round_up(high)
        self.largest_difference = _round_up(usual / 2)

    def of(self, decisions: Decisions) -> str:
        """Return a strategy's map, packed for a page."""
        ends = self._up_to_the_goal(hold_thresholds(decisions))
        is_reached = ~np.isnan(ends)
        if np.array_equal(ends[is_reached], self._optimal_ends[is_reached]):
            whole = self._optimal_ends
        else:
            whole = self._up_to_the_goal(_without_gaps(ends))
        return self._packed(np.where(is_reached, whole, -whole))

    def _up_to_the_goal(self, turn_totals: Floats) -> Floats:
        return np.minimum(turn_totals, self._points_to_goal)

    def _packed(self, ends: Floats) -> str:
        return packed(ends[:: self.step, :: self.step])


def _without_gaps(ends: Floats) -> Floats:
    """Fill each gap from the next lower score, or else from the next lower opponent's score."""
    by_score = _filled_from_earlier_rows(ends)
    return _filled_from_earlier_rows(by_score.T).T


def _filled_from_earlier_rows(values: Floats) -> Floats:
    rows = np.arange(len(values))[:, np.newaxis]
    last_row_with_a_value = np.maximum.accumulate(np.where(np.isnan(values), 0, rows), axis=0)
    return np.take_along_axis(values, last_row_with_a_value, axis=0)


def _round_up(number: float) -> int:
    """Round up to a number whose half is whole too, since that is a label on the scale."""
    unit = 10 if number > 10 else 2
    return unit * math.ceil(number / unit)
