"""What a Dask worker does: the same as a thread here, once the files are in place."""

import pickle
import sys
import threading
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from tournament.entrants.entrant import Entrant, Verdict
from tournament.entrants.examine import examine
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.runs.bundles import Bundle, unpack
from tournament.support import version
from tournament.support.errors import TournamentError

MAX_RUNS = 4  # A worker is not told when a run ends, so it keeps the latest few open.


class Run(NamedTuple):
    id: str
    version: str
    options: Options


_lock = threading.Lock()
_pools: dict[Run, Pool] = {}


def versions() -> str:
    return "version {} on Python {}.{}".format(version.__version__, *sys.version_info)


def _pool(run: Run) -> Pool:
    if run.version != versions():  # It joined after the workers were checked.
        raise TournamentError(f"A worker has pig-tournament {versions()}, not {run.version}.")
    with _lock:
        _pools[run] = _pools.pop(run) if run in _pools else Pool(run.options.limits)
        if len(_pools) > MAX_RUNS:
            _pools.pop(next(iter(_pools))).close()
        return _pools[run]


def _here(entrant: Entrant, bundle: Bundle, run: Run) -> Entrant:
    return replace(entrant, source=unpack(bundle, entrant.source, _pool(run).scratch_folder()))


def examine_some(run: Run, parcel: bytes) -> bytes:
    entrants = pickle.loads(parcel)
    outcomes = []
    for entrant, why_live in entrants:
        outcomes.append(examine(_here(entrant, {}, run), run.options, _pool(run), why_live))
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
    return pickle.dumps(pickle.loads(parcel).run(players, run.options, _pool(run)))
