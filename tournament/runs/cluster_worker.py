"""What a Dask worker does with a task: the same as a thread here, once the files are in place."""

import pickle
import tempfile
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from tournament.players.messages import Recipe
from tournament.players.supervisor import Sandbox
from tournament.players.watchdog import Limits
from tournament.runs.bundles import unpack
from tournament.runs.tasks import TableTask, Workplace

_sandbox = cache(Sandbox)  # Its idle children serve later tasks, and end when the worker does.


@lru_cache(maxsize=16)
def _workplace(run: str, limits: Limits) -> Workplace:
    return Workplace(_sandbox(limits))


def work(parcel: bytes) -> object:
    run, limits, task, bundles = pickle.loads(parcel)
    if isinstance(task, TableTask):
        return task.run(_workplace(run, limits))
    with tempfile.TemporaryDirectory(prefix="tournament-", ignore_cleanup_errors=True) as scratch:
        sides = tuple(
            unpack(bundle, side, Path(scratch, str(n)).resolve())
            if isinstance(side, Recipe)
            else side
            for n, (side, bundle) in enumerate(zip(task.sides, bundles, strict=True))
        )
        return replace(task, sides=sides).run(_workplace(run, limits))
