"""Finds the table in a teacher's CSV, as a spreadsheet or a course's website saves it.

Whatever is wrong with a file is a ValueError, with words for the teacher.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tournament.submissions.headings import KNOWN
from tournament.submissions.sources import MEGABYTE
from tournament.submissions.spellings import plain_letters

MAX_BYTES = 10 * MEGABYTE
MAX_ROWS_ABOVE = 50  # Of titles and the like, before the headings.
MAX_HEADINGS_LENGTH = 10_000

EMAIL = re.compile(r"[^@\s]+@[^@\s]+")

_SEPARATORS = ("|", ";", ",", "\t")  # Of two that fit equally well, the earlier is used.
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ID = re.compile(rf"{EMAIL.pattern}|\D*\d+")
_NO_HEADING = re.compile(rf"{EMAIL.pattern}|[#A-Za-z]?\d{{3,}}|\d+")  # "Lab 2" may be one.


class Record(NamedTuple):
    """One row of the table. It takes several lines if a cell does."""

    cells: list[str]
    lines: range  # Counted from 0, at the top of the file.

    def cell(self, column: int) -> str:
        """Returns a cell on one line, without spare spaces. A short row's last cells are empty."""
        return " ".join(self.cells[column].split()) if column < len(self.cells) else ""


class Sheet(NamedTuple):
    separator: str
    headings: list[str]
    records: list[Record]  # All that lie below the headings, except where those are repeated.


class _Top(NamedTuple):
    """Where the headings may be."""

    line: int
    separator: str


def read_bytes(file: str | Path) -> bytes:
    with Path(file).open("rb") as opened:
        data = opened.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise ValueError(f"it is larger than {MAX_BYTES // MEGABYTE} MB")
    if data.startswith(_WORKBOOK_STARTS):
        raise ValueError("it is a workbook. Save it as CSV")
    return data


def sheet_in(text: str) -> Sheet:
    """Reads a text whose lines end in plain newlines."""
    lines = text.split("\n", MAX_ROWS_ABOVE)
    top = _find_headings(lines[:MAX_ROWS_ABOVE])
    first, *records = _records_in("\n".join(lines[top.line :]), top)
    headings = _plain(first.cells)
    for heading, count in Counter(headings).items():
        if heading in KNOWN and count > 1:
            raise ValueError(f"it has {count} columns headed {heading!r}")
    for record in records:
        _check(record, headings, top.separator)
    below = [record for record in records if not _repeats(headings, record)]
    return Sheet(top.separator, first.cells, below)


def _records_in(table: str, top: _Top) -> Iterator[Record]:
    reader = csv.reader(io.StringIO(table), delimiter=top.separator, skipinitialspace=True)
    start = top.line
    for cells in reader:
        end = top.line + reader.line_num
        yield Record(cells, range(start, end))
        start = end


def _plain(cells: list[str]) -> list[str]:
    return [plain_letters(cell) for cell in cells]


def _repeats(headings: list[str], record: Record) -> bool:
    if len(record.cells) != len(headings):
        return False
    return all(
        plain_letters(cell) == heading for cell, heading in zip(record.cells, headings, strict=True)
    )


def _check(record: Record, headings: list[str], separator: str) -> None:
    line = record.lines.stop
    if any(cell.strip() for cell in record.cells[len(headings) :]):
        raise ValueError(
            f"line {line} has more cells than there are headings. "
            f"Put a name that has a {separator!r} in double quotes"
        )
    for column, (heading, cell) in enumerate(zip(headings, record.cells, strict=False)):
        if (heading in KNOWN or column == 0) and cell.count("\n") > 1:
            raise ValueError(f"a double quote before line {line} is never closed")


def _find_headings(lines: list[str]) -> _Top:
    tables = {
        separator: [_cells_of(line, separator) for line in lines] for separator in _SEPARATORS
    }
    top = _with_known_headings(tables) or _above_ids(tables)
    if not top:
        raise ValueError("it has no row of headings, such as name,id")
    return top


def _cells_of(line: str, separator: str) -> list[str]:
    reader = csv.reader([line[:MAX_HEADINGS_LENGTH]], delimiter=separator, skipinitialspace=True)
    return [cell.strip() for cell in next(reader)]


def _with_known_headings(tables: dict[str, list[list[str]]]) -> _Top | None:
    """Finds the first line, and the separator, that give the most headings that are known."""

    def known_headings(top: _Top) -> int:
        cells = tables[top.separator][top.line]
        if any(map(EMAIL.fullmatch, cells)):  # It is somebody's row, whose role may be "Student".
            return 0
        return len(KNOWN.intersection(_plain(cells)))

    tops = [_Top(line, separator) for separator in tables for line in range(len(tables[separator]))]
    best = max(sorted(tops, key=lambda top: top.line), key=known_headings)
    return best if known_headings(best) else None


def _above_ids(tables: dict[str, list[list[str]]]) -> _Top | None:
    """In any language, the headings are the first full row, if it has words where ids follow."""
    separator = max(tables, key=lambda separator: _shape_of(tables[separator]))
    rows = tables[separator]
    width = _shape_of(rows).width
    for line, cells in enumerate(rows):
        if len(cells) >= width > 1 and len([cell for cell in cells if cell]) > width / 2:
            has_ids_below = any(_ID.fullmatch(cell) for row in rows[line + 1 :] for cell in row)
            is_somebody = any(map(_NO_HEADING.fullmatch, cells))
            return _Top(line, separator) if has_ids_below and not is_somebody else None
    return None


class _Shape(NamedTuple):
    rows: int  # That have this width.
    width: int


def _shape_of(rows: list[list[str]]) -> _Shape:
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    return max((_Shape(count, width) for width, count in widths.items()), default=_Shape(0, 0))
