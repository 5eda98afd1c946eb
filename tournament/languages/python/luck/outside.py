"""Notices the luck that no seed can repeat: the clock, the system's randomness, and threads."""

import os
import random
import sys
import time
from collections.abc import Callable
from types import FrameType
from typing import Any

from tournament.languages.python.luck.ledger import Ledger
from tournament.messages.live import Luck

_TIMERS = ("time", "monotonic", "perf_counter", "process_time", "thread_time")
_CALENDARS = ("localtime", "gmtime", "ctime", "asctime", "strftime")
_CLOCKS = (*_CALENDARS, *_TIMERS, *(f"{timer}_ns" for timer in _TIMERS))
_RANDOM_DEVICES = ("/dev/urandom", "/dev/random")


def notice_outside_luck(ledger: Ledger) -> None:
    """From now on, such luck is noted in the ledger whenever the entrant uses it."""

    def noting(
        luck: Luck, function: Callable[..., object], note: Callable[[Luck, FrameType], bool]
    ) -> Any:
        def outside_input(*arguments: object) -> object:
            if luck not in ledger.places:
                note(luck, sys._getframe(1))
            return function(*arguments)

        return outside_input

    def audit(event: str, arguments: tuple[object, ...]) -> None:
        if event.startswith("_thread.start"):
            ledger.note_direct_call(Luck.THREAD, sys._getframe(1))
        elif event == "open" and arguments[0] in _RANDOM_DEVICES:
            ledger.note_call(Luck.SYSTEM, sys._getframe(1))

    for name in _CLOCKS:
        setattr(time, name, noting(Luck.CLOCK, getattr(time, name), ledger.note_direct_call))
    os.getpid = noting(Luck.SYSTEM, os.getpid, ledger.note_direct_call)
    os.urandom = noting(Luck.SYSTEM, os.urandom, ledger.note_call)
    vars(random)["_urandom"] = os.urandom  # SystemRandom and `secrets` draw through this.
    sys.addaudithook(audit)
