"""What a Dask worker does: the same as a thread here, once the files are in place."""

import pickle
import sys
import threading
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from tournament.entrants.entrant import Entrant, Verdict
from tournament.entrants.examine import examine
from tournament.languages.launcher import Launcher
from tournament.pig.entry import Entry
from tournament.pig.rules import Rules
from tournament.processes.limits import Limits
from tournament.runs.bundles import Bundle, unpack
from tournament.support import version
from tournament.support.errors import TournamentError

MAX_RUNS = 4  # A worker is not told when a run ends, so it keeps the latest few open.


class Run(NamedTuple):
    id: str
    version: str
    rules: Rules
    entry: Entry | None
    limits: Limits


_lock = threading.Lock()
_launchers: dict[Run, Launcher] = {}


def versions() -> str:
    return "version {} on Python {}.{}".format(version.__version__, *sys.version_info)


def _launcher(run: Run) -> Launcher:
    if run.version != versions():  # It joined after the workers were checked.
        raise TournamentError(f"A worker has pig-tournament {versions()}, not {run.version}.")
    with _lock:
        _launchers[run] = _launchers.pop(run) if run in _launchers else Launcher(*run[2:])
        if len(_launchers) > MAX_RUNS:
            _launchers.pop(next(iter(_launchers))).__exit__()
        return _launchers[run]


def _here(entrant: Entrant, bundle: Bundle, run: Run) -> Entrant:
    return replace(entrant, source=unpack(bundle, entrant.source, _launcher(run).scratch_folder()))


def examine_some(run: Run, parcel: bytes) -> bytes:
    entrants, patience = pickle.loads(parcel)
    outcomes = []
    for entrant, why_live in entrants:
        outcomes.append(examine(_here(entrant, {}, run), _launcher(run), patience, why_live))
        if isinstance(outcomes[-1], Verdict):
            outcomes[-1].entrant = entrant
    return pickle.dumps(outcomes)


@lru_cache(maxsize=64)
def _players(run: Run, tile: bytes) -> dict[int, Verdict]:
    return {
        number: replace(each, entrant=_here(each.entrant, bundle, run)) if each.live else each
        for number, (each, bundle) in pickle.loads(tile).items()
    }


def play(run: Run, parcel: bytes, *tiles: bytes) -> bytes:
    players = {number: each for tile in tiles for number, each in _players(run, tile).items()}
    return pickle.dumps(pickle.loads(parcel).run(players, _launcher(run)))
