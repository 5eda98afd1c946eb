"""The data folder, which is one server's at a time, and one contest's for good."""

import json
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from tournament.options.options import Options
from tournament.pig.saved_rules import rules_to_json
from tournament.server.database import Database, damaged
from tournament.server.settings import Settings
from tournament.support.errors import TournamentError, UsageError, flag
from tournament.support.files import replacing

DATABASE = "contest.sqlite"
FINAL = "final.html"
LINKS = "links.csv"
LOCK = "server.lock"
ROSTER = "roster-in-use.csv"
SUBMISSIONS = "submissions"
TRIES = "tries"

_OWNER_ONLY = 0o700


@contextmanager
def claimed(settings: Settings) -> Iterator[Database]:
    """Make or reopen the folder, and keep any other server out of it until the block ends."""
    folder = settings.folder
    _make_private(folder, settings.options.roster)
    lock = FileLock(folder / LOCK, thread_local=False)  # The system frees it if we are killed.
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise TournamentError(
            f"Another server is using {folder}. Stop it, or give this one another {flag('data')}."
        ) from None
    try:
        with closing(Database(folder / DATABASE)) as database:
            if (folder / SUBMISSIONS).exists() and not database.fact("rules"):
                raise damaged(folder / DATABASE)  # SQLite takes an emptied file for a new one.
            _check_same_contest(database, settings)
            shutil.rmtree(folder / TRIES, ignore_errors=True)
            for name in (SUBMISSIONS, TRIES):
                (folder / name).mkdir(exist_ok=True)
            yield database
    finally:
        lock.release()


def _make_private(folder: Path, roster: str | None) -> None:
    try:
        folder.mkdir(_OWNER_ONLY, parents=True, exist_ok=True)
        paths = {path.resolve() for path in folder.iterdir() if not path.name.startswith(".")}
        others = paths - {folder / LOCK}
        if roster:  # A teacher may well have put that there first.
            others.discard(Path(roster).resolve())
        if others and folder / DATABASE not in others:
            raise UsageError(
                f"{folder} holds other files, such as {min(others).name}, and no contest. Give "
                f"{flag('data')} a new or empty folder."
            )
        folder.chmod(_OWNER_ONLY)
    except OSError as error:
        why = "it is a file" if folder.is_file() else error.strerror
        raise TournamentError(f"Cannot keep a contest in {folder}: {why}.") from None


def _check_same_contest(database: Database, settings: Settings) -> None:
    """Scores under other rules could not be compared with those that students have seen."""
    options = settings.options
    saved_rules = rules_to_json(options.rules)
    now = {**saved_rules["rules"], "roll": saved_rules["roll"]}
    now["entry"] = str(options.entry) if options.entry else None
    if not database.fact("rules"):
        database.set_fact("rules", json.dumps(now))
    then = json.loads(database.fact("rules"))
    for name, value in then.items():
        if now[name] != value:
            key = name.replace("_", "-")
            was = "another roll" if name == "roll" else f"{key} = {json.dumps(value)}"
            raise UsageError(
                f"The contest in {settings.folder} began under other rules, with {was}. Give the "
                f"same ones, or start a new contest with another {flag('data')}."
            )
    if settings.is_playground and (settings.folder / ROSTER).exists():
        raise UsageError(
            f"The contest in {settings.folder} is a class's. Give its {flag('roster')}, or "
            f"practise with another {flag('data')}."
        )


def write_if_changed(path: Path, data: bytes) -> None:
    """Leave a file alone if it is right already, so that a server can start on a full disk."""
    if not (path.is_file() and path.read_bytes() == data):
        with replacing(path) as file:
            file.write(data)


def lasting_secret(database: Database, name: str) -> str:
    """Return some random digits, which are the same after a restart."""
    if not database.fact(name):
        database.set_fact(name, str(secrets.randbits(63)))
    return database.fact(name)


def lasting_options(database: Database, settings: Settings) -> Options:
    """Return the options of every run, which no later edit of the roster's file can disturb."""
    options = replace(settings.options, seed=int(lasting_secret(database, "seed")), exact=True)
    if options.classpath:
        paths = map(os.path.abspath, options.classpath_places)
        options = replace(options, classpath=os.pathsep.join(paths))
    if options.roster:
        write_if_changed(settings.folder / ROSTER, Path(options.roster).read_bytes())
        options = replace(options, roster=str(settings.folder / ROSTER))
    return options
