"""The numbers behind a page's hold maps, which templates/maps.js draws."""

import math

import numpy as np

from tournament.analysis.thresholds import hold_thresholds
from tournament.engine.compiling import Floats
from tournament.pig.decisions import Decisions
from tournament.reports.rendering import packed

MAX_CELLS = 150  # Along a side.


class HoldMaps:
    """A map holds the turn total at which a turn first ends, by holding or at the goal.

    It is negative at scores that the strategy never has, where it is only for the eye.
    """

    def __init__(self, optimal: Decisions) -> None:
        self.goal, self.step = optimal.goal, math.ceil(optimal.goal / MAX_CELLS)
        self._room = np.arange(self.goal, 0, -1)[:, None]
        thresholds = hold_thresholds(optimal)
        self._optimal = np.minimum(thresholds, self._room)
        self.optimal = self._packed(self._optimal)
        holds = thresholds[np.isfinite(thresholds)]
        # The ends of the two colour scales. A few extremes must not flatten the rest.
        usual, high = np.percentile(holds if len(holds) else self._room, [50, 99])
        self.top, self.reach = _round_number(high), _round_number(usual / 2)

    def of(self, decisions: Decisions) -> str:
        ends = np.minimum(hold_thresholds(decisions), self._room)
        is_reached = ~np.isnan(ends)
        is_optimal = (ends == self._optimal)[is_reached].all()
        drawn = self._optimal if is_optimal else np.minimum(_without_gaps(ends), self._room)
        return self._packed(np.where(is_reached, drawn, -drawn))

    def _packed(self, ends: Floats) -> str:
        return packed(ends[:: self.step, :: self.step])


def _without_gaps(values: Floats) -> Floats:
    """Each gap takes the value at the next lower score, or else the next lower opponent's."""
    for axis, places in enumerate(np.indices(values.shape)):
        latest = np.maximum.accumulate(np.where(np.isnan(values), 0, places), axis)
        values = np.take_along_axis(values, latest, axis)
    return values


def _round_number(at_least: float) -> int:
    unit = 10 if at_least > 10 else 2
    return unit * math.ceil(at_least / unit)
