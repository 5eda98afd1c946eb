"""Decides, from outside, whether a child is stuck, too slow or too large.

An entrant is charged for the time that it computes or sleeps, not for time spent waiting for a
processor. So a busy machine makes a run slower, but rejects nobody.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from time import monotonic

import psutil

from tournament.players import pulse as slots
from tournament.players.messages import Fault, at, when

POLL_SECONDS = 0.03
# Waiting still counts a little, so that a child which never runs again is given up on in the end.
_WAITING_RATE = 0.02
_WINDOW_SECONDS = 1.5
_WINDOW_DECISIONS = 3


@dataclass(frozen=True)
class Limits:
    timeout: float = 5.0  # Seconds for one import or one decision.
    memory: int = 500  # Megabytes for one child.


class _Pace:
    """Measures one entrant in windows. Only two slow ones in a row count, not a slow start."""

    def __init__(self, slowest: float) -> None:
        self.slowest, self.was_slow = slowest, False
        self.seconds, self.changes, self.decisions_before = 0.0, 0, 0

    def too_slow(self, seconds: float, changed: bool, decisions: int) -> float | None:
        """Its seconds per decision, once that is known to be too many."""
        self.seconds += seconds
        self.changes += changed
        # The child's own count lags, so slow decisions are also counted as they are seen.
        made = max(self.changes, decisions - self.decisions_before)
        if self.seconds < _WINDOW_SECONDS or made < _WINDOW_DECISIONS:
            return None
        pace, was_slow = self.seconds / made, self.was_slow
        self.was_slow = pace > self.slowest
        self.seconds, self.changes, self.decisions_before = 0.0, 0, decisions
        return pace if was_slow and self.was_slow else None


class Watchdog:
    """Watches one job. `slowest` is the seconds per decision allowed to each of its entrants."""

    def __init__(self, pulse: slots.Pulse, limits: Limits, slowest: Sequence[float]) -> None:
        self._pulse, self._limits = pulse, limits
        self._paces = [_Pace(seconds) for seconds in slowest]
        self._growth = [0, 0]  # Memory gained while each entrant was running.
        self._seen: list[int] = []
        self._stuck_for = self._cpu = 0.0
        self._memory = 0
        self._process: psutil.Process | None = None
        self.resume()

    def resume(self) -> None:
        """Do not charge for the time since the last check: the child was waiting for us."""
        self._checked = monotonic()

    def check(self) -> Fault | None:
        now = list(self._pulse)
        if now[slots.PROCESS] <= 0:
            self.resume()
            return None
        try:
            seconds, memory = self._measure(now[slots.PROCESS])
        except psutil.Error:  # It has just ended.
            return None
        owner, position = now[slots.OWNER], slots.position_in(now)
        changed, self._seen = now != self._seen, now
        self._stuck_for = 0.0 if changed else self._stuck_for + seconds
        self._growth[owner] += memory - self._memory
        self._memory = memory
        if memory > self._limits.memory * 2**20:
            grower = self._growth.index(max(self._growth))
            return Fault(
                f"used more than {self._limits.memory:,} MB of memory"
                f"{when(now) if grower == owner else ''}. Does a list grow without end? "
                "If it truly needs that much, raise --memory.",
                owner=grower,
            )
        if self._stuck_for > self._limits.timeout:
            task = f"answer{at(position)}" if position else "finish loading"
            return Fault(
                f"timed out: it did not {task} within {self._limits.timeout:g} s. "
                "Is there an endless loop? If it is only slow, raise --timeout.",
                owner=owner,
            )
        if owner < len(self._paces) and now[slots.STAGE] in (slots.PREPARING, slots.DECIDING):
            decisions = now[slots.DECISIONS + owner]
            if pace := self._paces[owner].too_slow(seconds, changed, decisions):
                return Fault("too slow", owner=owner, seconds_per_decision=pace)
        return None

    def _measure(self, process_id: int) -> tuple[float, int]:
        """The seconds to charge since the last check, and the bytes in use."""
        if not self._process or self._process.pid != process_id:
            self._process = psutil.Process(process_id)
        with self._process.oneshot():
            cpu = sum(self._process.cpu_times()[:2])
            status, memory = self._process.status(), self._process.memory_info().rss
        # A long gap means that we were suspended ourselves.
        elapsed, computed = min(monotonic() - self._checked, 0.5), cpu - self._cpu
        self._cpu = cpu
        self.resume()
        # Only Linux tells sleeping from waiting for a processor.
        asleep = status == psutil.STATUS_SLEEPING if sys.platform == "linux" else computed < 1e-3
        return max(computed, elapsed * (1 if asleep else _WAITING_RATE)), memory
