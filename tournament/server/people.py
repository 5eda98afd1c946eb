"""Who may come in, and the token by which each is known."""

import hashlib
import secrets
import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from enum import StrEnum
from typing import NamedTuple

from tournament.entrants.naming import natural_order
from tournament.server.database import Database
from tournament.submissions.sources import Student, new_student
from tournament.submissions.spellings import plain_id
from tournament.support.console import log
from tournament.support.errors import UsageError, flag

_TOKEN_BYTES = 20
_ADD = "INSERT INTO people (role, name, id, token) VALUES (?, ?, ?, ?)"
_RENAME = "UPDATE people SET name = ?, id = ? WHERE number = ?"


class Role(StrEnum):
    STUDENT = "student"
    TEACHER = "teacher"
    PROJECTOR = "projector"
    PLAYER = "player"  # The one person in a playground.


class Person(NamedTuple):
    number: int  # It lasts, whatever a later roster calls them.
    role: Role
    student: Student
    token: str
    extended_until: float | None = None  # They may submit until then, even if the rest may not.


class People:
    """Those on today's roster. Anybody who has left it is kept in the database, but shut out."""

    def __init__(self, database: Database, roster: Sequence[Student] | None) -> None:
        self._database = database
        self._lock = threading.Lock()
        if roster is None:
            everyone = self._enrolled(Role.PLAYER, [new_student("You")])
        else:
            everyone = [
                *self._enrolled(Role.TEACHER, [new_student("Teacher")]),
                *self._enrolled(Role.PROJECTOR, [new_student("Projector")]),
                *self._enrolled(Role.STUDENT, roster),
            ]
        self._by_number = {person.number: person for person in everyone}
        self._number_of = {_digest(person.token): person.number for person in everyone}

    @property
    def entering(self) -> list[Person]:
        """Those who may submit, in order of name."""
        people = [each for each in self._everyone() if each.role in (Role.STUDENT, Role.PLAYER)]
        return sorted(people, key=lambda person: natural_order(person.student.name))

    def the(self, role: Role) -> Person:
        """Return the one person who has this role."""
        [person] = [person for person in self._everyone() if person.role == role]
        return person

    def numbered(self, number: int) -> Person | None:
        return self._by_number.get(number)

    def with_token(self, token: str) -> Person | None:
        """Look a person up by a token's hash, so that the time taken tells nothing of any token."""
        number = self._number_of.get(_digest(token))
        return None if number is None else self.numbered(number)

    def replace_token(self, number: int) -> Person:
        """The old token stops working at once, in a link, a cookie or a script."""
        with self._lock:
            old = self._by_number[number]
            new = old._replace(token=_new_token())
            self._database.change("UPDATE people SET token = ? WHERE number = ?", new.token, number)
            del self._number_of[_digest(old.token)]
            self._number_of[_digest(new.token)] = number
            self._by_number[number] = new
        return new

    def extend(self, number: int, until: float | None) -> None:
        with self._lock:
            change = "UPDATE people SET extended_until = ? WHERE number = ?"
            self._database.change(change, until, number)
            self._by_number[number] = self._by_number[number]._replace(extended_until=until)

    def _everyone(self) -> list[Person]:
        return list(self._by_number.values())

    def _enrolled(self, role: Role, students: Sequence[Student]) -> list[Person]:
        """Give each their number and token from an earlier start, or else add them as new."""
        rows = self._database.rows("SELECT * FROM people WHERE role = ?", role)
        row_of = {new_student(row["name"], row["id"]): row for row in rows}
        known = list(row_of)
        earlier = as_known_before(students, known)
        check_ids_have_not_moved(earlier, students, known)
        people = []
        with self._database.transaction() as connection:
            for student in students:
                if student in earlier:
                    row = row_of[earlier[student]]
                    number, token, until = row["number"], row["token"], row["extended_until"]
                    connection.execute(_RENAME, (student.name, student.id, number))
                else:
                    token, until = _new_token(), None
                    added = connection.execute(_ADD, (role, student.name, student.id, token))
                    number = added.lastrowid
                people.append(Person(number, role, student, token, until))
        _mention_changes(earlier, known)
        return people


def as_known_before(roster: Sequence[Student], known: Sequence[Student]) -> dict[Student, Student]:
    """Match a roster to an earlier one. Whoever could be either of two is taken to be new."""
    matches: dict[Student, Student] = {}

    def match_by(key: Callable[[Student], Hashable], *, unless_ids_differ: bool = False) -> None:
        taken = set(matches.values())
        now = _grouped([student for student in roster if student not in matches], key)
        then = _grouped([student for student in known if student not in taken], key)
        for value, namesakes in now.items():
            if value and len(namesakes) == len(then[value]) == 1:
                [new], [old] = namesakes, then[value]
                if not (unless_ids_differ and new.id and old.id):
                    matches[new] = old

    match_by(lambda student: (student.name, student.id))
    match_by(lambda student: plain_id(student.id or ""))
    match_by(lambda student: student.name, unless_ids_differ=True)
    return matches


def check_ids_have_not_moved(
    earlier: dict[Student, Student], roster: Sequence[Student], known: Sequence[Student]
) -> None:
    """Refuse a roster in which an id has passed from one student to another.

    An id with a new name is only a renaming, unless either name is also on the other roster. That
    happens when ids just number the rows, and it would hand out a classmate's work.
    """
    unchanged = {new: old for new, old in earlier.items() if new.name == old.name}
    names_now = {student.name for student in set(roster) - set(unchanged)}
    names_then = {student.name for student in set(known) - set(unchanged.values())}
    for new, old in earlier.items():
        if new.name != old.name and (old.name in names_now or new.name in names_then):
            raise UsageError(
                f"{flag('roster')}: {new.name} has the id {new.id}, which was {old.name}'s, and "
                "would get their link and work. Give each student the id that they had before."
            )


def _grouped(
    students: Sequence[Student], key: Callable[[Student], Hashable]
) -> defaultdict[Hashable, list[Student]]:
    groups = defaultdict(list)
    for student in students:
        groups[key(student)].append(student)
    return groups


def _mention_changes(earlier: dict[Student, Student], known: Sequence[Student]) -> None:
    for new, old in earlier.items():
        if new.name != old.name:
            log.warning("%s has the id of %s, and so their link and work.", new.name, old.name)
    still_here = set(earlier.values())
    for student in known:
        if student not in still_here:
            name = f"{student.name} ({student.id})" if student.id else student.name
            log.warning("%s has left the roster, so their link is off. Their work is kept.", name)


def _new_token() -> str:
    """Make a token that starts with a letter, so that no spreadsheet takes it for a number."""
    return "t" + secrets.token_hex(_TOKEN_BYTES)


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="replace")).digest()
