"""Runs tasks through joblib's Dask backend, and watches for what that backend would wait out."""

import contextlib
import logging
import pickle
import queue
import sys
import threading
import uuid
import warnings
from collections.abc import Callable, Generator, Iterator
from itertools import takewhile
from time import monotonic
from typing import Any, Self

from joblib import Parallel, delayed, parallel_config

from tournament.entrants.settings import Settings
from tournament.runs.bundles import pack
from tournament.runs.field import Field
from tournament.runs.playing import Executor
from tournament.runs.tasks import LiveTask, Task
from tournament.support.errors import TournamentError, UsageError
from tournament.support.version import __version__

WAIT_SECONDS = 10  # For the scheduler to answer, and for a worker to join.

# Expressions rather than functions: a worker that cannot unpickle a call blocks joblib for ever,
# but any Python can evaluate these and report what it lacks.
_VERSIONS = "__import__('tournament').__version__, __import__('sys').version_info[:2]"
_WORK = f"({_VERSIONS}), __import__('tournament.runs.cluster_worker', fromlist='_').work(parcel)"


class Cluster:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._name = f"The Dask scheduler at {settings.cluster}"
        self._cleanup = contextlib.ExitStack()

    def __enter__(self) -> Self:
        try:
            from distributed import Client
        except ImportError:
            raise UsageError(
                '--cluster needs Dask. Install the "cluster" extra: pip install ".[cluster]"'
            ) from None
        with contextlib.ExitStack() as cleanup:
            cleanup.enter_context(_silenced("distributed", "tornado", "asyncio"))
            try:
                self._client = Client(
                    self._settings.cluster, timeout=WAIT_SECONDS, set_as_default=False
                )
            except (ValueError, TypeError) as error:
                raise UsageError(
                    f"--cluster takes an address like tcp://host:8786: {error}."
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
                eval, _VERSIONS, {}, on_error="return", callback_timeout=WAIT_SECONDS
            )
        except Exception:
            raise TournamentError(
                f"{self._name} has no workers that answer. Start one with `dask worker`."
            ) from None
        for worker, versions in found.items():
            if problem := _mismatch(versions):
                raise TournamentError(f"The worker at {worker} {problem}")

    def executor(self, field: Field) -> Executor:
        bundles = [{} if each.solvable else pack(each) for each in field.players]

        def execute(tasks: Iterator[Task]) -> Generator[Any, None, None]:
            run = uuid.uuid4().hex

            def parcel(task: Task) -> bytes:
                # As bytes, it travels with the call. Joblib would scatter any large object to a
                # single worker, and lose it with that worker.
                files = [bundles[n] for n in task.players] if isinstance(task, LiveTask) else []
                return pickle.dumps((run, self._settings.limits, task, files))

            return self._watched(map(parcel, tasks))

        return execute

    def _watched(self, parcels: Iterator[bytes]) -> Generator[Any, None, None]:
        """Joblib blocks for ever if the cluster goes, so it runs in a thread that can be left."""
        results: queue.SimpleQueue[tuple[bool, Any]] = queue.SimpleQueue()
        stopped = threading.Event()
        sent = received = 0

        def wanted() -> Iterator[bytes]:
            nonlocal sent
            for parcel in takewhile(lambda _: not stopped.is_set(), parcels):
                sent += 1
                yield parcel

        threading.Thread(target=self._dispatch, args=(wanted(), results.put), daemon=True).start()
        active = monotonic()
        try:
            while True:
                try:
                    is_result, value = results.get(timeout=1)
                except queue.Empty:
                    workers = self._tasks_by_worker()
                    if any(workers.values()) or sent == received:
                        active = monotonic()
                    elif monotonic() - active > WAIT_SECONDS:
                        # Dask gives up on a task that a few workers have died under.
                        trouble = "has lost a task" if workers else "has no workers left"
                        raise self._lost(f"{self._name} {trouble}.") from None
                    continue
                if is_result:
                    received, active = received + 1, monotonic()
                    yield value
                elif value is None:
                    return
                else:
                    self._tasks_by_worker()  # If the scheduler has gone, that is the cause to name.
                    raise self._lost(f"The cluster failed: {value}")
        finally:
            stopped.set()

    def _dispatch(self, parcels: Iterator[bytes], put: Callable[[tuple[bool, Any]], None]) -> None:
        work = delayed(eval)
        try:
            with parallel_config(backend="dask", client=self._client):
                # With n_jobs=-1 and a single worker thread, joblib would run everything here.
                slots = max(2, sum(self._client.nthreads().values()))
                parallel = Parallel(
                    slots, return_as="generator", batch_size=1, pre_dispatch=3 * slots
                )
                for versions, result in parallel(work(_WORK, {"parcel": each}) for each in parcels):
                    if problem := _mismatch(versions):  # It joined after the first check.
                        raise TournamentError(f"a worker {problem}")
                    put((True, result))
            put((False, None))
        except BaseException as error:
            put((False, error))

    def _tasks_by_worker(self) -> dict[str, list[str]]:
        try:
            if self._client.status == "running":
                ask = self._client.scheduler.processing
                return dict(self._client.sync(ask, workers=None, callback_timeout=WAIT_SECONDS))
        except Exception:
            pass
        raise self._lost(f"{self._name} was lost.")

    def _lost(self, what: str) -> TournamentError:
        return TournamentError(f"{what} `tournament run --resume` finishes a saved run.")


def _mismatch(versions: Any) -> str:
    """What is wrong with a worker that gave this answer about its versions, if anything."""
    if not isinstance(versions, tuple | list):
        return f"cannot import pig-tournament. Install version {__version__} there."
    theirs, ours = (versions[0], *versions[1]), (__version__, *sys.version_info[:2])
    described = ["version {} on Python {}.{}".format(*each) for each in (theirs, ours)]
    return "" if theirs == ours else "has pig-tournament {}, but this is {}.".format(*described)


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
