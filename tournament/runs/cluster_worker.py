"""What a Dask worker does: the same as a thread here, once the entrants' files are in place.

A worker's process outlives any one task, so it keeps each run's pool and players between tasks.
"""

import pickle
import sys
import threading
from collections import OrderedDict
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from tournament.entrants.entrant import Entrant, Verdict
from tournament.entrants.examine import examine
from tournament.entrants.notices import Rejection
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.runs.bundles import Bundle, unpack
from tournament.runs.tasks import Task
from tournament.runs.workers import Candidate
from tournament.support import version
from tournament.support.errors import TournamentError

MAX_RUNS = 4  # A worker is not told when a run ends, so it keeps the latest few open.
MAX_TILES = 64


class RemoteRun(NamedTuple):
    """Says which run a piece of work is for. One goes with everything that a worker is sent."""

    id: str
    version: str  # The sender's.
    options: Options


class PackedPlayer(NamedTuple):
    verdict: Verdict
    files: Bundle


_lock = threading.Lock()
_pools: OrderedDict[str, Pool] = OrderedDict()  # By run, with the last to be used at the end.


def versions() -> str:
    python = sys.version_info
    return f"version {version.__version__} on Python {python.major}.{python.minor}"


def examine_some(run: RemoteRun, parcel: bytes) -> bytes:
    """Examine the pickled candidates, and return their outcomes pickled."""
    candidates: list[Candidate] = pickle.loads(parcel)
    return pickle.dumps([_examine(candidate, run) for candidate in candidates])


def run_task(run: RemoteRun, parcel: bytes, *tiles: bytes) -> bytes:
    """Run the pickled task, whose players are in the `tiles`, and return its results pickled."""
    task: Task = pickle.loads(parcel)
    players: dict[int, Verdict] = {}
    for tile in tiles:
        players |= _players_in(tile, run)
    return pickle.dumps(task.run(players, _pool_of(run)))


def _examine(candidate: Candidate, run: RemoteRun) -> Verdict | Rejection:
    entrant = _unpacked(candidate.entrant, {}, run)
    outcome = examine(entrant, run.options, _pool_of(run), candidate.live_because)
    if isinstance(outcome, Verdict):
        outcome.entrant = candidate.entrant  # This one has the sender's paths.
    return outcome


@lru_cache(maxsize=MAX_TILES)
def _players_in(tile: bytes, run: RemoteRun) -> dict[int, Verdict]:
    packed: dict[int, PackedPlayer] = pickle.loads(tile)
    for verdict, files in packed.values():
        if verdict.live:
            verdict.entrant = _unpacked(verdict.entrant, files, run)
    return {number: player.verdict for number, player in packed.items()}


def _unpacked(entrant: Entrant, files: Bundle, run: RemoteRun) -> Entrant:
    folder = _pool_of(run).scratch_folder()
    return replace(entrant, source=unpack(files, entrant.source, folder))


def _pool_of(run: RemoteRun) -> Pool:
    if run.version != versions():  # This worker joined after the workers were checked.
        raise TournamentError(f"A worker has pig-tournament {versions()}, not {run.version}.")
    with _lock:
        if run.id not in _pools:
            _pools[run.id] = Pool(run.options.limits)
        _pools.move_to_end(run.id)
        if len(_pools) > MAX_RUNS:
            _, oldest = _pools.popitem(last=False)
            oldest.close()
        return _pools[run.id]
