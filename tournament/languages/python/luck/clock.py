"""Stands in for every way of reading the clock, so that each load has a time of its own.

Many loads fit in one second. On the true clock, all of them would take the same luck from it.
"""

import ctypes
import gc
import sys
import time
from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime, tzinfo
from types import CodeType, FrameType
from typing import Any

from tournament.languages.python.luck.ledger import Ledger
from tournament.messages.live import Luck, Use
from tournament.support.seeds import derive_seed

_NANOSECONDS = 10**9
_LARGEST_SHIFT = 365 * 24 * 60 * 60 * _NANOSECONDS

_TIMERS = ("time", "monotonic", "perf_counter", "process_time", "thread_time", "clock_gettime")
_plain_time = time.time
_plain_localtime = time.localtime

# NumPy and pandas read the true clock when one of these is given one of those.
_PARSE_DATES = frozenset(["datetime64", "Timestamp", "to_datetime"])
_WORDS_FOR_NOW = frozenset(["now", "today"])


class Clock:
    """Making one takes over the clock. Libraries, such as a logger, still see the true time."""

    def __init__(self, ledger: Ledger) -> None:
        self.readings = 0  # By the entrant, in this load.
        self._ledger = ledger
        self._shift = 0  # In nanoseconds.

        for name in _TIMERS:
            if hasattr(time, name):
                self._replace_timer(name, lambda shift: shift / _NANOSECONDS)
                self._replace_timer(f"{name}_ns", lambda shift: shift)
        for name in ("localtime", "gmtime", "ctime"):
            self._replace_calendar(name, time_at=0, from_seconds=float)
        self._replace_calendar("asctime", time_at=0, from_seconds=_plain_localtime)
        self._replace_calendar("strftime", time_at=1, from_seconds=_plain_localtime)
        self._replace_dates()

    def start_load(self, seed: int) -> None:
        self.readings = 0
        self._shift = derive_seed(seed, "clock") % _LARGEST_SHIFT

    def note_dates_in(self, code: CodeType) -> None:
        """No stand-in sees `datetime64("now")`, so any file that could say that reads the clock."""
        words = set(_words_in(code))
        if words & _PARSE_DATES and words & _WORDS_FOR_NOW:
            self._ledger.note(Use(Luck.CLOCK))

    def _shift_for(self, caller: FrameType) -> int:
        if not self._ledger.note_direct_call(Luck.CLOCK, caller):
            return 0
        self.readings += 1
        return self._shift

    def _seconds_for(self, caller: FrameType) -> float:
        return _plain_time() + self._shift_for(caller) / _NANOSECONDS

    def _replace_timer(self, name: str, in_its_units: Callable[[int], float]) -> None:
        timer = getattr(time, name)

        def read_clock(*arguments: object) -> Any:
            return timer(*arguments) + in_its_units(self._shift_for(sys._getframe(1)))

        setattr(time, name, staticmethod(read_clock))

    def _replace_calendar(
        self, name: str, time_at: int, from_seconds: Callable[[float], object]
    ) -> None:
        """A calendar reads the clock only if its argument at `time_at` is left out."""
        calendar = getattr(time, name)

        def read_clock(*arguments: object) -> object:
            if arguments[time_at:] in ((), (None,)):
                now = from_seconds(self._seconds_for(sys._getframe(1)))
                return calendar(*arguments[:time_at], now)
            return calendar(*arguments)

        setattr(time, name, staticmethod(read_clock))

    def _replace_dates(self) -> None:
        def today(kind: type[date]) -> date:
            return kind.fromtimestamp(self._seconds_for(sys._getframe(1)))

        def now(kind: type[datetime], tz: tzinfo | None = None) -> datetime:
            return kind.fromtimestamp(self._seconds_for(sys._getframe(1)), tz)

        def utcnow(kind: type[datetime]) -> datetime:
            in_utc = kind.fromtimestamp(self._seconds_for(sys._getframe(1)), UTC)
            return in_utc.replace(tzinfo=None)

        _set_class_method(date, today)
        _set_class_method(datetime, now)
        _set_class_method(datetime, utcnow)


def _set_class_method(kind: type, function: Callable[..., object]) -> None:
    """A class in C refuses `setattr`, and compiled libraries rely on its not being replaced."""
    [attributes] = gc.get_referents(vars(kind))
    attributes[function.__name__] = classmethod(function)
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(kind))


def _words_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _words_in(constant)
        elif isinstance(constant, str):
            yield constant
