"""Shares the processor among people, so that nobody's slow or plentiful work delays the rest."""

import threading
import time
from collections import deque
from collections.abc import Callable, Hashable
from contextvars import copy_context
from itertools import count
from typing import NamedTuple

from tournament.support.console import log

SLOW_SECONDS = 2.0  # A job that has taken this long gives up its place, and runs on beside it.
MAX_SLOW_JOBS = 8  # Each may have a process of its own, and so takes memory.

Job = Callable[[], None]


class _Waiting(NamedTuple):
    job: Job
    is_urgent: bool


class FairQueue:
    """Each owner has a line of jobs, which run one at a time and in order.

    A free place goes to urgent work first, and then to whoever has gone longest without a turn.
    The last places are kept from owners whose last job was slow, so they can never take them all.
    """

    def __init__(self, places: int, slow_seconds: float = SLOW_SECONDS) -> None:
        self._places = places
        self._slow_seconds = slow_seconds
        self._changed = threading.Condition()
        self._lines: dict[Hashable, deque[_Waiting]] = {}
        self._started_at: dict[Hashable, float] = {}  # By the owners whose jobs are running.
        self._last_turn: dict[Hashable, int] = {}
        self._was_slow: dict[Hashable, bool] = {}
        self._turns = count(1)
        self._is_closed = False
        self._context = copy_context()
        threading.Thread(target=self._hand_out_turns, daemon=True).start()

    def add(self, owner: Hashable, job: Job, *, is_urgent: bool = True) -> None:
        with self._changed:
            self._lines.setdefault(owner, deque()).append(_Waiting(job, is_urgent))
            self._changed.notify_all()

    def drop(self, owner: Hashable) -> None:
        """Forget this owner's jobs that have not begun."""
        with self._changed:
            self._lines.pop(owner, None)

    def has_work(self, is_wanted: Callable[[Hashable], bool]) -> bool:
        with self._changed:
            return any(map(is_wanted, [*self._started_at, *self._lines]))

    def has_quick_work(self, is_wanted: Callable[[Hashable], bool]) -> bool:
        """Say whether any such owner has work, and is not held up by a job that has proved slow."""
        with self._changed:
            owners = [*self._quick_jobs(), *self._ready_owners()]
            return any(is_wanted(owner) and not self._was_slow.get(owner) for owner in owners)

    def close(self, seconds: float) -> None:
        """Start nothing more, and wait up to this long for what is running."""
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()
            self._changed.wait_for(lambda: not self._started_at, seconds)

    def _hand_out_turns(self) -> None:
        with self._changed:
            while not self._is_closed:
                owner = self._next_owner()
                if owner is None:
                    self._changed.wait()
                else:
                    self._start_or_wait(owner)

    def _start_or_wait(self, owner: Hashable) -> None:
        quick = self._quick_jobs()
        if len(self._started_at) >= self._places + MAX_SLOW_JOBS:
            self._changed.wait()
        elif len(quick) >= self._places:  # Wait until one ends, or the oldest turns slow.
            self._changed.wait(min(quick.values()) + self._slow_seconds - time.monotonic())
        else:
            self._start(owner)

    def _quick_jobs(self) -> dict[Hashable, float]:
        """Return when each running job that is not yet slow started, by its owner."""
        since = time.monotonic() - self._slow_seconds
        return {owner: started for owner, started in self._started_at.items() if started > since}

    def _ready_owners(self) -> list[Hashable]:
        """List those whose next job may start as soon as there is a place."""
        idle = [owner for owner in self._lines if owner not in self._started_at]
        if len(self._started_at) < MAX_SLOW_JOBS:
            return idle
        return [owner for owner in idle if not self._was_slow.get(owner)]

    def _next_owner(self) -> Hashable | None:
        ready = self._ready_owners()
        urgent = [owner for owner in ready if self._lines[owner][0].is_urgent]
        return min(urgent or ready, key=lambda owner: self._last_turn.get(owner, 0), default=None)

    def _start(self, owner: Hashable) -> None:
        job, _ = self._lines[owner].popleft()
        if not self._lines[owner]:
            del self._lines[owner]
        self._started_at[owner] = time.monotonic()
        self._last_turn[owner] = next(self._turns)
        in_context = self._context.copy().run
        threading.Thread(target=in_context, args=(self._run, owner, job), daemon=True).start()

    def _run(self, owner: Hashable, job: Job) -> None:
        try:
            job()
        except Exception as error:
            if not self._is_closed:
                log.error("Error: a job failed: %r", error)
        finally:
            with self._changed:
                seconds = time.monotonic() - self._started_at.pop(owner)
                self._was_slow[owner] = seconds >= self._slow_seconds
                self._changed.notify_all()
