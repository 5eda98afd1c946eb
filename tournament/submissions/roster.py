"""A teacher's list of students, as a spreadsheet or a course's website saves it."""

import csv
import io
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tournament.submissions.sources import Student, new_student
from tournament.support.console import log
from tournament.support.decoding import decode
from tournament.support.errors import UsageError, flag
from tournament.support.text import listed

MAX_BYTES = 10 * 2**20
MAX_ROWS_ABOVE = 50  # Of titles and the like, before the headings.

# Headings, in letters only. Of several in one file, the earlier here is preferred.
_HEADINGS = {
    "name": ["student", "studentname", "fullname", "name"],
    "first": ["firstname", "givenname", "forename", "first", "vorname", "prenom"],
    "last": ["lastname", "surname", "familyname", "last", "nachname", "nom"],
    "id": ["id", "sid", "studentid", "userid", "idnumber", "studentnumber", "sisuserid"],
    "user": ["githubusername", "username", "login", "loginid", "sisloginid", "netid"],
    "other": ["identifier", "email", "emailaddress"],
}
_KNOWN = {heading for headings in _HEADINGS.values() for heading in headings}
_NOBODY = ("pointspossible", "studenttest", "teststudent", "total", "totals", "average")
_PLAIN_LETTERS = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "\u0131": "i", "æ": "ae", "œ": "oe"})


@dataclass(frozen=True)
class Enrolled:
    name: str
    id: str | None
    ids: frozenset[str]  # With user names, in the form that `_id` gives.
    keys: tuple[tuple[str, str], ...] = field(compare=False)  # The same as written, by heading.
    is_named: bool = True  # Or else an id stands in for the name.

    def may_be(self, student: Student) -> bool:
        """Unless both have names, in one alphabet, with no word in common."""
        theirs, words = _letters(student.name), [_letters(w) for w in re.split(r"\W+", self.name)]
        is_a_name = theirs.isalpha() and student.name != student.id and self.is_named
        are_alike = theirs.isascii() == "".join(words).isascii()
        return not (is_a_name and are_alike) or any(word in theirs for word in words if word)


class Matched(NamedTuple):
    names: dict[Student, str]
    problems: dict[Student, str]
    missing: list[Student]


class Roster:
    def __init__(self, file: str) -> None:
        self.students = _read(file)
        self._by_id: defaultdict[str, set[Enrolled]] = defaultdict(set)
        self._by_name: defaultdict[str, set[Enrolled]] = defaultdict(set)
        for each in self.students:
            for key in each.ids:
                self._by_id[key].add(each)
            words = [word for word in map(_letters, re.split(r"[\s,]+", each.name)) if word]
            for n in range(min(len(words), 20)):  # The family name may come first or last.
                self._by_name["".join(words[n:] + words[:n])].add(each)

    def student_in(self, parts: Sequence[str]) -> Student | None:
        """For a folder that is no download: the first part of a path that is somebody's name."""
        for part in parts:
            for name in (part, re.sub(r"(\.\w{1,5})+$", "", part)):
                is_a_section = re.fullmatch(r"\d\d?", name)
                numbered = None if is_a_section else self._by_id.get(_id(name))
                if known := numbered or self._by_name.get(_letters(name)):
                    if len(known) > 1:
                        return new_student(name, name if numbered else None)
                    [row] = known
                    return new_student(row.name, row.id)
        return None

    def match(self, submitters: Iterable[Student]) -> Matched:
        """Each has one row or none, and no row has two. An id tells namesakes apart."""
        by_id = {each: self._by_id.get(_id(each.id or ""), set()) for each in submitters}
        # Moodle's ids are its own, so on most rosters they match nobody, except by accident.
        share_ids = 2 * sum(map(bool, by_id.values())) >= len(by_id)
        rows, problems = dict[Student, Enrolled](), {}
        for student, numbered in by_id.items():
            named = self._by_name.get(_letters(student.name), set())
            if share_ids and student.id and not numbered:
                named = {each for each in named if not each.ids}
            found = numbered & named or (numbered | named if share_ids else named)
            found = found or (numbered if student.id == student.name else set())
            if len(found) == 1:
                [row] = found
                # A full name may be Moodle's, whose id then matches by accident.
                is_suspect = not named and not row.may_be(student)
                rows |= {} if is_suspect and " " in student.name else {student: row}
                if is_suspect:
                    problems[student] = (
                        f"{student.name} has the id of {row.name}, but not the name."
                    )
            elif found:
                who = sorted(f"{each.name} ({each.id})" if each.id else each.name for each in found)
                problems[student] = f"matches {listed(who)} on the roster, so it is given to none."
            else:
                problems[student] = "matches nobody on the roster."
        claims = Counter(rows.values())
        for student, row in rows.items():
            if claims[row] > 1:
                problems[student] = f"is one of {claims[row]} submissions that match {row.name}."
        names = {
            s: row.name if row.is_named else s.name for s, row in rows.items() if claims[row] == 1
        }
        # The missing get the same kind of id as the download gives the others.
        kinds = Counter(
            h for s, row in rows.items() for h, key in row.keys if _id(key) == _id(s.id or "")
        )
        kind = max(kinds, key=kinds.__getitem__, default="")
        missing = [
            new_student(row.name, dict(row.keys).get(kind, row.id))
            for row in self.students
            if not claims[row]
        ]
        return Matched(names, problems, missing)


