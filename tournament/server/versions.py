"""Every submission that was accepted, and which of each student's counts."""

import posixpath
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from tournament.entrants.notices import Rejection
from tournament.runs.against import WinRate
from tournament.server.database import Database
from tournament.support.text import printable, printable_code


class State(StrEnum):
    WAITING = "waiting"  # To be examined.
    PLAYABLE = "playable"
    REJECTED = "rejected"
    # The server itself failed on it. It is in no run, which it might spoil.
    SET_ASIDE = "set aside"


class Failure(NamedTuple):
    """Why a piece of work cannot play, in words for its author."""

    reason: str
    line: int | None = None
    code: str | None = None  # The line at fault.

    @classmethod
    def of(cls, rejection: Rejection, sent_as: str) -> "Failure":
        """`sent_as` is the path of what was handed in. The fault may be in a file within that."""
        reason = rejection.reason.replace(f"{posixpath.dirname(sent_as)}/", "")
        if not (rejection.file and rejection.file.startswith(f"{sent_as}/")):
            return cls(reason, rejection.line, rejection.code)
        member = rejection.file.removeprefix(f"{sent_as}/")
        place = f"{member}, line {rejection.line}" if rejection.line else member
        return cls(f"{place}: {reason}", None, rejection.code)

    def __str__(self) -> str:
        return f"line {self.line}: {self.reason}" if self.line else self.reason


Outcome = WinRate | Failure | None  # None if it plays, but has no figure against optimal play.


class Version(NamedTuple):
    """One submission. These are the columns of its table."""

    id: int
    person: int
    file: str  # Its path from the data folder.
    size: int
    arrived_at: float
    state: str = State.WAITING
    is_removed: bool = False  # By the teacher.
    is_published: bool = False  # Whether the leaderboard has taken account of it.
    vs_optimal: float | None = None
    margin: float = 0.0
    reason: str | None = None
    line: int | None = None
    code: str | None = None

    @property
    def name(self) -> str:
        return posixpath.basename(self.file)

    @property
    def failure(self) -> Failure | None:
        return None if self.reason is None else Failure(self.reason, self.line, self.code)


def entries_among(versions: Iterable[Version]) -> dict[int, Version]:
    """Return each person's latest that can play, or else their latest that cannot.

    The versions must be in order of arrival.
    """
    playable, rejected = {}, {}
    for version in versions:
        if version.is_removed:
            continue
        if version.state == State.PLAYABLE:
            playable[version.person] = version
        elif version.state == State.REJECTED:
            rejected[version.person] = version
    return rejected | playable


def to_examine_at_start(versions: Sequence[Version]) -> list[Version]:
    """Of one person's, return those that wait, and those since the last that can play."""
    last_good = max((each.id for each in versions if each.state == State.PLAYABLE), default=0)
    return [each for each in versions if each.state == State.WAITING or each.id > last_good]


class Versions:
    """The database's table of versions. Each list that it gives is in order of arrival."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Version]:
        return self._where("TRUE")

    def of(self, person: int) -> list[Version]:
        return self._where("person = ?", person)

    def with_id(self, id: int) -> Version | None:
        return next(iter(self._where("id = ?", id)), None)

    def add(self, person: int, file: str, size: int, arrived_at: float) -> Version:
        statement = "INSERT INTO versions (person, file, size, arrived_at) VALUES (?, ?, ?, ?)"
        id = self._database.change(statement, person, file, size, arrived_at)
        return Version(id, person, file, size, arrived_at)

    def record(self, outcomes: Mapping[int, Outcome]) -> None:
        """Note how some versions did, by their ids."""
        statement = (
            "UPDATE versions SET state = ?, vs_optimal = ?, margin = ?, reason = ?, line = ?, "
            "code = ? WHERE id = ?"
        )
        rows = [(*_columns_for(outcome), id) for id, outcome in outcomes.items()]
        with self._database.transaction() as connection:
            connection.executemany(statement, rows)

    def set_aside(self, id: int, reason: str) -> None:
        statement = "UPDATE versions SET state = ?, reason = ? WHERE id = ?"
        self._database.change(statement, State.SET_ASIDE, reason, id)

    def mark_published(self, versions: Sequence[Version]) -> None:
        ids = [(version.id,) for version in versions if not version.is_published]
        with self._database.transaction() as connection:
            connection.executemany("UPDATE versions SET is_published = TRUE WHERE id = ?", ids)

    def set_removed(self, person: int, is_removed: bool) -> None:
        """Remove or restore all of a person's versions, or an older one would count instead."""
        statement = "UPDATE versions SET is_removed = ? WHERE person = ?"
        self._database.change(statement, is_removed, person)

    def _where(self, condition: str, *values: object) -> list[Version]:
        query = f"SELECT {', '.join(Version._fields)} FROM versions WHERE {condition} ORDER BY id"
        return [Version(*row) for row in self._database.rows(query, *values)]


def _columns_for(outcome: Outcome) -> tuple[object, ...]:
    if isinstance(outcome, Failure):
        # SQLite would refuse half of a surrogate pair, which `printable` spells out.
        code = outcome.code and printable_code(outcome.code)
        return State.REJECTED, None, 0.0, printable(outcome.reason), outcome.line, code
    if outcome is None:
        return State.PLAYABLE, None, 0.0, None, None, None
    return State.PLAYABLE, outcome["win_rate"], outcome["margin"], None, None, None
