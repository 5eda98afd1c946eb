"""The numbers behind a page's hold maps, which templates/maps.js draws."""

import math

import numpy as np

from tournament.analysis.thresholds import hold_thresholds
from tournament.engine.ndarrays import Floats
from tournament.pig.decisions import Decisions
from tournament.reports.rendering import packed

MAX_CELLS = 150  # Along a side.
NEVER_THERE = -1


class HoldMaps:
    """Makes the maps of one run's strategies, on the same scales as that of optimal play.

    At [score, opponent_score], a map has the turn total at which a turn first ends, by holding or
    at the goal. It has NEVER_THERE at scores that the strategy never has, and was not asked about.
    """

    def __init__(self, optimal: Decisions, *, is_partial: bool = False) -> None:
        self.is_partial = is_partial  # Whether a strategy may have choices that no map shows.
        self.goal = optimal.goal
        self.step = math.ceil(self.goal / MAX_CELLS)  # Between the scores that are drawn.
        self.size = math.ceil(self.goal / self.step)
        self._points_to_goal = np.arange(self.goal, 0, -1)[:, np.newaxis]
        thresholds = hold_thresholds(optimal)
        self.optimal = self._packed(thresholds)

        # The ends of the two colour scales. A few extremes must not flatten the rest.
        holds = thresholds[np.isfinite(thresholds)]
        usual, high = np.percentile(holds if len(holds) else self._points_to_goal, [50, 99])
        self.highest_total = _round_up(high)
        self.largest_difference = _round_up(usual / 2)

    def of(self, decisions: Decisions) -> str:
        """Return a strategy's map, packed for a page."""
        return self._packed(hold_thresholds(decisions))

    def _packed(self, thresholds: Floats) -> str:
        ends = np.minimum(thresholds, self._points_to_goal)
        return packed(np.nan_to_num(ends, nan=NEVER_THERE)[:: self.step, :: self.step])


def _round_up(number: float) -> int:
    """Round up to a number whose half is whole too, since that is a label on the scale."""
    unit = 10 if number > 10 else 2
    return unit * math.ceil(number / unit)
