"""Works out how much time to charge an entrant for.

It is charged while it computes or sleeps, but not while it waits for a processor. So a busy machine
makes a run slower, but rejects nobody.
"""

from collections.abc import Callable

from tournament.processes.usage import Usage

Clock = Callable[[], float]  # In seconds.

# Waiting still counts a little, so that a process which never runs again is given up on in the end.
WAITING_RATE = 0.02
# A longer gap between two readings means that we were suspended ourselves.
MAX_GAP_SECONDS = 0.5
# However busy the machine, a process that wants the processor gets this much of it in so long.
LEAST_CPU_SECONDS = 0.02
STILL_SECONDS = 4.0


class Stopwatch:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._last_time = clock()
        self._last_cpu = 0.0
        self._sleep_charged = 0.0
        self._still_for = 0.0
        self._cpu_when_still = 0.0

    def lap(self, usage: Usage, declared_sleep: float, is_stuck: bool) -> float:
        """The seconds to charge since the last lap.

        `declared_sleep` is all that the entrant has asked for so far. It `is_stuck` if it owes us
        a reply, and has shown no progress since the last lap.
        """
        now = self._clock()
        elapsed = min(now - self._last_time, MAX_GAP_SECONDS)
        computed = usage.cpu_seconds - self._last_cpu
        self._last_time = now
        self._last_cpu = usage.cpu_seconds

        if usage.is_asleep is None:
            slept = self._declared(declared_sleep, elapsed)
            slept += self._blocked(elapsed - slept, is_stuck)
        else:
            slept = elapsed if usage.is_asleep else 0.0
        return max(computed, slept, elapsed * WAITING_RATE)

    def _declared(self, declared_sleep: float, elapsed: float) -> float:
        """As much of the sleep that it asked for as can have passed, and is not yet charged."""
        slept = max(0.0, min(elapsed, declared_sleep - self._sleep_charged))
        self._sleep_charged += slept
        return slept

    def _blocked(self, elapsed: float, is_stuck: bool) -> float:
        """All of a long stillness, since it must then be blocked rather than kept waiting."""
        if not is_stuck or self._last_cpu > self._cpu_when_still + LEAST_CPU_SECONDS:
            self._restart_stillness()
        self._still_for += elapsed
        if self._still_for < STILL_SECONDS:
            return 0.0
        stillness = self._still_for
        self._restart_stillness()
        return stillness

    def _restart_stillness(self) -> None:
        self._still_for = 0.0
        self._cpu_when_still = self._last_cpu
