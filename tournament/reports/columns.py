"""The standings as a page shows them: which columns it has, and the axis of its dots."""

import math
from typing import NamedTuple

import pandas as pd

from tournament.records.frames import rows_of
from tournament.records.results import Results
from tournament.records.rows import Standing
from tournament.records.summary import rank_marks
from tournament.reports.legend import fair_figure, notes_for_a_page

COLUMNS_ON_A_PHONE = 2
DECIMALS_SHOWN = 4  # Of a rate as a fraction.

_RANKED_ON = {"win-rate": "win_rate", "won": "pairings_won", "vs-optimal": "vs_optimal"}
_HEADINGS = {
    "win_rate": "Win rate",
    "first": "First",
    "second": "Second",
    "pairings_won": "Won",
    "vs_optimal": "Vs optimal",
}

# An axis has steps of a twentieth. It reaches a step past an even share, and a little past a dot.
_STEPS = 20
_ROOM_FOR_A_DOT = 0.01
_SHARE_LEFT_OFF = 0.05


class Column(NamedTuple):
    key: str  # A field of `Standing`.
    heading: str
    is_optional: bool  # Whether a narrow screen goes without it.


class Footnote(NamedTuple):
    text: str
    is_optional: bool  # As its column is.


class Axis(NamedTuple):
    """The scale along which rates are drawn as dots."""

    low: float
    even: float  # The share that every player would win if all were alike.
    high: float

    def place_of(self, rate: float) -> float:
        """Return how far along a rate lies, in percent. One that is off the scale is at its end."""
        on_scale = min(max(rate, self.low), self.high)
        return round(100 * (on_scale - self.low) / (self.high - self.low), 1)


class PageStandings:
    """All that a template needs to lay out a run's standings."""

    def __init__(self, run: Results) -> None:
        self.rows = rows_of(run.standings, Standing)
        self.marks = rank_marks(run)
        self.has_students = any(row.student for row in self.rows)
        self.longest_name = max(len(row.name) for row in self.rows)
        self.ranked_on = _RANKED_ON[run.rank_by]
        self.columns = self._columns(run)
        self.keys_with_margins = {
            key for key in _HEADINGS if any(self.margin(row, key) for row in self.rows)
        }
        self.footnotes = self._footnotes(run)
        self.fair_figure = fair_figure(run) if run.standings.vs_optimal.notna().any() else ""

        self.plotted = "vs_optimal" if run.rank_by == "vs-optimal" else "win_rate"
        players = 2 if self.plotted == "vs_optimal" else run.rules.players
        rates = run.standings[self.plotted].dropna()
        self.axis = axis_for(rates, even=1 / players)
        self.has_dots_off_the_scale = rates.min() < self.axis.low

    def margin(self, row: Standing, key: str) -> float:
        """Return the margin of one of a row's figures, or 0 if it has none."""
        if key == "win_rate":
            return row.margin
        if key == "vs_optimal":
            return row.vs_optimal_margin or 0.0
        return 0.0

    def columns_to_project(self, rows: list[Standing]) -> list[Column]:
        """Return the few columns that the back of a room can take in."""
        return [
            column
            for column in self.columns
            if column.key == self.ranked_on
            or (not column.is_optional and _varies(column.key, rows))
        ]

    def _columns(self, run: Results) -> list[Column]:
        """Choose the columns. One that says the same on every row is left out, if it may be."""
        required = {"win_rate", self.ranked_on}
        telling = {key for key in _further_keys(run) if _varies(key, self.rows)}
        keys = [key for key in _HEADINGS if key in required | telling]
        most_wanted_first = dict.fromkeys([self.ranked_on, "vs_optimal", "win_rate"])
        on_a_phone = [key for key in most_wanted_first if key in keys][:COLUMNS_ON_A_PHONE]
        return [Column(key, _HEADINGS[key], is_optional=key not in on_a_phone) for key in keys]

    def _footnotes(self, run: Results) -> list[Footnote]:
        """A note about a column comes and goes with it."""
        columns = {column.key: column for column in self.columns}
        footnotes = []
        for note in notes_for_a_page(run):
            if note.column is None:
                footnotes.append(Footnote(note.text, is_optional=False))
            elif note.column in columns:
                footnotes.append(Footnote(note.text, columns[note.column].is_optional))
        return footnotes


def _further_keys(run: Results) -> list[str]:
    """Return the figures besides the win rate that mean something in this run."""
    if run.rules.players > 2:
        return ["vs_optimal"]
    if run.baseline:
        return ["first", "second", "vs_optimal"]
    return ["pairings_won", "vs_optimal"]


def _varies(key: str, rows: list[Standing]) -> bool:
    figures = [getattr(row, key) for row in rows]
    as_shown = {None if figure is None else round(figure, DECIMALS_SHOWN) for figure in figures}
    return len(as_shown) > 1


def axis_for(rates: "pd.Series[float]", even: float) -> Axis:
    """Fit an axis to all but the lowest rates: one hopeless entrant must not flatten a class."""
    lowest = rates.quantile(_SHARE_LEFT_OFF, interpolation="lower")
    low = min(even - 1 / _STEPS, lowest - _ROOM_FOR_A_DOT)
    high = max(even + 1 / _STEPS, rates.max() + _ROOM_FOR_A_DOT)
    steps_to_low = math.floor(low * _STEPS)
    steps_to_high = math.ceil(round(high * _STEPS, 9))  # A rounding error must not add a step.
    return Axis(max(0.0, steps_to_low / _STEPS), even, min(1.0, steps_to_high / _STEPS))
