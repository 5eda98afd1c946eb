"""A finished run: all that is printed, saved and reported, and what `tournament.run` returns."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tournament.engine.mistakes import Mistake
from tournament.engine.perfect import OPTIMAL_AT_A_TABLE
from tournament.entrants.notices import Notice, Rejection
from tournament.options.options import RANKINGS
from tournament.pig.decisions import Decisions
from tournament.pig.rules import Rules
from tournament.records.rows import LoadedWith
from tournament.submissions.sources import Student
from tournament.support.errors import TournamentError
from tournament.support.text import percent, printable

FOR_TWO = (
    "Vs optimal is the win rate in a game for two players against perfect play, whoever else "
    "entered."
)
NO_MATRIX = "With more than two players nobody meets head to head."
TABLE_COLUMNS = ["names", "games", "win_rates", "margins"]


class SavedEntrant(NamedTuple):
    """One entrant that played, the baseline included."""

    name: str
    sha256: str  # Of its file.
    decisions: str | None  # The digest under which its decisions are kept. None if it is live.
    why_live: str | None
    decisions_for_two: str | None = None  # In a run with more players, those against optimal play.


@dataclass(eq=False, repr=False)
class Results:
    """The outcome of a tournament. Columns and keys are those of run.json."""

    version: str
    command: str  # The command line that reproduces it.
    rules: Rules
    seed: int
    turn_limit: int
    baseline: str | None
    entrants: list[SavedEntrant]
    standings: pd.DataFrame
    pairings: pd.DataFrame
    rejections: list[Rejection]
    notices: list[Notice]
    decisions: Mapping[str, Decisions]  # By digest.
    missing: Sequence[Student] = ()  # On the roster, with no submission.
    rank_by: str = RANKINGS[0]
    built_in: Sequence[str] = ()  # Which of the entrants are.
    # By name. Those of a solvable entrant follow from its decisions.
    live_mistakes: Mapping[str, list[Mistake]] = field(default_factory=dict)
    is_anonymous: bool = False  # If so, its seed is withheld.
    # With more than two players, these take the place of the pairings.
    tables: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=TABLE_COLUMNS))
    loaded_with: LoadedWith = field(default_factory=LoadedWith)

    @property
    def names(self) -> list[str]:
        """Of all who played or were rejected."""
        return [each.name for each in self.entrants] + [each.name for each in self.rejections]

    @cached_property
    def rejected(self) -> list[dict[str, Any]]:
        if "student" not in self.standings:  # One of the earliest runs.
            return [each.row() for each in self.rejections]
        return [
            each.row() | {"student": each.student and each.student.row(), "code": each.code}
            for each in self.rejections
        ]

    @cached_property
    def warnings(self) -> list[dict[str, Any]]:
        return [each.row() for each in self.notices]

    @cached_property
    def matrix(self) -> pd.DataFrame:
        """Each row's win rate against each column."""
        return head_to_head(self)

    def __repr__(self) -> str:
        table = pd.DataFrame(shown_columns(self)).map(printable)
        return "\n".join([table.to_string(index=False), *self._remarks()])

    def _repr_html_(self) -> str:
        remarks = pd.DataFrame(self._remarks()).to_html(index=False, header=False, border=0)
        return pd.DataFrame(shown_columns(self)).map(printable).to_html(index=False) + remarks

    def _remarks(self) -> list[str]:
        lines = [f"{self.rules}, seed {self.seed}"]
        lines += [FOR_TWO] * (self.rules.players > 2) + optimal_at_a_table(self)
        lines += [f"Rejected: {each}" for each in self.rejections]
        lines += [f"Missing: {each.name}" for each in self.missing]
        return list(map(printable, [*lines, *(f"Warning: {each}" for each in self.notices)]))


def digests_for_two(run: Results) -> dict[str, str | None]:
    """By name: those of the decisions that are compared with optimal play."""
    is_for_two = run.rules.players == 2
    return {e.name: e.decisions if is_for_two else e.decisions_for_two for e in run.entrants}


def has_optimal(run: Results) -> bool:
    """Whether any entrant plays a game for two perfectly."""
    return bool(((run.standings.vs_optimal - 0.5).abs() < 1e-12).any())


