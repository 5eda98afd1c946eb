"""Ctrl-C and SIGTERM, as one exception that no library mistakes for its own."""

import _signal as signal  # type: ignore[import-not-found]  # `signal` takes milliseconds to import.
import _thread
import sys
import time


class Interrupted(BaseException):
    advice: tuple[str, ...] = ()  # Not a note, since Python adds notes of its own.


class Interruptible:
    def __enter__(self) -> None:
        self._received, self._report_unraisable = False, sys.unraisablehook
        sys.unraisablehook = self._interrupt_again
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._interrupt)

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if self._received and isinstance(error, Exception):  # A library broke on being interrupted.
            raise Interrupted from None

    def _interrupt(self, *_: object) -> None:
        self._received = True
        raise Interrupted

    def _interrupt_again(self, unraisable: "sys.UnraisableHookArgs") -> None:
        """Python swallows an exception that lands in a finaliser, or in a callback from numba."""
        if isinstance(unraisable.exc_value, Interrupted):
            _thread.start_new_thread(_interrupt_soon, ())
        else:
            self._report_unraisable(unraisable)


def _interrupt_soon() -> None:
    time.sleep(0.05)
    signal.raise_signal(signal.SIGINT)
