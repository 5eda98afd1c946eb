"""One published run, as the pages need it. It never changes, so each part is worked out once."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from tournament.records.aliases import aliases
from tournament.records.frames import rows_of
from tournament.records.results import Results, students_in
from tournament.records.rows import Standing
from tournament.reports.grading.grade import grades_in
from tournament.reports.private import PrivatePages, Reader
from tournament.submissions.sources import Student


class BoardRow(NamedTuple):
    """A row of the leaderboard, which anybody who is signed in may see."""

    rank: int
    alias: str
    win_rate: float
    margin: float
    vs_optimal: float | None
    vs_optimal_margin: float
    previous_rank: int | None
    is_built_in: bool


class Board:
    def __init__(self, run: Results) -> None:
        self.run = run
        alias_of = aliases(run)
        key_of = {name: student.key for name, student in students_in(run).items()}
        places = {
            row.name: _place(row, alias_of[row.name], row.name in run.built_in)
            for row in rows_of(run.standings, Standing)
        }
        self._place_of = {key: places[name] for name, key in key_of.items() if name in places}
        # A run puts those who tie in order of name, which would hint at who they are.
        in_order = sorted(places.values(), key=lambda place: (place.rank, place.alias))
        self.places = in_order if self._place_of else []  # The built-ins alone are no contest.

    @property
    def entries(self) -> int:
        return len(self._place_of)

    def place_of(self, student: Student) -> BoardRow | None:
        return self._place_of.get(student.key)

    def private_page(self, student: Student) -> bytes:
        pages = self._private_pages
        theirs = [reader for reader in pages.readers if reader.student.key == student.key]
        return pages.page(theirs[0] if theirs else Reader(student))

    @cached_property
    def _private_pages(self) -> PrivatePages:
        return PrivatePages(self.run)

    @cached_property
    def notes(self) -> Mapping[str, tuple[str, ...]]:
        """What a teacher should look at before trusting a grade, by the student's key."""
        return {grade.person.key: grade.notes for grade in grades_in(self.run, scale=None)}


def _place(row: Standing, alias: str, is_built_in: bool) -> BoardRow:
    return BoardRow(
        rank=row.rank,
        alias=alias,
        win_rate=row.win_rate,
        margin=row.margin,
        vs_optimal=row.vs_optimal,
        vs_optimal_margin=row.vs_optimal_margin or 0.0,
        previous_rank=row.previous_rank,
        is_built_in=is_built_in,
    )
