"""Decides, from what can be seen outside a process, whether it is stuck, too slow or too large."""

import math
from collections import defaultdict
from time import monotonic
from typing import NamedTuple

from tournament.messages import faults
from tournament.messages.message import Message
from tournament.pig.game import Position
from tournament.processes.activity import (
    DECIDING,
    LOADING,
    MAKING,
    ROW,
    SIGNS_OF_PROGRESS,
    SLEPT,
    STAGE,
    Activity,
)
from tournament.processes.limits import Limits
from tournament.processes.sandbox import MAX_PROCESSES
from tournament.processes.stopwatch import Clock, Stopwatch
from tournament.processes.usage import Usage

# Pace is measured over windows of at least so many seconds, and so many decisions.
WINDOW_SECONDS = 1.5
WINDOW_DECISIONS = 3

# In the sandbox, where an entrant may forge its activity:
TIMEOUTS_OF_GRACE = 3  # How long it may look busy without getting any further.
WATCHING_RATE = 0.05  # What time counts for, when it claims that our own code is running.

_TOO_SLOW_BY_STAGE = {
    LOADING: faults.TooSlowToLoad,
    MAKING: faults.TooSlowToCreate,
    DECIDING: faults.TooSlow,
}


class Pace(NamedTuple):
    """How fast an entrant must be."""

    slowest: float = math.inf  # The seconds that are allowed for each decision.
    decisions: float = 0  # How many it has to make in the whole run.
    includes_loading: bool = False  # Whether loading counts too, since each block needs a new load.


class Outstanding(NamedTuple):
    """A request that has been sent, and is not yet answered."""

    number: int  # They count from 1.
    rows: int = 0
    is_load: bool = False


class Glance(NamedTuple):
    """All that is known of a process at one moment."""

    usage: Usage
    activity: Activity
    request: Outstanding | None = None
    answered: int = 0  # The rows of all its earlier requests.
    position: Position | None = None


class Watchdog:
    def __init__(self, limits: Limits, is_confined: bool, clock: Clock = monotonic) -> None:
        self.pace = Pace()
        self._limits = limits
        self._is_confined = is_confined
        self._stopwatch = Stopwatch(clock)

        self._last_signs: list[int] = []
        self._stuck_for = 0.0

        self._furthest = (0, 0)  # The request and the row.
        self._no_further_for = 0.0

        self._window: defaultdict[int, float] = defaultdict(float)  # Seconds, by stage.
        self._decisions_before_window = 0
        self._was_slow = False

    def check(self, glance: Glance) -> Message | None:
        """Why the process must be ended, if it must. Call this many times a second."""
        is_stuck = self._is_stuck(glance)
        seconds = self._stopwatch.lap(glance.usage, glance.activity[SLEPT] / 1e6, is_stuck)
        self._stuck_for = self._stuck_for + seconds if is_stuck else 0.0
        if self._is_confined:
            self._check_real_progress(glance, seconds)

        if glance.usage.other_processes > MAX_PROCESSES:
            return faults.TooManyProcesses(glance.position, MAX_PROCESSES)
        if glance.usage.memory > self._limits.memory * 2**20:
            return faults.TooMuchMemory(glance.position, self._limits.memory)
        if max(self._stuck_for, self._no_further_for / TIMEOUTS_OF_GRACE) > self._limits.timeout:
            return faults.TimedOut(glance.position, self._limits.timeout)
        self._charge(glance, seconds)
        return self._check_pace(glance)

    def _is_stuck(self, glance: Glance) -> bool:
        """Whether it owes a reply, and has shown no sign of progress since the last check."""
        request_number = glance.request.number if glance.request else 0
        signs = [*(glance.activity[sign] for sign in SIGNS_OF_PROGRESS), request_number]
        is_unchanged = signs == self._last_signs
        self._last_signs = signs
        return is_unchanged and glance.request is not None

    def _check_real_progress(self, glance: Glance, seconds: float) -> None:
        """Only a later request, or a later row of one, is progress that cannot be forged."""
        reached = (glance.request.number if glance.request else 0, self._row(glance))
        if glance.request and reached <= self._furthest:
            self._no_further_for += seconds
        else:
            self._no_further_for = 0.0
        self._furthest = max(self._furthest, reached)

    def _row(self, glance: Glance) -> int:
        row = glance.activity[ROW]
        if not self._is_confined:
            return row
        rows_asked = glance.request.rows if glance.request else 0
        return min(max(0, row), rows_asked)

    def _charge(self, glance: Glance, seconds: float) -> None:
        """Add to the window the time that counts towards its pace."""
        stage = glance.activity[STAGE]
        if stage in (MAKING, DECIDING):
            self._window[stage] += seconds
            return
        if stage == LOADING and self.pace.includes_loading:
            self._window[LOADING] += seconds
        if self._is_confined and glance.request and not glance.request.is_load:
            self._window[DECIDING] += seconds * WATCHING_RATE

    def _check_pace(self, glance: Glance) -> faults.TooSlow | None:
        """Only two slow windows in a row count, so that a slow start does not."""
        decisions = glance.answered
        if glance.activity[STAGE] != LOADING:
            decisions += self._row(glance)
        decisions_in_window = decisions - self._decisions_before_window
        seconds = sum(self._window.values())
        if seconds < WINDOW_SECONDS or decisions_in_window < WINDOW_DECISIONS:
            return None

        seconds_each = seconds / decisions_in_window
        slowest_stage = max(self._window, key=lambda stage: self._window[stage])
        was_slow = self._was_slow
        self._was_slow = seconds_each > self.pace.slowest
        self._window.clear()
        self._decisions_before_window = decisions
        if was_slow and self._was_slow:
            return _TOO_SLOW_BY_STAGE[slowest_stage](seconds_each, self.pace.decisions)
        return None
