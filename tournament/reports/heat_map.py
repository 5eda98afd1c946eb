"""The figures of every pairing, from which templates/pairings.js draws the heat map."""

import numpy as np
import pandas as pd

from tournament.records.results import Results
from tournament.reports.rendering import packed
from tournament.runs.standings import from_each_side

MAX_IN_HEAT_MAP = 100
# The colour deepens at these distances from 50%, in points. Leaders differ by less than one point
# and routs by tens, so even steps would leave the leaders blank.
STEPS = (0.3, 1, 3, 10)

_FIGURES = ["win_rate", "first", "second", "margin"]
_HUNDREDTHS_OF_A_POINT = 10_000
_DID_NOT_MEET = -1


class HeatMap:
    """A run's pairings, for a page. It draws only the top ones, but can tell of any."""

    def __init__(self, run: Results) -> None:
        names = run.standings.name.tolist()
        sides = from_each_side(run.pairings)
        self.figures = _packed_figures(sides, names, [run.baseline] if run.baseline else names)
        self.size = min(len(names), MAX_IN_HEAT_MAP)
        self.steps = STEPS

    @property
    def scale_labels(self) -> list[str]:
        """The win rates at which the colour changes, from the lowest."""
        below = [50 - step for step in reversed(STEPS)]
        above = [50 + step for step in STEPS]
        return [f"{rate:g}%" for rate in [*below, 50, *above]]


def _packed_figures(sides: pd.DataFrame, names: list[str], opponents: list[str]) -> str:
    """Pack whole hundredths of a point, at [figure, entrant, opponent]."""
    sides = sides[sides.name.isin(names)]
    rows = pd.Index(names).get_indexer(pd.Index(sides.name))
    columns = pd.Index(opponents).get_indexer(pd.Index(sides.opponent))
    grid = np.full((len(_FIGURES), len(names), len(opponents)), _DID_NOT_MEET, np.int16)
    for layer, figure in zip(grid, _FIGURES, strict=True):
        hundredths = np.rint(_HUNDREDTHS_OF_A_POINT * sides[figure].to_numpy())
        if figure == "margin":  # 0 means "exact", so no margin may round down to it.
            hundredths[(hundredths == 0) & (sides.margin > 0)] = 1
        layer[rows, columns] = hundredths
    return packed(grid)
