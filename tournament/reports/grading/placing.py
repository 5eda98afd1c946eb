"""Gives each grade its student's row in a gradebook, or none if there is any doubt."""

from collections.abc import Sequence
from typing import NamedTuple

from tournament.messages.finding import MatchesNobody
from tournament.reports.grading.grade import Grade
from tournament.submissions.roster import Roster
from tournament.submissions.roster_file import Row
from tournament.submissions.sources import Student, new_student


class Placed(NamedTuple):
    """Where the grades that have points go."""

    rows: dict[Row, Grade]
    without_a_row: list[Grade]
    in_doubt: list[tuple[Grade, list[Row]]]  # Each with the rows that may be theirs.
    by_name_alone: list[Grade]  # Those in `rows` whose row has ids, none of which is theirs.


def placed(grades: Sequence[Grade], rows: Sequence[Row]) -> Placed:
    """Find each grade's row. Those with no points are matched too, lest a namesake take theirs."""
    roster = Roster(rows)
    students = [grade.student or _named_like(grade.entrant, roster) for grade in grades]
    matched = roster.match(students)
    has_any_of_their_ids = any(
        matched.rows.get(student.key) in roster.with_id_of(student) for student in students
    )
    result = Placed({}, [], [], [])
    for grade, student in zip(grades, students, strict=True):
        if grade.points is None:
            continue
        row, problem = matched.rows.get(student.key), matched.problems.get(student.key)
        if row and has_any_of_their_ids and _may_be_a_namesakes(row, student, roster):
            row = None
        if row and not problem:
            result.rows[row] = grade
            if _has_other_ids(row, student, roster):
                result.by_name_alone.append(grade)
            continue
        possible = roster.with_name(student.name)
        if not isinstance(problem, MatchesNobody):
            possible = possible | roster.with_id_of(student)
        if possible:
            result.in_doubt.append((grade, sorted(possible, key=first_line_of)))
        else:
            result.without_a_row.append(grade)
    return result


def first_line_of(row: Row) -> int:
    """Return the number of a row's first line, as an editor shows it."""
    return row.records[0].lines.start + 1


def _named_like(entrant: str, roster: Roster) -> Student:
    """An entrant that is no student's may be named after one, or after their id."""
    for spelling in (entrant, entrant.replace("-", "_")):  # Its file may have had either.
        if roster.with_id(spelling):
            return new_student(spelling, spelling)
    return new_student(entrant)


def _may_be_a_namesakes(row: Row, student: Student, roster: Roster) -> bool:
    """Where others go by their ids, a name is not enough. The gradebook may be one section's."""
    if student.id not in (None, student.name) and not row.ids:
        return len(roster.with_name(student.name)) > 1
    return _has_other_ids(row, student, roster)


def _has_other_ids(row: Row, student: Student, roster: Roster) -> bool:
    if student.id in (None, student.name) or not row.ids:
        return False
    return not any(row in roster.with_id(id) for id in (student.id, *student.other_ids))
