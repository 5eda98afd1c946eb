"""Keeps optimal play in the user's cache folder, so that `check` solves each game only once.

A file there is a *seal* and then a NumPy archive. The seal is a hash of the archive and of the
file's name, so one that is damaged, cut short or another game's is never unpacked.
"""

import io
import json
from array import array
from contextlib import suppress
from pathlib import Path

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
from tournament.support.files import replacing
from tournament.support.version import __version__

_TYPES = {"index": "I", "starts": "I", "totals": "H", "chances": "d", "finishes": "H"}
_PACKAGE = Path(__file__).parents[1]
_CODE_BEHIND_IT = ("pig/*.py", "engine/*.py", "analysis/stored_optimal.py")
_NO_CACHE = (OSError, TournamentError, RuntimeError)  # The last is for a user with no home folder.


def stored_optimal(rules: Rules) -> Tabulated:
    """Read it, or else solve it and store it. A cache that is damaged or read-only does no harm."""
    with suppress(*_NO_CACHE):
        path = _path_for(rules)
        seal, _, archive = path.read_bytes().partition(b"\n")
        if seal == _seal_of(archive, path):
            return _unpacked(archive, rules)
    optimal = solve(rules).tabulated
    with suppress(*_NO_CACHE):
        _write(_packed(optimal), _path_for(rules))
    return optimal


def _path_for(rules: Rules) -> Path:
    """The name depends on the solver's code, since that changes between releases too."""
    files = sorted(file for pattern in _CODE_BEHIND_IT for file in _PACKAGE.glob(pattern))
    code = [sha256_of(file.read_bytes()) for file in files]
    key = sha256_of(json.dumps([__version__, code, rules_to_json(rules)]).encode())
    return user_cache_path("pig-tournament", appauthor=False) / f"optimal-{key}"


def _seal_of(archive: bytes, path: Path) -> bytes:
    return sha256_of(path.name.encode() + archive).encode()


def _write(archive: bytes, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(_seal_of(archive, path) + b"\n" + archive)


def _packed(optimal: Tabulated) -> bytes:
    parts = {name: np.asarray(getattr(optimal.decisions, name)) for name in _TYPES}
    _, spans, ends, banks = optimal.turns
    archive = io.BytesIO()
    np.savez(archive, spans=spans, ends=ends, banks=banks, **parts)  # type: ignore[arg-type]
    return archive.getvalue()


def _unpacked(archive: bytes, rules: Rules) -> Tabulated:
    with np.load(io.BytesIO(archive)) as stored:
        parts = {name: array(code, stored[name].tolist()) for name, code in _TYPES.items()}
        optimal = Tabulated(Decisions(rules.goal, opponent_limit(rules), **parts), rules)
        index = np.asarray(optimal.decisions.index).reshape(-1, opponent_limit(rules))
        # Making this again would take numba, or as long as starting numba does.
        optimal.turns = TurnTable(index, stored["spans"], stored["ends"], stored["banks"])
    return optimal
