"""What `grades` prints: a row for each student of a run."""

from dataclasses import dataclass
from typing import Literal

from tournament.entrants.naming import natural_order
from tournament.entrants.notices import Rejection
from tournament.records.aliases import aliases
from tournament.records.frames import rows_of
from tournament.records.results import Results
from tournament.records.rows import Standing
from tournament.records.said import student_from
from tournament.records.summary import vs_optimal_text
from tournament.reports.legend import fair_figure, headline
from tournament.reports.output import Block, Items, Output, Table
from tournament.reports.remarks import Remarks
from tournament.submissions.sources import Student
from tournament.support.console import log
from tournament.support.text import listed, percent

Status = Literal["ranked", "rejected", "missing"]

_FIGURE_COLUMNS = 3  # The last ones: the rank and the two rates.


@dataclass(frozen=True)
class _Grade:
    """How one student did, or one entrant that is no student's."""

    status: Status
    student: Student | None
    entrant: str = ""  # Its name in the run. A missing student has none.
    standing: Standing | None = None
    reason: str | None = None  # Why it was rejected, or how it differs from the roster.

    @property
    def person(self) -> Student:
        return self.student or Student(self.entrant)


def grades_output(run: Results) -> Output:
    grades = _grades_in(run)
    has_students = any(grade.student for grade in grades)
    if has_students:
        _warn_of_entrants_without_students(grades, run)
        grades = [grade for grade in grades if grade.student]
    grades.sort(key=lambda grade: natural_order(grade.person.name))
    alias_of = aliases(run)
    blocks = [
        headline(run),
        _gradebook(grades, alias_of, "Student" if has_students else "Entrant"),
        fair_figure(run),
        *_reasons("Rejected:", grades, "rejected"),
        *_reasons("Check against the roster:", grades, "ranked"),
    ]
    records = [_record(grade, alias_of) for grade in grades]
    return Output(blocks, records, {"students": records})


def _grades_in(run: Results) -> list[_Grade]:
    remarks = Remarks(run)
    return [
        *(_ranked(row, remarks) for row in rows_of(run.standings, Standing)),
        *(_rejected(rejection) for rejection in run.rejections),
        *(_Grade("missing", student) for student in run.missing),
    ]


def _ranked(row: Standing, remarks: Remarks) -> _Grade:
    student = student_from(row.student) if row.student else None
    unmatched = [notice.message for notice in remarks.about(row.name) if notice.kind == "unmatched"]
    return _Grade("ranked", student, row.name, row, reason=unmatched[-1] if unmatched else None)


def _rejected(rejection: Rejection) -> _Grade:
    line = f"line {rejection.line}: " if rejection.line else ""
    return _Grade("rejected", rejection.student, rejection.name, reason=line + rejection.reason)


def _warn_of_entrants_without_students(grades: list[_Grade], run: Results) -> None:
    names = [
        grade.entrant for grade in grades if not grade.student and grade.entrant not in run.built_in
    ]
    if names:
        log.warning("no row is given to what is no student's: %s.", listed(names))


def _record(grade: _Grade, alias_of: dict[str, str]) -> dict[str, object]:
    standing = grade.standing
    return {
        "name": grade.person.name,
        "id": grade.person.id,
        "alias": alias_of.get(grade.entrant),
        "status": grade.status,
        "rank": standing.rank if standing else None,
        "win_rate": standing.win_rate if standing else None,
        "vs_optimal": standing.vs_optimal if standing else None,
        "late": grade.person.late,
        "reason": grade.reason,
    }


def _gradebook(grades: list[_Grade], alias_of: dict[str, str], first_header: str) -> Table:
    """Lay out the grades, leaving out any column that is empty."""
    headers = [first_header, "Id", "Alias", "Status", "Rank", "Win rate", "Vs optimal"]
    rows = [_cells(grade, alias_of) for grade in grades]
    used = [column for column in range(len(headers)) if any(row[column] for row in rows)]
    return Table(
        [headers[column] for column in used],
        [[row[column] for column in used] for row in rows],
        left=range(len(used) - _FIGURE_COLUMNS),
    )


def _cells(grade: _Grade, alias_of: dict[str, str]) -> list[str]:
    person, standing = grade.person, grade.standing
    status = f"{grade.status}, late" if person.late else grade.status
    words = [person.name, person.id or "", alias_of.get(grade.entrant, ""), status]
    if not standing:
        return [*words, "", "", ""]
    return [*words, str(standing.rank), percent(standing.win_rate), vs_optimal_text(standing)]


def _reasons(title: str, grades: list[_Grade], status: Status) -> list[Block]:
    reasons = [
        f"{grade.person.name}: {grade.reason}"
        for grade in grades
        if grade.status == status and grade.reason
    ]
    return [title, Items(reasons, wrap=False)] if reasons else []
