"""Decides, from outside, whether an entrant's process is stuck, too slow or too large.

An entrant is charged for the time that it computes or sleeps, not for time spent waiting for a
processor. So a busy machine makes a run slower, but rejects nobody.
"""

import math
from collections import defaultdict
from dataclasses import dataclass
from time import monotonic
from typing import NamedTuple

import psutil

from tournament.processes.limits import Limits
from tournament.processes.process import Process
from tournament.processes.protocol import (
    DECIDING,
    LOADING,
    MAKING,
    ROW,
    SLEPT,
    STAGE,
    Fault,
    Pulse,
    moment,
)
from tournament.processes.sandbox import MAX_PROCESSES, others_beside

POLL_SECONDS = 0.03
# Waiting still counts a little, so that a process which never runs again is given up on in the end.
_WAITING_RATE = 0.02
# However busy the machine, a process that wants the processor gets this much of it in so long.
_LEAST_CPU, _STILL_SECONDS = 0.02, 4.0
_WINDOW_SECONDS = 1.5
_WINDOW_DECISIONS = 3
_ASLEEP = (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED)
# In the sandbox: the timeouts that being busy may last, and what being watched counts for.
_GRACE, _WATCHING_RATE = 3, 0.05


class Awaited(NamedTuple):
    number: int
    rows: int
    is_load: bool


@dataclass
class TooSlow(Fault):
    pace: float = 0.0  # Seconds per decision.
    stage: int = DECIDING  # Where most of them went.


class Watchdog:
    def __init__(self, limits: Limits, process: Process) -> None:
        self.slowest = math.inf  # The seconds per decision that are allowed.
        self.charges_loading = False  # Whether loading counts towards those.
        self._limits, self._watched, self._checked = limits, process, monotonic()
        self._furthest, self._busy_for = (0, 0), 0.0
        self._seen: list[int] = []
        self._stuck_for = self._cpu = self._slept = self._still_for = self._still_cpu = 0.0
        self._process: psutil.Process | None = None
        self._window: defaultdict[int, float] = defaultdict(float)  # Seconds by stage.
        self._decisions_before, self._was_slow = 0, False

    def check(
        self, awaited: Awaited | None, answered: int, position: object | None
    ) -> Fault | None:
        """`answered` counts its earlier answers."""
        pulse, is_confined = self._watched.pulse, self._watched.is_confined
        now = [*pulse[:SLEPT], awaited.number if awaited else 0]
        is_stuck, self._seen = awaited is not None and now == self._seen, now
        try:
            seconds, memory = self._measure(pulse, is_stuck) if self._watched.entrant else (0.0, 0)
        except psutil.Error:  # It has just ended.
            return None
        if is_confined and self._watched.entrant:
            if len(others := others_beside(self._watched.entrant)) > MAX_PROCESSES:
                return Fault(f"started more than {MAX_PROCESSES} processes{moment(position)}.")
            memory += sum(others)
            now[ROW] = min(max(0, now[ROW]), awaited.rows if awaited else 0)
            self._distrust(awaited, now, seconds)
        self._stuck_for = self._stuck_for + seconds if is_stuck else 0.0
        if memory > self._limits.memory * 2**20:
            return Fault(
                f"used more than {self._limits.memory:,} MB of memory{moment(position)}. "
                "Does a list grow without end? If it truly needs that much, raise --memory."
            )
        if max(self._stuck_for, self._busy_for / _GRACE) > self._limits.timeout:
            task = f"answer at {position}" if position else "finish loading"
            return Fault(
                f"timed out: it did not {task} within {self._limits.timeout:g} s. "
                "Is there an endless loop? If it is only slow, raise --timeout."
            )
        if now[STAGE] in (MAKING, DECIDING) or (now[STAGE] == LOADING and self.charges_loading):
            self._window[now[STAGE]] += seconds
        return self._too_slow(answered + now[ROW] * (now[STAGE] != LOADING))

    def _distrust(self, awaited: Awaited | None, now: list[int], seconds: float) -> None:
        """It can forge its pulse, so only a later request or row is progress. No stage is free."""
        reached = now[-1], now[ROW]
        self._busy_for = self._busy_for + seconds if awaited and reached <= self._furthest else 0.0
        self._furthest = max(self._furthest, reached)
        if awaited and not awaited.is_load and now[STAGE] not in (MAKING, DECIDING):
            self._window[DECIDING] += seconds * _WATCHING_RATE

    def _too_slow(self, decisions: int) -> TooSlow | None:
        """Only two slow windows in a row count, not a slow start."""
        seconds, made = sum(self._window.values()), decisions - self._decisions_before
        if seconds < _WINDOW_SECONDS or made < _WINDOW_DECISIONS:
            return None
        found = TooSlow("too slow", pace=seconds / made)
        found.stage = max(self._window, key=self._window.__getitem__)
        was_slow, self._was_slow = self._was_slow, found.pace > self.slowest
        self._window.clear()
        self._decisions_before = decisions
        return found if was_slow and self._was_slow else None

    def has_ended(self) -> bool:
        """Something that the entrant started may hold its pipe open after its death."""
        try:
            if psutil.WINDOWS:  # Which has no zombies, and is slow to give a status.
                return bool(self._process and not self._process.is_running())
            return bool(self._process and self._process.status() == psutil.STATUS_ZOMBIE)
        except psutil.Error:
            return True

    def _measure(self, pulse: Pulse, is_stuck: bool) -> tuple[float, int]:
        """The seconds to charge since the last check, and the bytes in use."""
        self._process = self._process or psutil.Process(self._watched.entrant)
        shows_sleep = self._watched.shows_sleep
        with self._process.oneshot():
            cpu = sum(self._process.cpu_times()[:2])
            memory = self._process.memory_info().rss
            is_asleep = shows_sleep and self._process.status() in _ASLEEP
        # A long gap means that we were suspended ourselves.
        elapsed, computed = min(monotonic() - self._checked, 0.5), cpu - self._cpu
        self._cpu, self._checked = cpu, monotonic()
        asleep = elapsed * is_asleep if shows_sleep else self._asleep(pulse, elapsed, is_stuck)
        return max(computed, asleep, elapsed * _WAITING_RATE), memory

    def _asleep(self, pulse: Pulse, elapsed: float, is_stuck: bool) -> float:
        """What it has declared; or, if it is blocked in some other way, all of a long stillness."""
        declared = max(0, min(elapsed, pulse[SLEPT] / 1e6 - self._slept))
        self._slept += declared
        if not is_stuck or self._cpu > self._still_cpu + _LEAST_CPU:
            self._still_for, self._still_cpu = 0.0, self._cpu
        self._still_for += elapsed - declared
        if self._still_for < _STILL_SECONDS:
            return declared
        still, self._still_for, self._still_cpu = self._still_for, 0.0, self._cpu
        return declared + still
