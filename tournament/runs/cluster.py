"""Examines and plays on a Dask cluster."""

import contextlib
import logging
import pickle
import uuid
import warnings
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from time import monotonic
from typing import Any, Self

from tournament.entrants.entrant import Entrant, Verdict
from tournament.entrants.notices import Rejection
from tournament.messages.message import Message
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.runs import cluster_worker
from tournament.runs.bundles import is_self_contained, pack
from tournament.runs.play import Threads
from tournament.runs.schedule import TILE
from tournament.runs.tasks import Task
from tournament.support.console import progress
from tournament.support.errors import TournamentError, UsageError, flag
from tournament.support.version import __version__

WAIT_SECONDS = 10  # For the scheduler to answer, and for a worker to join.
MAX_PER_TASK = 64  # Sending a task costs as much as a fifth of one live pairing.
TASKS_PER_THREAD = 4


class Cluster:
    def __init__(self, options: Options, pool: Pool) -> None:
        self._address, self._here = options.cluster, Threads(options, pool)
        self._name = f"The Dask scheduler at {options.cluster}"
        # Programs travel already built, and the files that are to be hidden stay here.
        remote = replace(options, classpath=None, private=(), roster=None)
        self._run = cluster_worker.Run(uuid.uuid4().hex, cluster_worker.versions(), remote)
        self._cleanup = contextlib.ExitStack()

    def __enter__(self) -> Self:
        try:
            from distributed import Client
        except ImportError:
            raise UsageError(
                f'{flag("cluster")} needs Dask. Install that extra: pip install ".[cluster]"'
            ) from None
        with contextlib.ExitStack() as cleanup:
            cleanup.enter_context(_silenced("distributed", "tornado", "asyncio"))
            try:
                self._client = Client(self._address, timeout=WAIT_SECONDS, set_as_default=False)
            except (ValueError, TypeError) as error:
                raise UsageError(
                    f"{flag('cluster')} takes an address like tcp://host:8786: {error}."
                ) from None
            except Exception:
                raise TournamentError(f"{self._name} cannot be reached.") from None
            cleanup.callback(self._close)
            self._check_workers()
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *failure: Any) -> None:
        self._cleanup.__exit__(*failure)

    def _close(self) -> None:
        with contextlib.suppress(Exception):  # The scheduler may be gone already.
            self._client.close(timeout=1)

    def _check_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=WAIT_SECONDS)
            found = self._client.run(
                cluster_worker.versions, on_error="return", callback_timeout=WAIT_SECONDS
            )
            self._threads = max(1, sum(self._client.nthreads().values()))
        except Exception:
            raise TournamentError(
                f"{self._name} has no workers that answer. Start one with `dask worker`."
            ) from None
        for worker, theirs in found.items():
            if not isinstance(theirs, str):
                problem = f"cannot import pig-tournament. Install version {__version__} there."
                raise TournamentError(f"The worker at {worker} {problem}")
            if theirs != (ours := cluster_worker.versions()):
                problem = f"has pig-tournament {theirs}, but this is {ours}."
                raise TournamentError(f"The worker at {worker} {problem}")

    def examined(self, entrants: list[tuple[Entrant, Message | None]]) -> list[Verdict | Rejection]:
        """Those that may need other files are examined here, where the files are."""
        travels = [is_self_contained(entrant.source) for entrant, _ in entrants]
        away = [each for each, goes in zip(entrants, travels, strict=True) if goes]
        at_home = [each for each, goes in zip(entrants, travels, strict=True) if not goes]
        size, remote = max(1, self.stretches_per_task(len(away)) // 4), []
        parts = (away[start : start + size] for start in range(0, len(away), size))
        calls = ((cluster_worker.examine_some, pickle.dumps(part)) for part in parts)
        with progress("Examining", len(away)) as advance:
            for outcomes in self._in_order(calls):
                remote += outcomes
                advance(len(outcomes))
        found = iter(self._here.examined(at_home)), iter(remote)
        return [next(found[goes]) for goes in travels]

    def stretches_per_task(self, pairings: int) -> int:
        return min(MAX_PER_TASK, 1 + pairings // (TASKS_PER_THREAD * self._threads))

    def results(
        self, tasks: Iterator[Task], players: Sequence[Verdict]
    ) -> Generator[Any, None, None]:
        @cache
        def tile(number: int) -> Any:
            """Some players, sent once. The scheduler keeps them, so they outlive any worker."""
            members = range(number * TILE, min((number + 1) * TILE, len(players)))
            packed = {n: (players[n], pack(players[n], self._here.options)) for n in members}
            return self._client.submit(bytes, pickle.dumps(packed), pure=False)

        return self._in_order(
            (cluster_worker.play, pickle.dumps(task), *map(tile, {n // TILE for n in task.players}))
            for task in tasks
        )

    def _in_order(self, calls: Iterable[tuple[Any, ...]]) -> Generator[Any, None, None]:
        waiting: deque[Any] = deque()
        try:
            for function, *arguments in calls:
                waiting.append(self._client.submit(function, self._run, *arguments, pure=False))
                if len(waiting) > TASKS_PER_THREAD * self._threads:
                    yield self._result(waiting.popleft())
            while waiting:
                yield self._result(waiting.popleft())
        except TournamentError:
            raise
        except Exception as error:
            self._has_workers()  # If the scheduler has gone, that is the cause to name.
            raise self._lost(f"The cluster failed: {error}") from None

    def _result(self, future: Any) -> Any:
        """Dask would wait for ever for a worker to join."""
        had_workers = monotonic()
        while True:
            with contextlib.suppress(TimeoutError):
                return pickle.loads(future.result(timeout=1))
            if self._has_workers():
                had_workers = monotonic()
            elif monotonic() - had_workers > WAIT_SECONDS:
                raise self._lost(f"{self._name} has no workers left.")

    def _has_workers(self) -> bool:
        with contextlib.suppress(Exception):
            if self._client.status == "running":
                ask = self._client.scheduler.ncores
                return bool(self._client.sync(ask, workers=None, callback_timeout=WAIT_SECONDS))
        raise self._lost(f"{self._name} was lost.")

    def _lost(self, what: str) -> TournamentError:
        return TournamentError(f"{what} `tournament run --resume` finishes a saved run.")


@contextlib.contextmanager
def _silenced(*packages: str) -> Iterator[None]:
    """Dask logs tracebacks for trouble that is reported here in one line.

    After a failure it stays silenced, because it goes on trying to reconnect for a while.
    """
    names = [*packages, *(n for n in logging.root.manager.loggerDict if n.startswith(packages))]
    levels = {logger: logger.level for logger in map(logging.getLogger, names)}
    for logger in levels:
        logger.setLevel(logging.CRITICAL + 1)
    with warnings.catch_warnings(action="ignore"):
        yield
    for logger, level in levels.items():
        logger.setLevel(level)
