"""Examines entrants and runs tasks on a Dask cluster. cluster_worker.py is the other end."""

import contextlib
import logging
import pickle
import uuid
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from time import monotonic
from typing import TYPE_CHECKING, Any

from tournament.entrants.entrant import Verdict
from tournament.entrants.notices import Rejection
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.runs import cluster_worker
from tournament.runs.bundles import is_self_contained, pack
from tournament.runs.cluster_worker import PackedPlayer, RemoteRun
from tournament.runs.schedule import TILE
from tournament.runs.tasks import Task
from tournament.runs.workers import Candidate, TaskResults, Threads
from tournament.support.console import progress
from tournament.support.errors import TournamentError, UsageError, flag
from tournament.support.version import __version__

if TYPE_CHECKING:
    from distributed import Future

WAIT_SECONDS = 10  # For the scheduler to answer, and for a worker to join.
POLL_SECONDS = 1
MAX_PER_TASK = 64  # Sending a task costs as much as a fifth of one live pairing.
TASKS_PER_THREAD = 4  # So many are sent ahead, so that no thread waits for work.
BATCHES_PER_EXAMINATION = 4  # Examining one entrant takes about as long as so many live batches.


@contextlib.contextmanager
def connected(options: Options, pool: Pool) -> Iterator["Cluster"]:
    """Connect to the scheduler that the options name, and check that its workers will do."""
    with _silenced("distributed", "tornado", "asyncio"):
        client = _connect(options.cluster)
        try:
            yield Cluster(client, options, pool)
        finally:
            with contextlib.suppress(Exception):  # The scheduler may be gone already.
                client.close(timeout=POLL_SECONDS)


def _connect(address: str | None) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise UsageError(
            f'{flag("cluster")} needs Dask. Install that extra: pip install ".[cluster]"'
        ) from None
    try:
        return Client(address, timeout=WAIT_SECONDS, set_as_default=False)
    except (ValueError, TypeError) as error:
        raise UsageError(
            f"{flag('cluster')} takes an address like tcp://host:8786: {error}."
        ) from None
    except Exception:
        raise TournamentError(f"The Dask scheduler at {address} cannot be reached.") from None


