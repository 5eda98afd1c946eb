"""Reads a teacher's list of students, as a spreadsheet or a course's website saves it."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from tournament.submissions.sources import MEGABYTE
from tournament.support.console import log
from tournament.support.decoding import decode
from tournament.support.errors import UsageError, flag

MAX_BYTES = 10 * MEGABYTE
MAX_ROWS_ABOVE = 50  # Of titles and the like, before the headings.
MAX_HEADINGS_LENGTH = 10_000

# Headings, in letters only. Of several in one file, the earlier here is preferred.
_NAME = ("student", "studentname", "fullname", "name")
_FIRST_NAME = ("firstname", "givenname", "forename", "first", "vorname", "prenom")
_LAST_NAME = ("lastname", "surname", "familyname", "last", "nachname", "nom")
_NUMBER = ("id", "sid", "studentid", "userid", "idnumber", "studentnumber", "sisuserid")
_USER_NAME = ("githubusername", "username", "login", "loginid", "sisloginid", "netid")
_OTHER_ID = ("identifier", "email", "emailaddress")
_HEADINGS = {*_NAME, *_FIRST_NAME, *_LAST_NAME, *_NUMBER, *_USER_NAME, *_OTHER_ID}

_SEPARATORS = ("|", ";", ",", "\t")  # Of two that fit equally well, the earlier is used.
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NOBODY = ("pointspossible", "studenttest", "teststudent", "total", "totals", "average")
# These have no accent that Unicode could take off.
_PLAIN_LETTERS = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "\u0131": "i", "æ": "ae", "œ": "oe"})
_NUMBER_IN_SPREADSHEET = re.compile(r"(\d+|\d{1,3}(?:[,. \xa0\u202f']\d{3})+)([.,]00?)?")
_TWO_NAMES = re.compile(r"[^\d@]+[ ,][^\d@]+")

Cells = Mapping[str, str]  # One line of the file, by heading.


@dataclass(frozen=True)
class Row:
    """One student on the roster."""

    name: str
    id: str | None  # The one to show.
    ids: frozenset[str]  # All that they may go by, user names too, as `plain_id` writes them.
    written_ids: Cells = field(compare=False)
    is_named: bool = True  # Otherwise an id stands in for the name.


def plain_letters(text: str) -> str:
    """Drops case, accents, spaces and punctuation."""
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    return "".join(filter(str.isalnum, decomposed)).translate(_PLAIN_LETTERS)


def plain_id(text: str) -> str:
    """Undoes what a spreadsheet does to an id: it drops zeros, and adds separators and decimals."""
    text = text.strip(" '=\"").casefold().removeprefix("participant ")
    if number := _NUMBER_IN_SPREADSHEET.fullmatch(text):
        return re.sub(r"\D", "", number[1]).lstrip("0") or "0"
    return text


def read_roster(file: str) -> list[Row]:
    """Raises UsageError for a file that could be read in more than one way, or in none."""
    try:
        data = _contents(file)
        rows = rows_in(decode(data))
    except OSError as error:
        raise UsageError(f"{flag('roster')}: cannot read {file}: {error.strerror}.") from None
    except (ValueError, csv.Error) as error:
        raise UsageError(f"{flag('roster')}: {file}: {error}.") from None
    if not _is_unicode(data):
        log.warning(
            "%s does not say its encoding, and is read as Western European. If its names look "
            "wrong, save it as CSV UTF-8.",
            file,
        )
    return rows


def _contents(file: str) -> bytes:
    with Path(file).open("rb") as opened:
        data = opened.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise ValueError(f"it is larger than {MAX_BYTES // MEGABYTE} MB")
    if data.startswith(_WORKBOOK_STARTS):
        raise ValueError("it is a workbook. Save it as CSV")
    return data


def _is_unicode(data: bytes) -> bool:
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return b"\0" in data  # Only UTF-16 and UTF-32 have zeros.
    return True


def rows_in(text: str) -> list[Row]:
    """Raises ValueError, with words for the teacher, if the text is not a clear roster."""
    rows = [row for cells in _lines_in(text) if (row := _row_from(cells))]
    if not rows:
        raise ValueError("it lists no students")
    # Only an id shows that two equal rows are one student.
    for row, count in Counter(rows).items():
        if count > 1 and not row.ids:
            raise ValueError(f"{row.name} is listed twice. Add an id column, or remove one")
    return list(dict.fromkeys(rows))


def _lines_in(text: str) -> Iterator[Cells]:
    lines = text.split("\n", MAX_ROWS_ABOVE)
    lines_above, separator = _find_headings(lines[:MAX_ROWS_ABOVE])
    table = io.StringIO("\n".join(lines[lines_above:]))
    reader = csv.reader(table, delimiter=separator, skipinitialspace=True)
    headings = [plain_letters(cell) for cell in next(reader)]
    for heading, count in Counter(headings).items():
        if heading in _HEADINGS and count > 1:
            raise ValueError(f"it has {count} columns headed {heading!r}")
    for cells in reader:
        _check_line(cells, headings, lines_above + reader.line_num, separator)
        repeats_the_headings = [plain_letters(cell) for cell in cells] == headings
        if not repeats_the_headings:
            tidied = [" ".join(cell.split()) for cell in cells]
            yield dict(zip(headings, tidied, strict=False))


def _find_headings(lines: list[str]) -> tuple[int, str]:
    """Returns the first line, and the separator, that give the most headings that are known."""

    def known_headings(choice: tuple[int, str]) -> int:
        number, separator = choice
        line = lines[number][:MAX_HEADINGS_LENGTH]
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        return len(_HEADINGS.intersection(map(plain_letters, cells)))

    choices = [(number, separator) for number in range(len(lines)) for separator in _SEPARATORS]
    best = max(choices, key=known_headings)
    if not known_headings(best):
        raise ValueError("it has no row of headings, such as name,id")
    return best


def _check_line(cells: list[str], headings: list[str], line: int, separator: str) -> None:
    if any(cell.strip() for cell in cells[len(headings) :]):
        raise ValueError(
            f"line {line} has more cells than there are headings. "
            f"Put a name that has a {separator!r} in double quotes"
        )
    for heading, cell in zip(headings, cells, strict=False):
        if heading in _HEADINGS and cell.count("\n") > 1:
            raise ValueError(f"a double quote before line {line} is never closed")


def _row_from(cells: Cells) -> Row | None:
    """Returns None for a line that is nobody, such as an empty one or a total."""
    ids = _filled(cells, *_NUMBER, *_USER_NAME, *_OTHER_ID)
    name = _name_in(cells)
    shown = name or _first(cells, *_OTHER_ID, *_NUMBER, *_USER_NAME)
    if plain_letters(shown) in ("", *_NOBODY):
        return None
    users_in_emails = [id.partition("@")[0] for id in ids]
    return Row(
        name=unicodedata.normalize("NFC", shown),
        id=_id_to_show(cells),
        ids=frozenset(map(plain_id, [*ids, *users_in_emails])) - {""},
        written_ids={h: cells[h] for h in sorted(_HEADINGS) if cells.get(h) in ids},
        is_named=bool(name),
    )


def _name_in(cells: Cells) -> str:
    """Tries the ways in which a roster may give a name, in order."""
    # GitHub Classroom's `name` is from a profile. The teacher's own may be the `identifier`.
    if _is_from_github(cells) and _TWO_NAMES.fullmatch(cells.get("identifier", "")):
        return cells["identifier"]
    if whole_name := _first(cells, *(heading for heading in _NAME if heading != "name")):
        return whole_name
    name = _first(cells, "name")
    first, last = _first(cells, *_FIRST_NAME), _first(cells, *_LAST_NAME)
    if name and not first and plain_letters(last) not in plain_letters(name):
        return f"{name} {last}"  # Beside `Surname`, `Name` is only the first name.
    return name or f"{first} {last}".strip()


def _id_to_show(cells: Cells) -> str | None:
    if _is_from_github(cells):
        return _first(cells, *_USER_NAME, *_NUMBER, *_OTHER_ID) or None
    return _first(cells, *_NUMBER, *_USER_NAME, *_OTHER_ID) or None


def _is_from_github(cells: Cells) -> bool:
    return "githubusername" in cells


def _filled(cells: Cells, *headings: str) -> list[str]:
    return [cells[heading] for heading in headings if cells.get(heading)]


def _first(cells: Cells, *headings: str) -> str:
    """Returns the first cell under these headings that is not empty, or else ""."""
    return next(iter(_filled(cells, *headings)), "")
