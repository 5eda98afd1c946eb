"""Examines the single entrants that the analyses are given, and plays one against another.

The verdicts on built-in strategies are cached, since a training loop names one at every step.
"""

import os
import sys
from collections.abc import Hashable
from contextlib import suppress
from typing import NamedTuple

from tournament.engine.tabulated import Tabulated
from tournament.entrants.entrant import Entrant, Verdict
from tournament.entrants.examine import examine, optimal_play, required
from tournament.entrants.find import find_one
from tournament.entrants.notices import Rejection
from tournament.entrants.parameters import split_parameters
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.runs.against import PairingRow, against
from tournament.support.errors import TournamentError, UsageError
from tournament.support.usual_folders import strategies_folder

MAX_CACHED = 16

_cached_built_ins: dict[Hashable, Verdict] = {}


def verdict_of(
    typed: object, options: Options, pool: Pool, role: str, *, may_be_live: bool = True
) -> Verdict:
    """Find and examine one entrant, and raise an error if it cannot play.

    None stands for optimal play. `role` is what an error calls the entrant.
    """
    if typed is None:
        return optimal_play(options.rules)
    if not isinstance(typed, str):
        return _examined(typed, options, pool, role, may_be_live)
    key = (typed, options.rules, str(options.entry), options.limits, _where_names_lead(typed))
    verdict = _cached_built_ins.get(key) or _examined(typed, options, pool, role, may_be_live)
    if verdict.tabulated and verdict.entrant.source.is_built_in:
        _cache(key, verdict)
    return verdict


def solvable(typed: object, options: Options, role: str) -> tuple[Entrant, Tabulated]:
    """Find one entrant and write it down, and raise an error if it cannot be solved."""
    with Pool(options.limits) as pool:
        verdict = verdict_of(typed, options, pool, role, may_be_live=False)
    assert verdict.tabulated
    return verdict.entrant, verdict.tabulated


def pairing_of(verdict: Verdict, opponent: Verdict, options: Options, pool: Pool) -> PairingRow:
    """Return one pairing as a row of run.json, and raise an error if the entrant fails in it."""
    [pairing] = against(opponent, [verdict], options, pool)
    if isinstance(pairing, Rejection):
        raise TournamentError(str(pairing))
    return pairing


def _examined(typed: object, options: Options, pool: Pool, role: str, may_be_live: bool) -> Verdict:
    outcome = examine(find_one(typed, options, pool, role), options, pool)
    if isinstance(outcome, Verdict) and outcome.live and not may_be_live:
        raise UsageError(f"{role}: {outcome.name} cannot be solved, because {outcome.why_live}.")
    return required(outcome, warn=True)


def _cache(key: Hashable, verdict: Verdict) -> None:
    if key not in _cached_built_ins and len(_cached_built_ins) >= MAX_CACHED:
        _cached_built_ins.clear()
    _cached_built_ins[key] = verdict


class _Stamp(NamedTuple):
    path: str
    modified: int
    size: int


def _where_names_lead(typed: str) -> Hashable:
    """Return a value that changes if a file or a package may have taken a built-in's name."""
    stamps = []
    for path in [*_local_files(), *sys.path]:
        with suppress(OSError):
            status = os.stat(path)
            stamps.append(_Stamp(path, status.st_mtime_ns, status.st_size))
    name, _ = split_parameters(typed)
    return (os.getcwd(), os.path.lexists(name), *stamps)


def _local_files() -> list[str]:
    return [
        os.path.join(folder, name)
        for folder, _, names in os.walk(strategies_folder())
        for name in names
        if not name.endswith(".pyc")
    ]
