"""The two files of an unfinished run: its plan, and its totals so far.

Only the version that wrote them reads them, so their layout is free to change. But every version
keeps the plan's `version` where it is, so that any other can tell whose they are.
"""

import contextlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from tournament.engine.mistakes import Mistake
from tournament.entrants.notices import Rejection
from tournament.messages.faults import Fault
from tournament.messages.message import Message, from_json, to_json
from tournament.options.options import Options
from tournament.pig.entry import Entry
from tournament.pig.saved_rules import rules_from_json, rules_to_json
from tournament.records.archive import SIGNS_OF_DAMAGE
from tournament.records.hashes import Hashes
from tournament.records.totals import Totals
from tournament.support.errors import TournamentError
from tournament.support.files import replacing, write_archive
from tournament.support.usual_folders import PLAN_FILE
from tournament.support.version import __version__

TOTALS_FILE = "unfinished.npz"


class RunRequest(NamedTuple):
    """What the user asked for."""

    entrants: Sequence[str]
    baseline: str | None
    options: Options


@dataclass
class RunPlan:
    """What a run began with, and all that it has decided which might come out otherwise again."""

    working_folder: str  # It may be relative to the folder of all runs.
    entrants: list[str]
    baseline: str | None
    options: dict[str, Any]
    version: str = __version__
    files: Hashes | None = None  # None until the entrants have been found.
    helpers: dict[str, Hashes] = field(default_factory=dict)  # By the file that uses them.
    rejected: list[Rejection] = field(default_factory=list)
    live_by_speed: list[str] = field(default_factory=list)
    option_files: Hashes = field(default_factory=dict)  # The roster, plugins and compiled code.
    course_code: Hashes = field(default_factory=dict)  # What each entrant takes from the classpath.
    used: dict[str, Hashes] = field(default_factory=dict)  # By the name of a live player.
    updates: str | None = None  # The name of the folder of the run that it brings up to date.

    def request(self) -> RunRequest:
        return RunRequest(self.entrants, self.baseline, _options_from_json(self.options))


def new_plan(request: RunRequest, working_folder: str) -> RunPlan:
    options = _options_to_json(request.options)
    return RunPlan(working_folder, list(request.entrants), request.baseline, options)


def write_plan(plan: RunPlan, folder: Path) -> None:
    with replacing(folder / PLAN_FILE) as file:
        file.write(json.dumps(plan, default=to_json).encode())


def read_plan(folder: Path) -> RunPlan:
    path = folder / PLAN_FILE
    with _reading(path):
        saved = json.loads(path.read_bytes())
        if saved["version"] != __version__:
            raise TournamentError(
                f"{folder} was begun by version {saved['version']}, and only that can finish it. "
                f"This is {__version__}. Use that version, or start a new run."
            )
        plan = msgspec.convert(saved, RunPlan, dec_hook=from_json)
        plan.request()  # Damaged options should show here too.
    return plan


def _options_to_json(options: Options) -> dict[str, Any]:
    """Return the options as plain data, less those for where it plays, which may change."""
    saved = {option.name: getattr(options, option.name) for option in fields(options)}
    del saved["jobs"], saved["cluster"]
    saved["rules"] = rules_to_json(options.rules)
    saved["entry"] = str(options.entry) if options.entry else None
    return saved


def _options_from_json(saved: dict[str, Any]) -> Options:
    choices: dict[str, Any] = {}
    for name, value in saved.items():
        choices[name] = tuple(value) if isinstance(value, list) else value
    choices["rules"] = rules_from_json(saved["rules"])
    choices["entry"] = Entry.parse(saved["entry"]) if saved["entry"] else None
    return Options(**choices)


@dataclass
class _Notes:
    """The parts of `Totals` that are saved as JSON, beside the sums."""

    players: str  # A digest of the players whose totals these are.
    faults: dict[int, Fault]
    warnings: dict[int, list[Message]]
    mistakes: dict[int, list[Mistake]]
    opened_more: list[int]


def write_totals(totals: Totals, players: str, folder: Path) -> None:
    notes = _Notes(
        players, totals.faults, totals.warnings, totals.mistakes, sorted(totals.opened_more)
    )
    text = json.dumps(notes, default=to_json)
    write_archive(folder / TOTALS_FILE, lambda file: np.savez(file, sums=totals.sums, notes=text))


def discard_totals(folder: Path) -> None:
    (folder / TOTALS_FILE).unlink(missing_ok=True)


def read_totals(players: str, folder: Path) -> Totals | None:
    """Return the saved totals, unless there are none or they are those of other `players`."""
    path = folder / TOTALS_FILE
    if not path.exists():
        return None
    with _reading(path), np.load(path) as saved:
        plain = json.loads(saved["notes"].item())
        notes = msgspec.convert(plain, _Notes, dec_hook=from_json, str_keys=True)
        if notes.players != players:
            return None
        return Totals(
            saved["sums"], notes.faults, notes.warnings, notes.mistakes, set(notes.opened_more)
        )


@contextlib.contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except SIGNS_OF_DAMAGE:
        raise TournamentError(f"Cannot resume: {path} is damaged. Start a new run.") from None
