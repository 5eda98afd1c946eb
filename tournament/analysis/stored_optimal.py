"""Keeps optimal play in the user's cache folder, so that `check` solves each game only once."""

import json
from array import array
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from platformdirs import user_cache_path

from tournament.engine.optimal import solve
from tournament.engine.tabulated import Tabulated
from tournament.engine.turns import TurnTable
from tournament.pig.decisions import Decisions
from tournament.pig.rules import Rules, opponent_limit
from tournament.pig.saved_rules import rules_to_json
from tournament.submissions.sources import sha256_of
from tournament.support.errors import TournamentError
from tournament.support.files import write_archive
from tournament.support.version import __version__

_TYPES = {"index": "I", "starts": "I", "totals": "H", "chances": "d", "finishes": "H"}


def stored_optimal(rules: Rules) -> Tabulated:
    """Read it, or else solve it and store it. A cache that is damaged or read-only does no harm."""
    key = sha256_of(json.dumps([__version__, rules_to_json(rules)]).encode())
    path = user_cache_path("pig-tournament", appauthor=False) / f"optimal-{key}.npz"
    with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile):
        return _read(path, rules)
    optimal = solve(rules).tabulated
    with suppress(OSError, TournamentError):
        _write(path, optimal)
    return optimal


def _read(path: Path, rules: Rules) -> Tabulated:
    with path.open("rb") as file, np.load(file) as stored:
        parts = {name: array(code, stored[name].tolist()) for name, code in _TYPES.items()}
        optimal = Tabulated(Decisions(rules.goal, opponent_limit(rules), **parts), rules)
        index = np.asarray(optimal.decisions.index).reshape(-1, opponent_limit(rules))
        # Making this again would take numba, or as long as starting numba does.
        optimal.turns = TurnTable(index, stored["spans"], stored["ends"], stored["banks"])
    return optimal


def _write(path: Path, optimal: Tabulated) -> None:
    parts = {name: np.asarray(getattr(optimal.decisions, name)) for name in _TYPES}
    _, spans, ends, banks = optimal.turns
    path.parent.mkdir(parents=True, exist_ok=True)
    write_archive(path, lambda file: np.savez(file, spans=spans, ends=ends, banks=banks, **parts))  # type: ignore[arg-type]
