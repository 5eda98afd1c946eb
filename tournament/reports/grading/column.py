"""Which column of a gradebook takes the points, and how numbers are written there."""

import re
import unicodedata
from collections import Counter
from decimal import Decimal

from tournament.reports.grading.gradebook import Gradebook
from tournament.submissions.columns import columns_of
from tournament.support.errors import did_you_mean
from tournament.support.text import listed_briefly

MAX_HEADINGS_NAMED = 12
NO_GRADE = ("", "-")  # Moodle's gradebook has a dash.

_NUMBER = re.compile(r"-?[0-9]{1,9}(?:[.,][0-9]+)?")
# With three digits after it, a mark might only set off the thousands.
_DECIMAL = re.compile(r"-?\d+(?P<mark>[.,])(?:\d{1,2}|\d{4,})")
# What Canvas and Brightspace put after an assignment's name.
_AFTER_THE_NAME = re.compile(r" (\(\d+\)|points grade( <.*>)?)$")
_MAXIMUM_IN_HEADING = re.compile(r"<.*MaxPoints:([0-9.,]+)")


def number_in(cell: str) -> Decimal | None:
    return Decimal(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def column_headed(heading: str, book: Gradebook) -> int:
    """Find the one column for grades with this heading, or raise ValueError to say why not."""
    headings = book.sheet.headings
    wanted = _plain(heading)
    plain = {column: _plain(text) for column, text in enumerate(headings) if text.strip()}
    columns = (
        [column for column in plain if headings[column] == heading]
        or [column for column, text in plain.items() if text == wanted]
        or [column for column, text in plain.items() if _AFTER_THE_NAME.sub("", text) == wanted]
    )
    if not columns:
        hint = did_you_mean(heading, headings) or f" It has {_some_of(list(plain), book)}."
        raise ValueError(f"it has no column {heading!r}.{hint}")
    if len(columns) > 1:
        raise ValueError(f"{heading!r} could be any of its columns {_some_of(columns, book)}")
    if columns[0] in columns_of(book.sheet).used:
        raise ValueError(f"its column {heading!r} holds names or ids, not grades")
    return columns[0]


def only_column_for_grades(book: Gradebook) -> int:
    """Find the one column that may take grades, even if it is full, or raise ValueError."""
    used = columns_of(book.sheet).used
    others = [
        column
        for column, heading in enumerate(book.sheet.headings)
        if heading.strip() and column not in used
    ]
    columns = list(maximums(book).keys() - used) or [
        column for column in others if _may_hold_grades(column, book)
    ]
    if not columns:
        raise ValueError("no column seems to be for grades. Add one, or name it with --column")
    if len(columns) > 1:
        raise ValueError(f"say which column to fill with --column: {_some_of(columns, book, 'or')}")
    return columns[0]


def maximums(book: Gradebook) -> dict[int, Decimal]:
    """Return what each column is out of, wherever the file says so."""
    cells = _in_headings(book) or _above_the_students(book) or _in_a_worksheet(book)
    numbers = {column: number_in(cell) for column, cell in cells.items()}
    return {column: number for column, number in numbers.items() if number is not None}


def decimal_mark(book: Gradebook, column: int) -> str | None:
    """Return the column's own mark, or else the file's usual one, or None if it has no decimals."""
    others = sorted(set(range(len(book.sheet.headings))) - columns_of(book.sheet).used)
    for columns in ([column], others):
        marks = Counter(
            number["mark"]
            for record in book.sheet.records
            for each in columns
            if (number := _DECIMAL.fullmatch(record.cell(each).rstrip(" %")))
        )
        if marks:
            return marks.most_common(1)[0][0]
    return None


def _in_headings(book: Gradebook) -> dict[int, str]:
    """Find the maximums in the headings, where Brightspace has them."""
    matches = map(_MAXIMUM_IN_HEADING.search, book.sheet.headings)
    return {column: match[1] for column, match in enumerate(matches) if match}


def _above_the_students(book: Gradebook) -> dict[int, str]:
    """Find the maximums in a row above the students, such as Canvas's "Points Possible"."""
    first_line = book.records[0].lines.start
    return {
        column: record.cell(column)
        for record in book.sheet.records
        if record.lines.start < first_line
        for column in range(len(book.sheet.headings))
        if number_in(record.cell(column)) is not None
    }


def _in_a_worksheet(book: Gradebook) -> dict[int, str]:
    """Find the maximums as Moodle has them: the same number for everyone, after the grade."""
    columns = columns_of(book.sheet)
    if not columns.participants:
        return {}
    found = {}
    for column in range(1, len(book.sheet.headings)):
        [first, *different] = {record.cell(column) for record in book.records}
        is_a_maximum = number_in(first) and not different and column not in columns.used
        if is_a_maximum and _may_hold_grades(column - 1, book):
            found[column - 1] = first
    return found


def _may_hold_grades(column: int, book: Gradebook) -> bool:
    cells = {record.cell(column) for record in book.records}
    return any(cell in NO_GRADE or number_in(cell) is not None for cell in cells)


def _plain(heading: str) -> str:
    return " ".join(unicodedata.normalize("NFC", heading).casefold().split())


def _some_of(columns: list[int], book: Gradebook, conjunction: str = "and") -> str:
    names = [repr(book.sheet.headings[column]) for column in sorted(columns)]
    return listed_briefly(names, MAX_HEADINGS_NAMED, conjunction)