class Cluster:
    """The workers of a cluster. All that they are sent is pickled here, where errors are clear."""

    def __init__(self, client: Any, options: Options, pool: Pool) -> None:
        self._client = client
        self._options = options
        self._here = Threads(options, pool)
        self._scheduler = f"The Dask scheduler at {options.cluster}"
        self._run = RemoteRun(uuid.uuid4().hex, cluster_worker.versions(), _portable(options))
        self._threads = self._check_workers()

    def _check_workers(self) -> int:
        """Raise an error unless every worker has our version. Returns their threads in all."""
        try:
            self._client.wait_for_workers(1, timeout=WAIT_SECONDS)
            versions = self._client.run(
                cluster_worker.versions, on_error="return", callback_timeout=WAIT_SECONDS
            )
            threads: int = sum(self._client.nthreads().values())
        except Exception:
            raise TournamentError(
                f"{self._scheduler} has no workers that answer. Start one with `dask worker`."
            ) from None
        for worker, theirs in versions.items():
            if not isinstance(theirs, str):  # It is the error that the call raised there.
                problem = f"cannot import pig-tournament. Install version {__version__} there."
                raise TournamentError(f"The worker at {worker} {problem}")
            if theirs != self._run.version:
                problem = f"has pig-tournament {theirs}, but this is {self._run.version}."
                raise TournamentError(f"The worker at {worker} {problem}")
        return max(1, threads)

    def examined(self, candidates: Sequence[Candidate]) -> list[Verdict | Rejection]:
        """Examine them on the workers, but here if they may need other files of this machine."""
        away = {}
        here = {}
        for place, candidate in enumerate(candidates):
            if is_self_contained(candidate.entrant.source):
                away[place] = candidate
            else:
                here[place] = candidate
        outcomes = dict(zip(away, self._examined_away(list(away.values())), strict=True))
        outcomes.update(zip(here, self._here.examined(list(here.values())), strict=True))
        return [outcomes[place] for place in range(len(candidates))]

    def _examined_away(self, candidates: list[Candidate]) -> list[Verdict | Rejection]:
        size = max(1, self.batches_per_task(len(candidates)) // BATCHES_PER_EXAMINATION)
        parts = (candidates[start : start + size] for start in range(0, len(candidates), size))
        futures = (self._submit(cluster_worker.examine_some, pickle.dumps(part)) for part in parts)
        outcomes: list[Verdict | Rejection] = []
        with progress("Examining", len(candidates)) as advance:
            for some in self._in_order(futures):
                outcomes += some
                advance(len(some))
        return outcomes

    def batches_per_task(self, live_meetings: int) -> int:
        return min(MAX_PER_TASK, 1 + live_meetings // (TASKS_PER_THREAD * self._threads))

    def results(self, tasks: Iterator[Task], players: Sequence[Verdict]) -> TaskResults:
        @cache
        def sent_tile(tile: int) -> "Future[bytes]":
            """Send some players once. The scheduler keeps them, so they outlive any worker."""
            numbers = range(len(players))[tile * TILE : (tile + 1) * TILE]
            packed = {
                number: PackedPlayer(players[number], pack(players[number], self._options))
                for number in numbers
            }
            future: Future[bytes] = self._client.submit(bytes, pickle.dumps(packed), pure=False)
            return future

        def submit(task: Task) -> "Future[bytes]":
            tiles = [sent_tile(tile) for tile in {player // TILE for player in task.players}]
            parcel = pickle.dumps(replace(task, options=_portable(task.options)))
            return self._submit(cluster_worker.run_task, parcel, *tiles)

        return self._in_order(map(submit, tasks))

    def _submit(self, function: Callable[..., bytes], *arguments: object) -> "Future[bytes]":
        future: Future[bytes] = self._client.submit(function, self._run, *arguments, pure=False)
        return future

    def _in_order(self, futures: Iterable["Future[bytes]"]) -> Generator[Any, None, None]:
        """Yield each result, unpickled. Taking a future submits it, so few are taken ahead."""
        waiting: deque[Future[bytes]] = deque()
        try:
            for future in futures:
                waiting.append(future)
                if len(waiting) > TASKS_PER_THREAD * self._threads:
                    yield pickle.loads(self._result(waiting.popleft()))
            while waiting:
                yield pickle.loads(self._result(waiting.popleft()))
        except TournamentError:
            raise
        except Exception as error:
            self._has_workers()  # If the scheduler has gone, that is the cause to name.
            raise _lost(f"The cluster failed: {error}") from None

    def _result(self, future: "Future[bytes]") -> bytes:
        """Wait for it, but not for ever if no worker is left, as Dask itself would."""
        last_had_workers = monotonic()
        while True:
            with contextlib.suppress(TimeoutError):
                result: bytes = future.result(timeout=POLL_SECONDS)
                return result
            if self._has_workers():
                last_had_workers = monotonic()
            elif monotonic() - last_had_workers > WAIT_SECONDS:
                raise _lost(f"{self._scheduler} has no workers left.")

    def _has_workers(self) -> bool:
        """Ask the scheduler. Raises an error if it does not answer."""
        with contextlib.suppress(Exception):
            if self._client.status == "running":
                ask = self._client.scheduler.ncores
                return bool(self._client.sync(ask, workers=None, callback_timeout=WAIT_SECONDS))
        raise _lost(f"{self._scheduler} was lost.")


def _portable(options: Options) -> Options:
    """Return the options without their paths, which mean nothing on another machine."""
    return replace(options, classpath=None, private=(), roster=None)


def _lost(what: str) -> TournamentError:
    return TournamentError(f"{what} `tournament run --resume` finishes a saved run.")


@contextlib.contextmanager
def _silenced(*packages: str) -> Iterator[None]:
    """Keep Dask from logging tracebacks for trouble that is reported here in one line.

    After a failure it stays silenced, because it goes on trying to reconnect for a while.
    """
    children = [name for name in logging.root.manager.loggerDict if name.startswith(packages)]
    loggers = [logging.getLogger(name) for name in (*packages, *children)]
    levels = {logger: logger.level for logger in loggers}
    for logger in loggers:
        logger.setLevel(logging.CRITICAL + 1)
    with warnings.catch_warnings(action="ignore"):
        yield
    for logger, level in levels.items():
        logger.setLevel(level)
