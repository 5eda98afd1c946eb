"""Ctrl-C and SIGTERM, as one exception that no library mistakes for its own."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM") if hasattr(signal, name)]


class Interrupted(BaseException):
    pass


@contextmanager
def interruptible() -> Iterator[None]:
    received = threading.Event()
    report_unraisable = sys.unraisablehook

    def interrupt(*_: object) -> None:
        received.set()
        raise Interrupted

    def interrupt_again(unraisable: Any) -> None:
        """Python swallows an exception that lands in a finaliser, or in a callback from numba."""
        if isinstance(unraisable.exc_value, Interrupted):
            timer = threading.Timer(0.05, signal.raise_signal, [signal.SIGINT])
            timer.daemon = True
            timer.start()
        else:
            report_unraisable(unraisable)

    for number in _SIGNALS:
        signal.signal(number, interrupt)
    sys.unraisablehook = interrupt_again
    try:
        yield
    except Exception:
        if received.is_set():  # A library broke on being interrupted.
            raise Interrupted from None
        raise
