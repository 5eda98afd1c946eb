"""How each student did in a run."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from tournament.entrants.naming import natural_order
from tournament.entrants.notices import Rejection
from tournament.records.frames import rows_of
from tournament.records.results import Results, students_in
from tournament.records.rows import Standing
from tournament.reports.grading.notes import Notes
from tournament.reports.grading.scale import Scale
from tournament.reports.remarks import Remarks
from tournament.submissions.sources import Student
from tournament.support.console import log
from tournament.support.text import listed

Status = Literal["ranked", "rejected", "missing"]


@dataclass(frozen=True)
class Grade:
    """How one student did, or one entrant that is no student's."""

    status: Status
    student: Student | None
    entrant: str = ""  # Its name in the run. A missing student has none.
    standing: Standing | None = None
    reason: str | None = None  # Why it was rejected, or how it differs from the roster.
    notes: tuple[str, ...] = ()
    points: Decimal | None = None

    @property
    def person(self) -> Student:
        return self.student or Student(self.entrant)


def grades_in(run: Results, scale: Scale | None) -> list[Grade]:
    """Return a grade for each student, by name. If there are none, each entrant gets one."""
    remarks = Remarks(run)
    notes = Notes(run, remarks)
    students = students_in(run)
    standings = rows_of(run.standings, Standing)
    grades = [
        *(_ranked(row, students.get(row.name), remarks, notes) for row in standings),
        *(_rejected(rejection, notes) for rejection in run.rejections),
        *(
            Grade("missing", student, notes=remarks.why_left_out(student))
            for student in run.missing
        ),
    ]
    if any(grade.student for grade in grades):
        _warn_of_entrants_without_students(grades, run)
        grades = [grade for grade in grades if grade.student]
    if scale:
        grades = [replace(grade, points=_points_for(grade, scale)) for grade in grades]
        _warn_of_what_the_scale_misses(grades, scale)
    return sorted(grades, key=lambda grade: natural_order(grade.person.name))


def _ranked(row: Standing, student: Student | None, remarks: Remarks, notes: Notes) -> Grade:
    doubts = remarks.roster_doubts(row.name)
    reason = doubts[-1] if doubts else None
    return Grade("ranked", student, row.name, row, reason, notes.on_ranked(row))


def _rejected(rejection: Rejection, notes: Notes) -> Grade:
    line = f"line {rejection.line}: " if rejection.line else ""
    return Grade(
        "rejected",
        rejection.student,
        rejection.name,
        reason=line + rejection.reason,
        notes=notes.on_rejected(rejection),
    )


def _points_for(grade: Grade, scale: Scale) -> Decimal | None:
    if grade.status == "rejected":
        return Decimal("0.00")
    if grade.standing is None or grade.standing.vs_optimal is None:
        return None
    return scale.points_for(grade.standing.vs_optimal, late=grade.person.late)


def _warn_of_entrants_without_students(grades: list[Grade], run: Results) -> None:
    names = [
        grade.entrant for grade in grades if not grade.student and grade.entrant not in run.built_in
    ]
    if names:
        log.warning("no row is given to what is no student's: %s.", listed(names))


def _warn_of_what_the_scale_misses(grades: list[Grade], scale: Scale) -> None:
    names = [grade.person.name for grade in grades if grade.standing and grade.points is None]
    if names:
        log.warning('with no "Vs optimal", there are no points for %s.', listed(names))
    if scale.late_penalty and not any(grade.person.late for grade in grades):
        log.warning("--late-penalty takes nothing off, since the download marks nobody as late.")
    if 0 < scale.late_penalty < 1:
        log.warning(
            "--late-penalty is in per cent, so it takes off only %s%%. For a tenth, write 10.",
            scale.late_penalty,
        )
