"""Turns Ctrl-C and SIGTERM into one exception that no library mistakes for its own."""

import _signal as signal  # type: ignore[import-not-found]  # `signal` takes milliseconds to import.
import _thread
import sys
import time

SECONDS_BEFORE_RETRY = 0.05


class Interrupted(BaseException):
    """The user has asked the command to stop."""

    # Sentences to print after "Interrupted." They are not notes, since Python adds its own.
    advice: tuple[str, ...] = ()


class Interruptible:
    """From the start of this `with` block, Ctrl-C and SIGTERM raise Interrupted."""

    def __init__(self) -> None:
        self._was_interrupted = False
        self._usual_unraisable_hook = sys.unraisablehook

    def __enter__(self) -> None:
        sys.unraisablehook = self._on_swallowed_exception
        signal.signal(signal.SIGINT, self._on_signal)
        signal.signal(signal.SIGTERM, self._on_signal)

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        # A library that is interrupted may break, and raise an error of its own.
        if self._was_interrupted and isinstance(error, Exception):
            raise Interrupted from None

    def _on_signal(self, number: int, frame: object) -> None:
        self._was_interrupted = True
        raise Interrupted

    def _on_swallowed_exception(self, swallowed: "sys.UnraisableHookArgs") -> None:
        """Interrupt again if Interrupted was lost in a finaliser, or in a callback from numba."""
        if isinstance(swallowed.exc_value, Interrupted):
            _thread.start_new_thread(_interrupt_soon, ())
        else:
            self._usual_unraisable_hook(swallowed)


def _interrupt_soon() -> None:
    time.sleep(SECONDS_BEFORE_RETRY)
    signal.raise_signal(signal.SIGINT)
