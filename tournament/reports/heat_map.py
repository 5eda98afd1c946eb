"""The figures of every pairing, from which templates/pairings.js draws the heat map."""

import numpy as np
import pandas as pd

from tournament.records.results import Results
from tournament.reports.rendering import packed
from tournament.runs.standings import from_each_side

MAX_IN_HEAT_MAP = 100
REACHES = (1, 2, 4, 6, 8, 10, 14, 20, 30, 40, 50)  # Of the scale, in points either side of 50%.
SHARE_WITHIN_REACH = 0.8  # A few routs must not flatten the rest.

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
        self.reach = _reach(sides[sides.name.isin(names[: self.size])])

    @property
    def scale_labels(self) -> list[str]:
        labels = [f"{50 + share * self.reach:g}%" for share in (-1, -0.5, 0, 0.5, 1)]
        if self.reach < 50:
            labels[0] = f"≤ {labels[0]}"
            labels[-1] = f"≥ {labels[-1]}"
        return labels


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


def _reach(sides: pd.DataFrame) -> int:
    points_from_even = 100 * abs(sides.win_rate - 0.5)
    needed = points_from_even.quantile(SHARE_WITHIN_REACH)
    return next(reach for reach in REACHES if reach >= needed)
