"""The standings as a page shows them: which columns it has, and the axis of its dots."""

from typing import NamedTuple

import pandas as pd

from tournament.records.frames import rows_of
from tournament.records.results import Results
from tournament.records.rows import Standing
from tournament.records.summary import moves, rank_marks
from tournament.reports.legend import even_share, lead_for_a_page, notes_for_a_page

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

LEAST_ON_THE_AXIS = 25  # Of the leaders. In a larger class, it is the better half.
_ROOM_FOR_A_DOT = 0.05  # At each end, as a share of the axis.
_SHORTEST_AXIS = 0.035  # So that it reaches a second label.
_TICK_STEPS = (1, 2, 3, 4, 5, 10, 15, 20, 25, 30)  # In points.
_ROOM_FOR_A_LABEL = 0.27  # As a share of the axis.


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

    @property
    def ticks(self) -> list[float]:
        """The rates to label: the even share, and whole points that are clear of it."""
        room = _ROOM_FOR_A_LABEL * (self.high - self.low)
        step = next(step for step in _TICK_STEPS if step / 100 >= room)
        start = round(100 * self.even) % step
        wholes = [points / 100 for points in range(start, 101, step)]
        on_axis = [rate for rate in wholes if self.low <= rate <= self.high]
        return sorted([self.even, *(rate for rate in on_axis if abs(rate - self.even) >= room)])


class PageStandings:
    """All that a template needs to lay out a run's standings."""

    def __init__(self, run: Results) -> None:
        self.rows = rows_of(run.standings, Standing)
        self.marks = rank_marks(run)
        self.moves = moves(run)
        self.has_students = any(row.student for row in self.rows)
        self.longest_name = max(len(row.name) for row in self.rows)
        self.ranked_on = _RANKED_ON[run.rank_by]
        self.columns = self._columns(run)
        self.keys_with_margins = {
            key for key in _HEADINGS if any(self.margin(row, key) for row in self.rows)
        }
        self.footnotes = self._footnotes(run)
        self.lead = lead_for_a_page(run)
        self.even_share = even_share(run)

        self.plotted = "vs_optimal" if run.rank_by == "vs-optimal" else "win_rate"
        players = 2 if self.plotted == "vs_optimal" else run.rules.players
        rates = run.standings[self.plotted].dropna()
        self.axis = axis_for(rates, even=1 / players)
        self.has_dots_off_the_scale = rates.min() < self.axis.low

    def has_won(self, row: Standing) -> bool:
        """Say whether a row is first, and by more than luck."""
        return row.rank == 1 and not row.rank_uncertain

    def margin(self, row: Standing, key: str) -> float:
        """Return the margin of one of a row's figures, or 0 if it has none."""
        if key == "win_rate":
            return row.margin
        if key == "vs_optimal":
            return row.vs_optimal_margin or 0.0
        return 0.0

    def columns_to_project(self, rows: list[Standing]) -> list[Column]:
        """Return the few columns that the back of a room can take in."""
        if self.even_share:  # Beside it, a figure from a game for two would mislead.
            return [column for column in self.columns if column.key in (self.ranked_on, "win_rate")]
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
    """Fit an axis to the leaders and the even share: the hopeless must not flatten a class."""
    leaders = rates.nlargest(max(LEAST_ON_THE_AXIS, len(rates) // 2))
    lower, upper = leaders.quantile([0.25, 0.75])
    far_below = lower - 1.5 * (upper - lower)  # Tukey's fence.
    low = min(even, leaders[leaders >= far_below].min())
    high = max(even, leaders.max())
    room = max(_ROOM_FOR_A_DOT * (high - low), (_SHORTEST_AXIS - (high - low)) / 2)
    return Axis(max(0.0, low - room), even, min(1.0, high + room))
