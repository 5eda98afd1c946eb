"""Keeps optimal play in the user's cache folder, so that `check` solves each game only once."""

import io
from array import array
from pathlib import Path

import numpy as np

from tournament.engine.optimal import solve
from tournament.engine.tabulated import Tabulated
from tournament.engine.turns import TurnTable
from tournament.pig.decisions import Decisions
from tournament.pig.rules import Rules, opponent_limit
from tournament.pig.saved_rules import rules_to_json
from tournament.submissions.sources import sha256_of
from tournament.support.user_cache import CachedFile
from tournament.support.version import __version__

_TYPES = {"index": "I", "starts": "I", "totals": "H", "chances": "d", "finishes": "H"}
_PACKAGE = Path(__file__).parents[1]
_CODE_BEHIND_IT = ("pig/*.py", "engine/*.py", "analysis/stored_optimal.py")


def stored_optimal(rules: Rules) -> Tabulated:
    """Read optimal play, or else solve and store it. A damaged or read-only cache does no harm."""
    cached = _file_for(rules)
    if archive := cached.read():
        return _unpacked(archive, rules)
    optimal = solve(rules).tabulated
    cached.write(_packed(optimal))
    return optimal


def _file_for(rules: Rules) -> CachedFile:
    """Name the cached file by the solver's code too, since that changes between releases."""
    files = sorted(file for pattern in _CODE_BEHIND_IT for file in _PACKAGE.glob(pattern))
    code = [sha256_of(file.read_bytes()) for file in files]
    return CachedFile("optimal", [__version__, code, rules_to_json(rules)])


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