def optimal_at_a_table(run: Results) -> list[str]:
    is_seated = run.rules.players > 2 and (has_optimal(run) or "optimal" in run.built_in)
    return [OPTIMAL_AT_A_TABLE] * is_seated


def is_sample(run: Results) -> bool:
    """Whether its tables were drawn at random, rather than each being played once."""
    if run.baseline or run.rules.players == 2:
        return False
    possible = math.comb(len(run.standings), run.rules.players)
    return not possible == len(run.tables) == len({*map(frozenset, run.tables.names)})


def games_in(run: Results) -> "pd.Series[int]":
    """In each pairing, or at each table."""
    return (run.pairings if run.rules.players == 2 else run.tables).games


def head_to_head(run: Results, top: int | None = None) -> pd.DataFrame:
    """Each row's win rate against each column, in order of rank."""
    if run.rules.players > 2:
        raise TournamentError(f"{NO_MATRIX} `tables` has each table's win rates.")
    rows = pd.Index(run.standings.name[:top], name="name")
    columns = pd.Index([run.baseline] if run.baseline else rows, name="opponent")
    rates = np.full((len(rows), len(columns)), np.nan)
    a, b, rate = run.pairings.a, run.pairings.b, run.pairings.win_rate.to_numpy()
    for own, other, won in ((a, b, rate), (b, a, 1 - rate)):
        row, column = rows.get_indexer(pd.Index(own)), columns.get_indexer(pd.Index(other))
        shown = (row >= 0) & (column >= 0)
        rates[row[shown], column[shown]] = won[shown]
    return pd.DataFrame(rates, rows, columns)


def for_a_spreadsheet(standings: pd.DataFrame) -> pd.DataFrame:
    """A student takes three columns, if anyone has one."""
    if "student" not in standings or not any(standings.student):
        return standings
    parts = {"student": "name", "student_id": "id", "late": "late"}
    return standings.assign(
        **{
            column: pd.Series([each and each[key] for each in standings.student], dtype=object)
            for column, key in parts.items()
        }
    )


def rank_marks(run: Results) -> list[str]:
    shared = run.standings["rank"].duplicated(keep=False)
    uncertain = run.standings.rank_uncertain
    return ["=" * a + "?" * b for a, b in zip(shared.tolist(), uncertain.tolist(), strict=True)]


def margin_text(margin: float) -> str:
    return f"±{100 * margin:.{2 if margin >= 5e-5 else 4}f}" if margin else "exact"


def vs_optimal_text(row: Mapping[Any, Any]) -> str:
    if math.isnan(row["vs_optimal"]):
        return "-"
    margin = row.get("vs_optimal_margin")
    return (
        f"{percent(row['vs_optimal'])} {margin_text(margin)}"
        if margin
        else percent(row["vs_optimal"])
    )


def shows_simulated(run: Results) -> bool:
    """Pooled over pairings of unequal length, it would not be comparable with the win rate."""
    games, rows = games_in(run), run.standings
    # At a larger table that was not solved, it is the win rate itself.
    tells_more = not rows.live.all() if run.rules.players == 2 else not rows.margin.any()
    return not run.baseline and games.min() == games.max() > 0 and tells_more


def shown_columns(run: Results, top: int | None = None) -> dict[str, list[str]]:
    """The standings as people read them, by heading."""
    rows = run.standings[:top].assign(mark=rank_marks(run)[:top]).to_dict("records")
    digits = len(str(rows[-1]["rank"]))
    columns = {
        "Rank": [f"{row['rank']:>{digits}}{row['mark']}" for row in rows],
        "Strategy": [row["name"] for row in rows],
        "Win rate": [percent(row["win_rate"]) for row in rows],
        "Margin": [margin_text(row["margin"]) for row in rows],
    }
    if shows_simulated(run):
        columns["Simulated"] = [percent(row["simulated"]) for row in rows]
    if run.rules.players == 2 and run.baseline:
        columns["First"] = [percent(row["first"]) for row in rows]
        columns["Second"] = [percent(row["second"]) for row in rows]
    elif run.rules.players == 2:
        columns["Won"] = [f"{row['pairings_won']}/{row['pairings']}" for row in rows]
    return columns | {"Vs optimal": list(map(vs_optimal_text, rows))}
