"""A finished run: all that is printed, saved and reported, and what `tournament.run` returns."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from tournament.engine.mistakes import Mistake
from tournament.entrants.notices import Notice, Rejection
from tournament.options.options import RANKINGS
from tournament.pig.decisions import Decisions
from tournament.pig.rules import Rules
from tournament.records import summary
from tournament.records.conversions import rejected_row, student_from, warning_row
from tournament.records.frames import frame_of
from tournament.records.rows import (
    USUAL_WORKING_FOLDER,
    Alias,
    LoadedWith,
    RejectedRow,
    SavedEntrant,
    TableResult,
    WarningRow,
)
from tournament.submissions.own_work import OwnWork
from tournament.submissions.sources import Student
from tournament.support.errors import TournamentError

NO_MATRIX = "With more than two players nobody meets head to head."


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
    format: int = 1  # That of its files.
    missing: Sequence[Student] = ()  # On the roster, with no submission.
    rank_by: str = RANKINGS[0]
    built_in: Sequence[str] = ()  # The names of the entrants that are built-ins.
    # By name. Those of a solvable entrant follow from its decisions.
    live_mistakes: Mapping[str, list[Mistake]] = field(default_factory=dict)
    is_anonymous: bool = False  # If so, its seed is withheld.
    # With more than two players, these take the place of the pairings.
    tables: pd.DataFrame = field(default_factory=lambda: frame_of([], TableResult))
    loaded_with: LoadedWith = field(default_factory=LoadedWith)
    working_folder: str = USUAL_WORKING_FOLDER  # Where its paths start.
    private: Sequence[str] = ()  # Files that its sandbox hid, besides those that it always does.
    aliases: Sequence[Alias] = ()  # Only an update has any. See aliases.py.
    own_work: Sequence[OwnWork] | None = None  # What a server entered, in place of typed paths.

    @property
    def names(self) -> list[str]:
        """The names of all who played or were rejected."""
        played = [entrant.name for entrant in self.entrants]
        return played + [rejection.name for rejection in self.rejections]

    @cached_property
    def rejected(self) -> list[RejectedRow]:
        """The entrants that could not play, and why."""
        return [rejected_row(rejection) for rejection in self.rejections]

    @cached_property
    def warnings(self) -> list[WarningRow]:
        """What is worth knowing, but stopped nobody from playing."""
        return [warning_row(notice) for notice in self.notices]

    @cached_property
    def matrix(self) -> pd.DataFrame:
        """Each row's win rate against each column."""
        return head_to_head(self)

    def __repr__(self) -> str:
        return summary.as_text(self)

    def _repr_html_(self) -> str:
        return summary.as_html(self)


def head_to_head(run: Results, top: int | None = None) -> pd.DataFrame:
    """Return each row's win rate against each column, in order of rank. NaN is no pairing."""
    if run.rules.players > 2:
        raise TournamentError(f"{NO_MATRIX} `tables` has each table's win rates.")
    rows = pd.Index(run.standings.name[:top], name="name")
    columns = pd.Index([run.baseline] if run.baseline else rows, name="opponent")
    matrix = np.full((len(rows), len(columns)), np.nan)

    def fill(
        names: "pd.Series[str]", opponents: "pd.Series[str]", rates: "pd.Series[float]"
    ) -> None:
        row = rows.get_indexer(pd.Index(names))
        column = columns.get_indexer(pd.Index(opponents))
        is_shown = (row >= 0) & (column >= 0)
        matrix[row[is_shown], column[is_shown]] = rates[is_shown]

    fill(run.pairings.a, run.pairings.b, run.pairings.win_rate)
    fill(run.pairings.b, run.pairings.a, 1 - run.pairings.win_rate)
    return pd.DataFrame(matrix, rows, columns)


def digests_for_two(run: Results) -> dict[str, str | None]:
    """Return, by name, the digests of the decisions that are compared with optimal play."""
    if run.rules.players == 2:
        return {entrant.name: entrant.decisions for entrant in run.entrants}
    return {entrant.name: entrant.decisions_for_two for entrant in run.entrants}


def files_in(run: Results) -> dict[str, str]:
    """Return the file of each entrant that was ranked or rejected, by name, if it has one."""
    files = dict(zip(run.standings.name, run.standings.file, strict=True))
    files |= {rejection.name: rejection.file for rejection in run.rejections}
    return {name: file for name, file in files.items() if file}


def students_in(run: Results) -> dict[str, Student]:
    """Return all that is known of each student who was ranked or rejected, by entrant's name."""
    entrants = {entrant.name: entrant for entrant in run.entrants}
    students = {}
    for name, row in zip(run.standings.name, run.standings.student, strict=True):
        if row:
            entrant = entrants[name]
            students[name] = student_from(row, entrant.owner)._replace(
                feedback_prefix=entrant.feedback_prefix,
                other_ids=entrant.other_ids,
                id_is_internal=entrant.id_is_internal,
            )
    return students | {each.name: each.student for each in run.rejections if each.student}


def is_sample(run: Results) -> bool:
    """Say whether a run's tables were picked at random, rather than each being played once."""
    if run.baseline or run.rules.players == 2:
        return False
    possible = math.comb(len(run.standings), run.rules.players)
    if len(run.tables) != possible:
        return True
    different = {frozenset(names) for names in run.tables.names}
    return len(different) < possible
