"""`grades --fill`: writes a teacher's gradebook again, with the points in one column."""

import csv
import itertools
import os
from collections.abc import Sequence
from pathlib import Path

from tournament.reports.grading import column as columns
from tournament.reports.grading.grade import Grade
from tournament.reports.grading.gradebook import Gradebook
from tournament.reports.grading.placing import Placed, first_line_of, placed
from tournament.reports.grading.scale import Scale
from tournament.submissions.roster_file import Row
from tournament.support.console import log, say
from tournament.support.errors import TournamentError, UsageError
from tournament.support.files import replacing
from tournament.support.text import as_sentence, counted, listed


class Filling:
    """One column of a gradebook. Making it checks all that can be checked without a run."""

    def __init__(self, path: Path, heading: str | None, output: Path) -> None:
        self._path = path
        self._output = output
        try:
            self._book = Gradebook.read(path)
            if heading is None:
                self._column = columns.only_column_for_grades(self._book)
            else:
                self._column = columns.column_headed(heading, self._book)
        except OSError as error:
            raise UsageError(f"--fill: cannot read {path}: {error.strerror}.") from None
        except (ValueError, csv.Error) as error:
            raise UsageError(as_sentence(f"--fill: {path}: {error}")) from None
        if os.path.exists(output) and os.path.samefile(path, output):
            raise UsageError(f"--output {output} is the file that --fill reads. Choose another.")
        self._heading = self._book.sheet.headings[self._column]

    def write(self, grades: Sequence[Grade], scale: Scale) -> None:
        """Write the output, and tell of every grade that is not in it."""
        places = placed(grades, self._book.rows)
        self._warn_of_those_left_out(places)
        if not places.rows:
            raise TournamentError(
                f"No row of {self._path} belongs to a student with points, so nothing is written."
            )
        mark = self._decimal_mark()
        values = {
            record.lines: str(grade.points).replace(".", mark)
            for row, grade in places.rows.items()
            for record in row.records
            if not self._grade_in(row)
        }
        filled = self._book.with_cells(self._column, values)
        with replacing(self._output) as file:
            _keep_a_copy(self._output, unless_it_is=filled)
            file.write(filled)
        self._say_who_went_by_name(places)
        self._warn_of_grades_kept(places)
        self._warn_of_another_maximum(scale)
        say(f"Wrote {self._output}, with {counted(len(values), 'new grade')} in {self._heading!r}.")
        empty = [row for row in self._book.rows if not (row in places.rows or self._grade_in(row))]
        if empty:
            say(f"Left empty: {'; '.join(row.name for row in empty)}")

    def _grade_in(self, row: Row) -> str:
        """Return the grade that a student has already, or ""."""
        cells = [record.cell(self._column) for record in row.records]
        return next((cell for cell in cells if cell not in columns.NO_GRADE), "")

    def _decimal_mark(self) -> str:
        if mark := columns.decimal_mark(self._book, self._column):
            return mark
        if self._book.sheet.separator != ";":
            return "."
        log.warning(
            "%s has no decimals to go by. It has semicolons, so points get a decimal comma. "
            "For a dot, put one grade in it yourself, such as 7.50.",
            self._path,
        )
        return ","

    def _warn_of_those_left_out(self, places: Placed) -> None:
        if places.without_a_row:
            students = "; ".join(map(_with_points, places.without_a_row))
            log.warning("%s has no row for: %s", self._path, students)
        for grade, rows in places.in_doubt:
            lines = listed([f"line {first_line_of(row)} ({row.name})" for row in rows], "or")
            log.warning(
                "%s is not filled in: %s may be theirs, or somebody else's. "
                "Check whose it is, and type the points in yourself.",
                _with_points(grade),
                lines,
            )

    def _say_who_went_by_name(self, places: Placed) -> None:
        if places.by_name_alone:
            log.info(
                "Matched by name alone, since %s has other ids than the run: %s, such as %s.",
                self._path,
                counted(len(places.by_name_alone), "student"),
                places.by_name_alone[0].person.name,
            )

    def _warn_of_grades_kept(self, places: Placed) -> None:
        for row, grade in places.rows.items():
            kept = self._grade_in(row)
            if kept and columns.number_in(kept) != grade.points:
                log.warning(
                    "%s already has %s, which is kept. This run gives %s.",
                    row.name,
                    kept,
                    grade.points,
                )

    def _warn_of_another_maximum(self, scale: Scale) -> None:
        maximum = columns.maximums(self._book).get(self._column)
        highest = scale.pairs[-1].points
        if maximum is not None and maximum != highest:
            log.warning(
                "%r is out of %s, but --scale goes up to %s.", self._heading, maximum, highest
            )


def _keep_a_copy(path: Path, unless_it_is: bytes) -> None:
    """An earlier output may have another column's points, or grades that were typed in since."""
    if not path.is_file() or (earlier := path.read_bytes()) in (b"", unless_it_is):
        return
    names = (path.with_stem(f"{path.stem}-earlier-{number}") for number in itertools.count(1))
    copy = next(name for name in names if not os.path.lexists(name))
    with replacing(copy) as file:
        file.write(earlier)
    log.warning("%s was there already, with other contents. Those are kept in %s.", path, copy)


def _with_points(grade: Grade) -> str:
    student = grade.person
    id = f"{student.id}, " if student.id and student.id != student.name else ""
    return f"{student.name} ({id}{grade.points} points)"
