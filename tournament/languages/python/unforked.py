"""What a process does for itself on macOS and Windows, which show less of it from outside."""

import _thread
import faulthandler
import os
import signal
import sys
import threading
import time
from os import getppid
from time import monotonic, sleep
from typing import IO

from tournament.processes.protocol import SLEPT, WHERE, Pulse

POLL_SECONDS = 0.05


def look_after_itself(pulse: Pulse, crash_log: IO[bytes], parent: int, timeout: float) -> None:
    def counted_sleep(seconds: float) -> None:
        """Otherwise it would look like waiting for a processor, which is not charged."""
        if threading.current_thread() is threading.main_thread() and 0 < seconds < 1e9:
            pulse[SLEPT] += round(seconds * 1e6)
        sleep(seconds)

    def counted_wait(condition: threading.Condition, timeout: float | None = None) -> bool:
        """Events and queues wait here. Nothing is known of its length until it is over."""
        started, was_told = monotonic(), plain_wait(condition, timeout)
        if threading.current_thread() is threading.main_thread() and not was_told:
            pulse[SLEPT] += round((monotonic() - started) * 1e6)
        return was_told

    def say_where_when_asked() -> None:
        while True:
            # This fires only if one long call into C keeps this thread from running.
            faulthandler.dump_traceback_later(min(0.7 * timeout, 1e6), file=crash_log)
            sleep(POLL_SECONDS)
            if pulse[WHERE]:
                faulthandler.dump_traceback(crash_log)
                pulse[WHERE] = 0

    def end_with_the_parent() -> None:
        if sys.platform != "win32":
            while getppid() == parent:
                sleep(POLL_SECONDS)
            os.killpg(0, signal.SIGKILL)

    time.sleep = counted_sleep  # type: ignore[assignment]
    plain_wait = threading.Condition.wait
    threading.Condition.wait = counted_wait  # type: ignore[method-assign, assignment]
    task = say_where_when_asked if sys.platform == "win32" else end_with_the_parent
    _thread.start_new_thread(task, ())  # Unlisted, since an entrant may join all that it finds.