def _letters(text: str) -> str:
    """Without case, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold()))).translate(
        _PLAIN_LETTERS
    )


def _id(text: str) -> str:
    """A spreadsheet drops leading zeros, and may add separators and decimals."""
    text = text.strip(" '=\"").casefold().removeprefix("participant ")
    if number := re.fullmatch(r"(\d+|\d{1,3}(?:[,. \xa0\u202f']\d{3})+)([.,]00?)?", text):
        return re.sub(r"\D", "", number[1]).lstrip("0") or "0"
    return text


def _read(file: str) -> list[Enrolled]:
    try:
        with Path(file).open("rb") as opened:
            data = opened.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise ValueError(f"it is larger than {MAX_BYTES // 2**20} MB")
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise ValueError("it is a workbook. Save it as CSV")
        students = _students_in(decode(data))
        if b"\0" not in data and data.decode(errors="ignore").encode() != data:
            log.warning(
                "%s does not say its encoding, and is read as Western European. If its names look "
                "wrong, save it as CSV UTF-8.",
                file,
            )
    except OSError as error:
        raise UsageError(f"{flag('roster')}: cannot read {file}: {error.strerror}.") from None
    except (ValueError, csv.Error) as error:
        raise UsageError(f"{flag('roster')}: {file}: {error}.") from None
    return students


def _students_in(text: str) -> list[Enrolled]:
    def known(cells: list[str]) -> int:
        return len(_KNOWN.intersection(map(_letters, cells)))

    # The headings are the row, under any separator, that has the most of those that are known.
    lines = text.split("\n", MAX_ROWS_ABOVE)
    most, above, separator = max(
        (known(next(csv.reader([line[:10_000]], delimiter=mark, skipinitialspace=True))), -n, mark)
        for n, line in enumerate(lines[:MAX_ROWS_ABOVE])
        for mark in ("\t", "|", ";", ",")
    )
    if not most:
        raise ValueError("it has no row of headings, such as name,id")
    body = io.StringIO("\n".join(lines[-above:]))
    rows = csv.reader(body, delimiter=separator, skipinitialspace=True, strict=False)
    headings, students = list(map(_letters, next(rows))), []
    for heading, count in Counter(headings).items():
        if heading in _KNOWN and count > 1:
            raise ValueError(f"it has {count} columns headed {heading!r}")
    for cells in rows:
        line = rows.line_num - above
        if any(cell.strip() for cell in cells[len(headings) :]):
            raise ValueError(
                f"line {line} has more cells than there are headings. "
                f"Put a name that has a {separator!r} in double quotes"
            )
        if any(
            cell.count("\n") > 1 for h, cell in zip(headings, cells, strict=False) if h in _KNOWN
        ):
            raise ValueError(f"a double quote before line {line} is never closed")
        row = dict(zip(headings, (" ".join(cell.split()) for cell in cells), strict=False))
        if list(map(_letters, cells)) != headings and (student := _student(row)):
            students.append(student)
    if not students:
        raise ValueError("it lists no students")
    # Only an id shows that two equal rows are one student.
    repeats = Counter(each for each in students if not each.ids)
    if twice := [each.name for each, count in repeats.items() if count > 1]:
        raise ValueError(f"{twice[0]} is listed twice. Add an id column, or remove one")
    return list(dict.fromkeys(students))


def _student(row: dict[str, str]) -> Enrolled | None:
    cells = {kind: [row[h] for h in names if row.get(h)] for kind, names in _HEADINGS.items()}
    if cells["last"] and not cells["first"] and (name := row.get("name")):
        is_whole = _letters(cells["last"][0]) in _letters(name)
        cells["name"][-1] = name if is_whole else f"{name} {cells['last'][0]}"
    names = [*cells["name"], " ".join(cells["first"][:1] + cells["last"][:1])]
    # GitHub Classroom's `name` is from a profile. The teacher's own may be the `identifier`.
    if "githubusername" in row and re.fullmatch(r"[^\d@]+[ ,][^\d@]+", row.get("identifier", "")):
        names.insert(0, row["identifier"])
    keys = [*cells["id"], *cells["user"], *cells["other"]]
    name = next(filter(None, [*names, *cells["other"], *keys]), "")
    if not _letters(name) or _letters(name) in _NOBODY:
        return None
    ids = {_id(key) for key in keys} | {_id(key.partition("@")[0]) for key in keys}
    own_id = next(iter([*cells["user"], *keys] if "githubusername" in row else keys), None)
    written = tuple((h, row[h]) for h in sorted(_KNOWN) if row.get(h) in keys)
    name, ids = unicodedata.normalize("NFC", name), ids - {""}
    return Enrolled(name, own_id, frozenset(ids), written, any(names))
