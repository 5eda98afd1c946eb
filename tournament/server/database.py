"""The contest's SQLite file. A change is on the disk before the call that makes it returns."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tournament.support.errors import TournamentError

# Each script takes the file from one version to the next. Add to the list, and never edit it.
_MIGRATIONS = [
    """
    CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE people (
        number INTEGER PRIMARY KEY,
        role TEXT NOT NULL,
        name TEXT NOT NULL,
        id TEXT,
        token TEXT NOT NULL UNIQUE,
        extended_until REAL
    );
    CREATE TABLE versions (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        person INTEGER NOT NULL REFERENCES people,
        file TEXT NOT NULL,
        size INTEGER NOT NULL,
        arrived_at REAL NOT NULL,
        state TEXT NOT NULL DEFAULT 'waiting',
        is_removed INTEGER NOT NULL DEFAULT 0,
        is_published INTEGER NOT NULL DEFAULT 0,
        vs_optimal REAL,
        margin REAL NOT NULL DEFAULT 0,
        reason TEXT,
        line INTEGER,
        code TEXT
    );
    CREATE INDEX versions_by_person ON versions (person);
    """
]
VERSION = len(_MIGRATIONS)


class CannotWrite(TournamentError):
    """Most likely the disk is full. Nothing has been changed."""


def damaged(path: Path) -> TournamentError:
    return TournamentError(
        f"{path} is damaged. Put back a copy of the whole folder, if you have one. The students' "
        "files and the saved runs are still beside it."
    )


class Database:
    """Any thread may use it. Reading has its own connection, so a page never waits for a write."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._writing = threading.Lock()
        self._reading = threading.Lock()
        try:
            self._writer = _connect(path)
            self._bring_up_to_date()
            self._reader = _connect(path)
        except sqlite3.OperationalError as error:
            raise TournamentError(f"Cannot open {path}: {error}.") from None
        except sqlite3.DatabaseError:
            raise damaged(path) from None

    def _bring_up_to_date(self) -> None:
        [found] = self._writer.execute("PRAGMA user_version").fetchone()
        if found > VERSION:
            self._writer.close()
            raise TournamentError(
                f"{self._path} has version {found}, from a newer release than this one, which "
                f"reads version {VERSION}. Upgrade pig-tournament."
            )
        if self._writer.execute("PRAGMA quick_check").fetchone()[0] != "ok":
            self._writer.close()
            raise damaged(self._path)
        self._writer.execute("PRAGMA journal_mode = WAL")
        self._writer.execute("PRAGMA synchronous = FULL")
        for version, script in enumerate(_MIGRATIONS[found:], start=found + 1):
            self._writer.executescript(f"BEGIN; {script}; PRAGMA user_version = {version}; COMMIT")

    def close(self) -> None:
        with self._writing, self._reading:
            self._reader.close()
            self._writer.close()

    def rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self._reading:
            return self._reader.execute(query, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All that is done in the block is saved, or else none of it."""
        try:
            with self._writing, self._writer:
                yield self._writer
        except sqlite3.OperationalError as error:
            raise CannotWrite(f"Cannot write {self._path}: {error}.") from None

    def change(self, statement: str, *values: object) -> int:
        """Run one statement, and return the id of the row that it adds, if it adds one."""
        with self.transaction() as connection:
            return connection.execute(statement, values).lastrowid or 0

    def fact(self, name: str) -> str:
        """Return something that is known of the whole contest, or "" if it was never set."""
        rows = self.rows("SELECT value FROM facts WHERE name = ?", name)
        return str(rows[0]["value"]) if rows else ""

    def set_fact(self, name: str, value: str) -> None:
        self.change("REPLACE INTO facts VALUES (?, ?)", name, value)


def _connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, check_same_thread=False)
    connection.row_factory = sqlite3.Row
    return connection
