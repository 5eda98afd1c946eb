"""What a process does for itself on macOS and Windows, which show less of it from outside."""

import _thread
import faulthandler
import os
import signal
import sys
import threading
import time
from os import getppid
from time import monotonic, sleep  # The real ones, whatever is put in their place later.
from typing import IO

from tournament.processes.activity import SLEPT, WHERE, Activity

POLL_SECONDS = 0.05
# A stack is written down once this share of the timeout has passed, so as to be there in time.
SHARE_OF_TIMEOUT = 0.7
MAX_TIMER_SECONDS = 1e6
MAX_SLEEP_SECONDS = 1e9  # Any more could overflow the count.


def look_after_itself(
    activity: Activity, crash_log: IO[bytes], parent: int, timeout: float
) -> None:
    _count_time_asleep(activity)
    # `threading` does not list these threads, so an entrant that joins all it finds cannot hang.
    if sys.platform == "win32":
        _thread.start_new_thread(_write_stack_when_asked, (activity, crash_log, timeout))
    else:
        _thread.start_new_thread(_end_with_parent, (parent,))


def _count_time_asleep(activity: Activity) -> None:
    """From outside, sleep looks like waiting for a processor, for which nobody is charged."""
    plain_wait = threading.Condition.wait

    def count(seconds: float) -> None:
        if threading.current_thread() is threading.main_thread():
            activity[SLEPT] += round(seconds * 1_000_000)

    def counted_sleep(seconds: float) -> None:
        if 0 < seconds < MAX_SLEEP_SECONDS:
            count(seconds)
        sleep(seconds)

    def counted_wait(condition: threading.Condition, timeout: float | None = None) -> bool:
        """Events and queues wait here. Nothing is known of its length until it is over."""
        started = monotonic()
        was_woken = plain_wait(condition, timeout)
        if not was_woken:
            count(monotonic() - started)
        return was_woken

    # A class may keep it, and it is no method.
    time.sleep = staticmethod(counted_sleep)  # type: ignore[assignment]
    threading.Condition.wait = counted_wait  # type: ignore[method-assign, assignment]


def _write_stack_when_asked(activity: Activity, crash_log: IO[bytes], timeout: float) -> None:
    """Windows has no signal with which to ask."""
    delay = min(SHARE_OF_TIMEOUT * timeout, MAX_TIMER_SECONDS)
    while True:
        # This fires only if one long call into C keeps this thread from setting it again.
        faulthandler.dump_traceback_later(delay, file=crash_log)
        sleep(POLL_SECONDS)
        if activity[WHERE]:
            faulthandler.dump_traceback(crash_log)
            activity[WHERE] = 0


def _end_with_parent(parent: int) -> None:
    if sys.platform == "win32":  # There, a job object sees to it.
        return
    while getppid() == parent:
        sleep(POLL_SECONDS)
    os.killpg(0, signal.SIGKILL)
