"""Who entered the latest run, for commands that take an entrant by its name in the standings.

This reads a small part of run.json, so it needs no pandas, and is quick however large the run.
"""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from tournament.entrants.recall import EnteredFile
from tournament.pig.rules import Rules
from tournament.pig.saved_rules import rules_from_json
from tournament.records import older_runs
from tournament.records.folders import finished_run
from tournament.records.rows import USUAL_WORKING_FOLDER, LoadedWith
from tournament.submissions.sources import as_shown
from tournament.support.errors import TournamentError


@dataclass(frozen=True)
class LatestRun:
    files: dict[str, EnteredFile]  # By the entrant's name.
    rules: Rules
    loaded_with: LoadedWith


class _Named(msgspec.Struct):
    name: str
    file: str | None = None
    sha256: str = ""


class _Excerpt(msgspec.Struct):
    """The keys of run.json that are read here. msgspec passes over the rest."""

    command: str
    rules: dict[str, Any]
    roll: dict[str, Any]
    standings: list[_Named]
    rejected: list[_Named]
    entrants: list[_Named]
    loaded_with: LoadedWith | None = None
    working_folder: str = USUAL_WORKING_FOLDER


def latest_run(results: Path) -> LatestRun | None:
    """Return who entered the latest run in `results`, or None if no run there can be read."""
    try:
        run_file = finished_run(results, None)
        saved = msgspec.json.decode(run_file.read_bytes(), type=_Excerpt)
        rules = rules_from_json({"rules": saved.rules, "roll": saved.roll})
    except (TournamentError, OSError, ValueError, KeyError, TypeError, AttributeError):
        return None
    hashes = {entrant.name: entrant.sha256 for entrant in saved.entrants}
    made_in = run_file.resolve().parent.parent / saved.working_folder
    files = {
        row.name: EnteredFile(_from_here(row.file, made_in), hashes.get(row.name, ""))
        for row in saved.standings + saved.rejected
        if row.file
    }
    return LatestRun(files, rules, saved.loaded_with or older_runs.loaded_with(saved.command))


def _from_here(file: str, made_in: Path) -> str:
    """Follow a run's path from where the run was made, if it leads nowhere from here."""
    if os.path.lexists(file) or not os.path.lexists(made_in / file):
        return file
    return as_shown(os.path.normpath(made_in / file))
