"""The standings as a page shows them."""

import math
from typing import Any, NamedTuple

from tournament.records.results import Results, rank_marks
from tournament.reports.standings import fair_figure, legend
from tournament.runs.standings import Figures

Row = dict[Any, Any]

_RANKED_ON = {"win-rate": "win_rate", "won": "pairings_won", "vs-optimal": "vs_optimal"}
_MARGINS = {"win_rate": "margin", "vs_optimal": "vs_optimal_margin"}
_HEADINGS = {
    "win_rate": "Win rate",
    "first": "First",
    "second": "Second",
    "pairings_won": "Won",
    "vs_optimal": "Vs optimal",
}


class Column(NamedTuple):
    key: str
    heading: str
    is_optional: bool  # Whether a narrow screen goes without it.


class Standings:
    def __init__(self, run: Results) -> None:
        table = run.standings.assign(mark=rank_marks(run))
        defaults: Row = {"student": None}  # The earliest runs lack it, and have NaN in others.
        self.rows: list[Row] = [
            defaults | {key: None if value != value else value for key, value in row.items()}
            for row in table.to_dict("records")
        ]
        self.ranked_on = _RANKED_ON[run.rank_by]
        own = ["first", "second"] if run.baseline else ["pairings_won"]
        own = own if run.rules.players == 2 else []
        # One that says the same on every row is left out.
        keys = [
            key
            for key in _HEADINGS
            if key in ("win_rate", self.ranked_on)
            or (key in (*own, "vs_optimal") and _differ(self.rows, key))
        ]
        essential = (self.ranked_on, "vs_optimal", "win_rate")
        kept = sorted({*keys} & {*essential}, key=essential.index)[:2]
        self.columns = [Column(key, _HEADINGS[key], key not in kept) for key in keys]
        self.with_margins = {key for key in _MARGINS if any(self.margin(r, key) for r in self.rows)}
        self.fair_figure = fair_figure(run) if table.vs_optimal.notna().any() else ""
        # Each note with whether it is optional, as its column is.
        self.notes = [
            (note, about in _HEADINGS and about not in kept)
            for about, note in legend(run, on_page=True)
            if about in keys or about not in _HEADINGS
        ]
        self.plotted = "vs_optimal" if run.rank_by == "vs-optimal" else "win_rate"
        rates = table[self.plotted].dropna()
        self.even = 1 / run.rules.players if self.plotted == "win_rate" else 0.5
        self.axis = _axis(rates, self.even)
        self.has_stragglers = rates.min() < self.axis[0]

    def margin(self, row: Row, key: str) -> float:
        return row.get(_MARGINS[key]) or 0.0

    def projected(self, rows: list[Row]) -> list[Column]:
        """The few columns that the back of a room can take in."""
        return [
            each
            for each in self.columns
            if each.key == self.ranked_on or (not each.is_optional and _differ(rows, each.key))
        ]

    def along(self, rate: float) -> float:
        """Where it lies on the axis, in percent."""
        low, high = self.axis
        return round(100 * (min(max(rate, low), high) - low) / (high - low), 1)


def _differ(rows: list[Row], key: str) -> bool:
    return len({row[key] and round(row[key], 4) for row in rows}) > 1


def _axis(rates: Figures, even: float) -> tuple[float, float]:
    """The ends of the scale on which rates are drawn. It always includes an `even` share.

    It leaves out the lowest twentieth: one hopeless entrant must not flatten a class.
    """
    low = min(even - 0.05, rates.quantile(0.05, interpolation="lower") - 0.01)
    high = max(even + 0.05, rates.max() + 0.01)
    return max(0.0, math.floor(low * 20) / 20), min(1.0, math.ceil(round(high * 20, 9)) / 20)
