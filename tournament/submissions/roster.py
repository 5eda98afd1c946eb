"""Matches those who handed in work to the rows of a teacher's roster, and never by a guess."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from tournament.messages.finding import (
    IdWithOtherName,
    MatchesNobody,
    MatchesSeveral,
    OneOfSeveralMatches,
)
from tournament.messages.message import Message
from tournament.submissions.roster_file import Row, plain_id, plain_letters
from tournament.submissions.sources import Student, new_student

_MAX_WORDS_IN_NAME = 20
_FILE_ENDINGS = re.compile(r"(\.\w{1,5})+$")
_SECTION_NUMBER = re.compile(r"\d\d?")


class Matched(NamedTuple):
    names: dict[str, str]  # The roster's name for a submitter, by the submitter's key.
    problems: dict[str, Message]  # By the submitter's key.
    missing: list[Student]  # On the roster, with no submission.


class _Match(NamedTuple):
    """The row that one submitter is given, and any doubt about it."""

    row: Row | None
    problem: Message | None = None


class Roster:
    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows = rows
        self._by_id: defaultdict[str, set[Row]] = defaultdict(set)
        self._by_name: defaultdict[str, set[Row]] = defaultdict(set)
        for row in rows:
            for id in row.ids:
                self._by_id[id].add(row)
            for name in _orderings_of(row.name):
                self._by_name[name].add(row)

    def student_in(self, parts: Iterable[str]) -> Student | None:
        """Returns whom the first part of a path names, of those parts that name anybody."""
        for part in parts:
            student = self._student_called(part) or self._student_called(_without_endings(part))
            if student:
                return student
        return None

    def match(self, submitters: Iterable[Student]) -> Matched:
        """Gives each submitter one row or none. No row goes to two."""
        students = list({student.key: student for student in submitters}.values())
        ids_are_shared = self._shares_ids_with(students)
        rows: dict[Student, Row] = {}
        problems: dict[str, Message] = {}
        for student in students:
            row, problem = self._match_one(student, ids_are_shared)
            if row:
                rows[student] = row
            if problem:
                problems[student.key] = problem
        claims = Counter(rows.values())
        names = {}
        for student, row in rows.items():
            if claims[row] > 1:
                problems[student.key] = OneOfSeveralMatches(claims[row], row.name)
            else:
                names[student.key] = row.name if row.is_named else student.name
        return Matched(names, problems, self._missing(rows))

    def _with_id(self, id: str | None) -> set[Row]:
        return self._by_id.get(plain_id(id or ""), set())

    def _with_name(self, name: str) -> set[Row]:
        return self._by_name.get(plain_letters(name), set())

    def _student_called(self, name: str) -> Student | None:
        with_id = set() if _SECTION_NUMBER.fullmatch(name) else self._with_id(name)
        rows = with_id or self._with_name(name)
        if not rows:
            return None
        if len(rows) > 1:  # It is somebody's, and `match` will say whose it might be.
            return new_student(name, name if with_id else None)
        [row] = rows
        return new_student(row.name, row.id)

    def _shares_ids_with(self, students: list[Student]) -> bool:
        """Moodle's ids are its own, so on most rosters they match nobody, except by accident."""
        on_the_roster = [student for student in students if self._with_id(student.id)]
        return len(on_the_roster) >= len(students) / 2

    def _match_one(self, student: Student, ids_are_shared: bool) -> _Match:
        rows = self._candidates(student, ids_are_shared)
        if not rows:
            return _Match(None, MatchesNobody())
        if len(rows) > 1:
            return _Match(None, MatchesSeveral(tuple(sorted(map(_with_its_id, rows)))))
        [row] = rows
        if row in self._with_name(student.name) or not _names_differ(student, row):
            return _Match(row)
        doubt = IdWithOtherName(student.name, row.name)
        if " " in student.name:  # A full name may be Moodle's, whose id then matches by accident.
            return _Match(None, doubt)
        return _Match(row, doubt)

    def _candidates(self, student: Student, ids_are_shared: bool) -> set[Row]:
        """Finds the rows that a submitter may be, by the first of these cases that applies."""
        with_id, with_name = self._with_id(student.id), self._with_name(student.name)
        # The id and the name agree. This is what tells namesakes apart.
        if with_id & with_name:
            return with_id & with_name
        # The id is on the roster. If the name is somebody else's, it could be either.
        if ids_are_shared and with_id:
            return with_id | with_name
        # The id is not on the roster, so a namesake who has another id is somebody else.
        if ids_are_shared and student.id:
            return {row for row in with_name if not row.ids}
        # There is only the name to go by.
        if with_name:
            return with_name
        # The name is a user name, which is no accident if it matches.
        if student.id == student.name:
            return with_id
        return set()

    def _missing(self, matched: Mapping[Student, Row]) -> list[Student]:
        """The missing get the same kind of id as the download gives the others."""
        headings = Counter(
            heading
            for student, row in matched.items()
            for heading, id in row.written_ids.items()
            if plain_id(id) == plain_id(student.id or "")
        )
        usual_heading = headings.most_common(1)[0][0] if headings else ""
        taken = set(matched.values())
        return [
            new_student(row.name, row.id)._replace(id=row.written_ids.get(usual_heading, row.id))
            for row in self._rows
            if row not in taken
        ]


def _orderings_of(name: str) -> list[str]:
    """The family name may come first or last, and may be of several words."""
    words = _plain_words(re.split(r"[\s,]+", name))
    starts = range(min(len(words), _MAX_WORDS_IN_NAME))
    return ["".join(words[start:] + words[:start]) for start in starts]


def _plain_words(words: list[str]) -> list[str]:
    return [word for word in map(plain_letters, words) if word]


def _without_endings(file_name: str) -> str:
    return _FILE_ENDINGS.sub("", file_name)


def _with_its_id(row: Row) -> str:
    return f"{row.name} ({row.id})" if row.id else row.name


def _names_differ(student: Student, row: Row) -> bool:
    """Says whether both have real names, in one alphabet, with no word in common."""
    theirs = plain_letters(student.name)
    words = _plain_words(re.split(r"\W+", row.name))
    are_real_names = theirs.isalpha() and student.name != student.id and row.is_named
    share_an_alphabet = theirs.isascii() == "".join(words).isascii()
    return are_real_names and share_an_alphabet and not any(word in theirs for word in words)
