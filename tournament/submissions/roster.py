"""Matches those who handed in work to the rows of a teacher's roster, and never by a guess."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from tournament.messages.finding import (
    IdWithOtherName,
    MatchesNobody,
    MatchesSeveral,
    OneOfSeveralMatches,
    TakenToBeInGroup,
)
from tournament.messages.message import Message
from tournament.submissions.columns import participants_number
from tournament.submissions.roster_file import Row
from tournament.submissions.sources import Student, new_student
from tournament.submissions.spellings import (
    orderings_of,
    plain_id,
    plain_letters,
    plain_words,
    words_in,
)

_SECTION_NUMBER = re.compile(r"\d\d?")
_MISTYPED_IDS = 0.1  # The share of ids that may disagree with names, and still be the roster's.
_NO_COLUMN = -1
_MIN_AGREEMENTS = 2  # One number may be a namesake's id by chance.


class Matched(NamedTuple):
    rows: dict[str, Row]  # By the submitter's key.
    problems: dict[str, Message]  # By the submitter's key.
    missing: list[Student]  # On the roster, with no submission.


class _Match(NamedTuple):
    """The row that one submitter is given, and any doubt about it."""

    row: Row | None
    problem: Message | None = None


class _Ids(Enum):
    """What the submitters' ids have to do with those on the roster."""

    SHARED = auto()  # Most of them are on it.
    UNSURE = auto()
    UNRELATED = auto()  # They are a course system's own, as Moodle's are.


