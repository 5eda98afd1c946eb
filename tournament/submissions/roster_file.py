"""Reads a teacher's list of students: a roster, a gradebook or a grading worksheet."""

import csv
import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from tournament.submissions.columns import Columns, columns_of, participants_number
from tournament.submissions.sheet import Record, Sheet, read_bytes, sheet_in
from tournament.submissions.sources import Student, new_student
from tournament.submissions.spellings import plain_id, plain_letters, plain_words
from tournament.support.console import log
from tournament.support.decoding import decode, has_legacy_encoding
from tournament.support.errors import UsageError, flag
from tournament.support.text import listed

_NOBODY = ("pointspossible", "studenttest", "teststudent", "total", "totals", "average")
_TWO_NAMES = re.compile(r"[^\d@]+[ ,][^\d@]+")
_POINTS = re.compile(r"\d+[.,]\d\d")


@dataclass(frozen=True)
class Row:
    """One student on the roster."""

    name: str
    id: str | None  # The one to show.
    ids: frozenset[str]  # All that they may go by, user names too, as `plain_id` writes them.
    number: str  # The one of those that is a Moodle participant's, or "".
    is_named: bool  # Otherwise an id stands in for the name.
    # It is their whole name, if the column that was taken for their last name is something else.
    shorter_name: str = field(compare=False)
    written_ids: Mapping[int, str] = field(compare=False)  # By column.
    other_cells: Mapping[int, str] = field(compare=False)  # By column. One may name their group.
    records: tuple[Record, ...] = field(compare=False)  # Several, if they are listed again.

    @property
    def lasting_ids(self) -> tuple[str, ...]:
        """Those by which to find them in another list, where the bare number means nothing."""
        return tuple(sorted(self.ids - {self.number}))

    @property
    def student(self) -> Student:
        return new_student(self.name, self.id)._replace(is_from_roster=True)


def read_roster(file: str) -> list[Row]:
    """Raises UsageError for a file that could be read in more than one way, or in none."""
    try:
        data = read_bytes(file)
        sheet = sheet_in(decode(data))
        rows = rows_of(sheet)
    except OSError as error:
        raise UsageError(f"{flag('roster')}: cannot read {file}: {error.strerror}.") from None
    except (ValueError, csv.Error) as error:
        raise UsageError(f"{flag('roster')}: {file}: {error}.") from None
    if has_legacy_encoding(data):
        log.warning(
            "%s does not say its encoding, and is read as Western European. If its names look "
            "wrong, save it as CSV UTF-8.",
            file,
        )
    if assumed := columns_of(sheet).assumed_names:
        log.warning(
            "%s: names are taken from %s, as in %r. If that is wrong, head the right column "
            "'Name', or two 'First name' and 'Last name'.",
            file,
            listed([repr(sheet.headings[column]) for column in assumed]),
            rows[0].name,
        )
    return rows


def rows_of(sheet: Sheet) -> list[Row]:
    """Raises ValueError, with words for the teacher, if the sheet is no clear list of students."""
    columns = columns_of(sheet)
    records: defaultdict[Row, list[Record]] = defaultdict(list)
    for record in _without_points_possible(sheet.records, columns):
        if row := _row_from(record, columns):
            records[row].append(record)
    if not records:
        raise ValueError("it lists no students")
    for row, theirs in records.items():
        if len(theirs) > 1 and not row.ids:  # Only an id shows that two rows are one student.
            raise ValueError(f"{row.name} is listed twice. Add an id column, or remove one")
    return [replace(row, records=tuple(theirs)) for row, theirs in records.items()]


def _without_points_possible(records: list[Record], columns: Columns) -> list[Record]:
    """Above its students, a gradebook may have the highest marks, in a row that has no id."""
    for start, record in enumerate(records):
        if _first(record, columns.ids):
            above = [row for row in records[:start] if not any(map(_POINTS.fullmatch, row.cells))]
            return above + records[start:]
    return records


def _row_from(record: Record, columns: Columns) -> Row | None:
    """Returns None for a line that is nobody, such as an empty one or a total."""
    ids = {column: record.cell(column).removeprefix("#") for column in columns.ids}
    ids = {column: id for column, id in ids.items() if id}
    numbers = {column: participants_number(record.cell(column)) for column in columns.participants}
    numbers = {column: number for column, number in numbers.items() if number}
    name = _name_in(record, columns)
    shown = name or _in_place_of_a_name(list(ids.values()))
    if plain_letters(shown) in ("", *_NOBODY):
        return None
    users_in_emails = [id.partition("@")[0] for id in ids.values()]
    first_part = _first(record, sorted(columns.assumed_names)[:1])
    others = set(range(len(record.cells))) - columns.used | set(columns.participants)
    return Row(
        name=unicodedata.normalize("NFC", shown),
        id=next(iter(ids.values()), None),
        ids=frozenset(map(plain_id, [*ids.values(), *numbers.values(), *users_in_emails])) - {""},
        number=next(map(plain_id, numbers.values()), ""),
        is_named=bool(name),
        shorter_name=first_part if " " in first_part else "",
        written_ids=ids,
        other_cells={column: record.cell(column) for column in others},
        records=(record,),
    )


def _in_place_of_a_name(ids: list[str]) -> str:
    """An email says more of who somebody is than a number does."""
    emails = [id for id in ids if "@" in id]
    return next(iter(emails + ids), "")


def _name_in(record: Record, columns: Columns) -> str:
    """Tries the ways in which a roster may give a name, in order."""
    # GitHub Classroom's `name` is from a profile. The teacher's own may be the `identifier`.
    if _TWO_NAMES.fullmatch(identifier := _first(record, columns.github_identifiers)):
        return identifier
    if whole_name := _first(record, columns.whole_names):
        return whole_name
    name = _first(record, columns.names)
    first, last = _first(record, columns.first_names), _first(record, columns.last_names)
    if not name:
        return f"{first} {last}".strip()
    if last and not first and not _is_part_of(name, last):
        return f"{name} {last}"  # Beside `Surname`, `Name` is only the first name.
    if first and not last and not _is_part_of(name, first):
        return f"{first} {name}"
    return name


def _is_part_of(name: str, part: str) -> bool:
    return set(plain_words(part)) < set(plain_words(name))


def _first(record: Record, columns: list[int]) -> str:
    """Returns the first cell in these columns that is not empty, or else ""."""
    return next(filter(None, map(record.cell, columns)), "")
