"""A teacher's export of their gradebook, which can be written again with only some cells changed.

A CSV writer would choose its own quotes and line endings, so the cells are changed in the text.
"""

import csv
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tournament.submissions.roster_file import Row, rows_of
from tournament.submissions.sheet import Record, Sheet, read_bytes, sheet_in
from tournament.support.decoding import decode

# Each of these reads a byte order mark as a character, and so writes it back.
_ENCODINGS = ("utf_8", "cp1252", "latin_1", "utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")
_AFTER_THE_CELLS = "\r\n\x1a\0"


@dataclass(frozen=True)
class Gradebook:
    sheet: Sheet
    rows: list[Row]  # Its students.
    lines: list[str]  # As they are in the file, each with its own ending.
    encoding: str

    @classmethod
    def read(cls, path: Path) -> "Gradebook":
        """Raises OSError, csv.Error, or a ValueError with words for the teacher."""
        data = read_bytes(path)
        text = decode(data)
        sheet = sheet_in(text)
        rows = rows_of(sheet)
        _refuse_an_open_quote(sheet, text)
        encoding = _encoding_of(data, text)
        return cls(sheet, rows, _LINE.findall(data.decode(encoding)), encoding)

    def with_cells(self, column: int, values: Mapping[range, str]) -> bytes:
        """Return the file with these values in a column. Each is given by its record's lines."""
        lines = list(self.lines)
        for span, value in values.items():
            record = "".join(lines[span.start : span.stop])
            changed = _with_cell(record, column, value, self.sheet.separator)
            lines[span.start : span.stop] = [changed] + [""] * (len(span) - 1)
        return "".join(lines).encode(self.encoding)

    @cached_property
    def records(self) -> list[Record]:
        """Those of its students, in the order of the file."""
        records = [record for row in self.rows for record in row.records]
        return sorted(records, key=lambda record: record.lines.start)


def _refuse_an_open_quote(sheet: Sheet, text: str) -> None:
    """Such a quote takes in the rest of the file, and would take in a further line too."""
    start = sheet.records[-1].lines.start
    lines = [*text.split("\n")[start:], "a further line"]
    if len(list(csv.reader(lines, delimiter=sheet.separator, skipinitialspace=True))) == 1:
        raise ValueError(f"a double quote on line {start + 1} is never closed")


def _encoding_of(data: bytes, text: str) -> str:
    """Find the encoding in which `decode` read this text."""
    for encoding in _ENCODINGS:
        try:
            reading = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if re.sub(r"\r\n?", "\n", reading).lstrip("\ufeff").startswith(text):
            return encoding
    raise ValueError("its encoding cannot be kept. Save it as CSV UTF-8")


def _with_cell(record: str, column: int, value: str, separator: str) -> str:
    body = record.rstrip(_AFTER_THE_CELLS)
    cells = _cells_as_written(body, separator)
    cells += [""] * (column + 1 - len(cells))
    if '"' in cells[column] or separator in value:
        value = f'"{value}"'
    cells[column] = value
    return separator.join(cells) + record[len(body) :]


def _cells_as_written(record: str, separator: str) -> list[str]:
    """Split a record where the csv module does, but keep every quote and space."""
    mark = re.escape(separator)
    cell = re.compile(rf'((?: *"(?:[^"]|"")*+")?[^{mark}]*){mark}')
    return cell.findall(record + separator)