class Roster:
    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows
        self._by_key: defaultdict[str, set[Row]] = defaultdict(set)
        self._by_id: defaultdict[str, set[Row]] = defaultdict(set)
        self._has_participants = any(row.number for row in rows)
        self._by_name: defaultdict[str, set[Row]] = defaultdict(set)
        for row in rows:
            self._by_key[row.student.key].add(row)
            for id in row.ids:
                self._by_id[id].add(row)
            for name in orderings_of(row.name) | orderings_of(row.shorter_name):
                self._by_name[name].add(row)

    def student_in(self, names: Iterable[str]) -> Student | None:
        """Returns whom the first of these names is, of those that are anybody's name or id."""
        return next(filter(None, map(self._student_called, names)), None)

    def match(self, submitters: Iterable[Student]) -> Matched:
        """Gives each submitter one row or none. No row goes to two."""
        students = list({student.key: student for student in submitters}.values())
        claimed: dict[Student, Row] = {}
        problems: dict[str, Message] = {}
        for student, (row, problem) in self._match_each(students).items():
            if row:
                claimed[student] = row
            if problem:
                problems[student.key] = problem
        claims = Counter(claimed.values())
        rows = {}
        for student, row in claimed.items():
            if claims[row] > 1:
                problems[student.key] = OneOfSeveralMatches(claims[row], row.name)
            else:
                rows[student.key] = row
        return Matched(rows, problems, self._missing(claimed))

    def claims(self, students: Sequence[Student]) -> dict[str, Row]:
        """Gives each student's row by their key, even if another student has that row too."""
        return {student.key: row for student, (row, _) in self._match_each(students).items() if row}

    def with_id(self, *ids: str | None) -> set[Row]:
        """Finds the rows that have the most of these ids."""
        plain_ids = {plain_id(id) for id in ids if id}
        hits = Counter(row for id in plain_ids for row in self._by_id.get(id, ()))
        most = max(hits.values(), default=0)
        return {row for row, count in hits.items() if count == most}

    def with_id_of(self, student: Student) -> set[Row]:
        """On Moodle's worksheet, Moodle's number is a participant's and never an "ID number"."""
        rows = self.with_id(student.id)
        if student.id and student.id_is_internal and self._has_participants:
            return {row for row in rows if row.number == plain_id(student.id)}
        return rows

    def with_name(self, name: str) -> set[Row]:
        return self._by_name.get(plain_letters(name), set())

    def _student_called(self, name: str) -> Student | None:
        with_id = set() if _SECTION_NUMBER.fullmatch(name) else self.with_id(name)
        with_name = self.with_name(name)
        rows = (with_id & with_name) or (with_id | _spelt_most_like(name, with_name))
        if not rows:
            return None
        if len(rows) > 1:  # It is somebody's, and `match` will say whose it might be.
            return new_student(name, name if with_id else None)
        [row] = rows
        return row.student

    def _match_each(self, students: Sequence[Student]) -> dict[Student, _Match]:
        internal = [student for student in students if student.id_is_internal]
        ids = self._kind_of_ids([student for student in students if not student.id_is_internal])
        internal_ids = _Ids.UNRELATED
        if self._has_internal_ids_of(internal):
            internal_ids = self._kind_of_ids(internal)
        return {
            student: self._match_one(student, internal_ids if student.id_is_internal else ids)
            for student in students
        }

    def _has_internal_ids_of(self, students: Sequence[Student]) -> bool:
        """Says whether there is proof that it has these students' internal ids.

        Few rosters have a course system's own numbers, and a small number may match by chance. So
        these are ignored without proof, whereas other ids count unless there is proof against.
        """
        a_namesake_has_the_id = [
            bool(rows & self.with_id_of(student))
            for student in students
            if student.id and (rows := self.with_name(student.name))
        ]
        needed = max(_MIN_AGREEMENTS, (1 - _MISTYPED_IDS) * len(a_namesake_has_the_id))
        return self._has_participants or a_namesake_has_the_id.count(True) >= needed

    def _kind_of_ids(self, students: Sequence[Student]) -> _Ids:
        """Says whether their ids are the roster's, judging by those whose name has just one row."""
        their_row_has_the_id = [
            rows <= self.with_id_of(student)
            for student in students
            if student.id and _has_a_full_name(student)
            if len(rows := self.with_name(student.name)) == 1 and all(row.ids for row in rows)
        ]
        if their_row_has_the_id.count(False) > _MISTYPED_IDS * len(their_row_has_the_id):
            return _Ids.UNRELATED
        on_the_roster = [student for student in students if self.with_id_of(student)]
        return _Ids.SHARED if len(on_the_roster) >= len(students) / 2 else _Ids.UNSURE

    def _match_one(self, student: Student, ids: _Ids) -> _Match:
        rows = self._candidates(student, ids)
        if not rows:
            return _Match(None, MatchesNobody())
        if len(rows) > 1:
            return _Match(None, MatchesSeveral(tuple(sorted(map(_with_its_id, rows)))))
        [row] = rows
        if student.assumed_group:
            return _Match(row, TakenToBeInGroup(student.assumed_group))
        if row in self.with_name(student.name) or not _names_differ(student, row):
            return _Match(row)
        doubt = IdWithOtherName(student.name, row.name)
        if _has_a_full_name(student):  # It may be Moodle's, whose id then matches by accident.
            return _Match(None, doubt)
        return _Match(row, doubt)

    def _candidates(self, student: Student, ids: _Ids) -> set[Row]:
        """Finds the rows that a submitter may be, by the first of these cases that applies."""
        with_name = self.with_name(student.name)
        # They were taken from a row, as a group's members are.
        if student.is_from_roster and student.key in self._by_key:
            return self._by_key[student.key]
        # The name is a user name, which is no accident if it matches.
        if student.id == student.name and (with_id := self.with_id(student.id)):
            # Both agree, or it may be either.
            return (with_id & with_name) or (with_id | with_name)
        # An id from elsewhere, such as an earlier roster, agrees with the name.
        if agreeing := self.with_id(*student.other_ids) & with_name:
            return agreeing
        # Any id that is on the roster is there by accident.
        if ids is _Ids.UNRELATED and (student.id_is_internal or _has_a_full_name(student)):
            return _spelt_most_like(student.name, with_name)
        # The id and the name agree. This is what tells namesakes apart.
        with_id = self.with_id_of(student)
        if with_id & with_name:
            return with_id & with_name
        # The id is on the roster. If the name is somebody else's, it could be either.
        if ids is _Ids.SHARED and with_id:
            return with_id | with_name
        # The id is not on the roster, so a namesake who has another id is somebody else.
        if ids is _Ids.SHARED and student.id:
            return {row for row in with_name if not row.ids}
        # There is only the name to go by.
        return _spelt_most_like(student.name, with_name)

    def _missing(self, matched: Mapping[Student, Row]) -> list[Student]:
        """The missing get the same kind of id as the download gives the others."""
        columns = Counter(
            column
            for student, row in matched.items()
            for column, id in row.written_ids.items()
            if plain_id(participants_number(id) or id) == plain_id(student.id or "")
        )
        usual_column = columns.most_common(1)[0][0] if columns else _NO_COLUMN
        taken = set(matched.values())
        return [
            row.student._replace(id=row.written_ids.get(usual_column, row.id))
            for row in self.rows
            if row not in taken
        ]


def _spelt_most_like(name: str, rows: set[Row]) -> set[Row]:
    """Tells "Li Na" from "Lin A", and "Zoë" from "Zoe". Plain letters may have lost an accent."""
    if len(rows) < 2 or len(words_in(name)) < 2:
        return rows
    words = plain_words if name.isascii() else words_in
    return {row for row in rows if sorted(words(row.name)) == sorted(words(name))} or rows


def _has_a_full_name(student: Student) -> bool:
    """Says whether it is like "Ann Ash", rather than Canvas's "ashann" or a user name."""
    return " " in student.name


def _with_its_id(row: Row) -> str:
    return f"{row.name} ({row.id})" if row.id else row.name


def _names_differ(student: Student, row: Row) -> bool:
    """Says whether both have real names, in one alphabet, with no word in common."""
    theirs, words = plain_letters(student.name), plain_words(row.name)
    share_an_alphabet = theirs.isascii() == "".join(words).isascii()
    if not (student.has_a_name and row.is_named and share_an_alphabet):
        return False
    if _has_a_full_name(student):
        return set(words).isdisjoint(plain_words(student.name))
    return not theirs.startswith(tuple(words)) and not theirs.endswith(tuple(words))
