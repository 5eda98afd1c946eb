"""The keyboard that an entrant does not have, and the screen that only `watch` shows."""

import builtins
import io
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any, NoReturn

from tournament.processes.activity import PRINTED, Activity

# Both are for one request: a load, say, or a decision that is being watched.
MAX_BYTES_SHOWN = 10_000
MAX_PROMPTS = 10

_END_OF_INPUT = "EOF when reading a line"  # As Python itself puts it.


class NobodyAnswers(EOFError):
    """What `input()` raises."""


class Console:
    """Making one takes over `print` and `input`. What is printed goes to `show`, if anywhere."""

    def __init__(self, activity: Activity, show: Callable[[str], None] | None) -> None:
        self._prompts = 0
        self._screen = _Screen(activity, show)
        self._output = io.TextIOWrapper(
            io.BufferedWriter(self._screen),
            encoding="utf-8",
            errors="replace",
            newline="\n",
            line_buffering=show is not None,
        )
        sys.stdout = sys.stderr = self._output

        def ask_nobody(prompt: object = "") -> NoReturn:
            self._prompts += 1
            if self._prompts > MAX_PROMPTS:
                _break_out_of_loop(sys._getframe(1))
            raise NobodyAnswers(_END_OF_INPUT)

        builtins.input = staticmethod(ask_nobody)  # A class may keep it, and it is no method.

    def end_request(self) -> None:
        """Show what is left of the output, and start the limits afresh."""
        if not self._output.closed:
            self._output.flush()
        self._screen.room = MAX_BYTES_SHOWN
        self._prompts = 0


class _Screen(io.RawIOBase):
    def __init__(self, activity: Activity, show: Callable[[str], None] | None) -> None:
        self.room = MAX_BYTES_SHOWN
        self._activity = activity
        self._show = show

    def write(self, data: Any) -> int:
        self._activity[PRINTED] = 1
        if self._show and self.room > 0:
            text = bytes(data[: self.room]).decode(errors="replace")
            self.room -= len(data)
            if self.room <= 0:
                text += "\n[cut short]\n"
            self._show(text)
        return len(data)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1


def _break_out_of_loop(asking: FrameType) -> None:
    """A loop that has `input()` in a `try`, with a bare `except`, would ask for ever.

    So raise once more at the next line that it runs. That is the `except`, which nothing guards.
    """

    def raise_at_next_line(frame: FrameType, event: str, argument: object) -> Any:
        if event == "line":
            raise NobodyAnswers(_END_OF_INPUT)
        return raise_at_next_line

    asking.f_trace = raise_at_next_line
    sys.settrace(lambda *_: None)  # A frame is traced only while its thread has a tracer.
