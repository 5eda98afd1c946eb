"""The keyboard that an entrant does not have, and the screen that only `watch` shows."""

import builtins
import io
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any, NoReturn

from tournament.processes.protocol import PRINTED, Pulse

MAX_SHOWN = 10_000  # Bytes, for one decision or one load.
MAX_PROMPTS = 10


class NobodyAnswers(EOFError):
    pass


class Console(io.RawIOBase):
    def __init__(self, pulse: Pulse, show: Callable[[str], None] | None) -> None:
        self._pulse, self._show, self._room, self._prompts = pulse, show, MAX_SHOWN, 0
        self._text = io.TextIOWrapper(
            io.BufferedWriter(self), "utf-8", "replace", "\n", line_buffering=bool(show)
        )
        sys.stdout = sys.stderr = self._text

        def ask_nobody(prompt: object = "") -> NoReturn:
            self._prompts += 1
            if self._prompts > MAX_PROMPTS:  # A loop with a bare `except` would ask for ever.
                sys._getframe(1).f_trace = _give_up
                sys.settrace(lambda *_: None)
            raise NobodyAnswers("EOF when reading a line")

        builtins.input = ask_nobody

    def finish(self) -> None:
        """Before each reply."""
        if not self._text.closed:
            self._text.flush()
        self._room, self._prompts = MAX_SHOWN, 0

    def write(self, data: Any) -> int:
        self._pulse[PRINTED] = 1
        if self._show and self._room > 0:
            shown, self._room = bytes(data[: self._room]), self._room - len(data)
            self._show(shown.decode(errors="replace") + "\n[cut short]\n" * (self._room <= 0))
        return len(data)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1


def _give_up(frame: FrameType, event: str, argument: object) -> Any:
    """The next line is the `except`, from which an exception does leave the loop."""
    if event == "line":
        raise NobodyAnswers("EOF when reading a line")
    return _give_up
