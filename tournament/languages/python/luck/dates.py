"""Notices when an entrant asks for the date as it loads.

`datetime.now` and its like read the clock in C, where they cannot be replaced. So they are known
by name, and the lines that name them are traced.
"""

import dis
import sys
from collections.abc import Iterator
from types import CodeType, FrameType
from typing import Any

from tournament.languages.python.luck.ledger import Ledger
from tournament.messages.live import Luck

NOW_NAMES = frozenset(["now", "utcnow", "today"])
# Without one of these nearby, `now` is taken to be an ordinary variable.
DATE_NAMES = frozenset(["datetime", "dt", "pandas", "pd", "Timestamp", "datetime64"])


def trace_dates(code: CodeType, ledger: Ledger) -> None:
    """Note the clock if a line of this file that asks for the date runs. Tracing is slow, so it
    starts only if there is such a line, and must be stopped once loading is over."""
    lines = set(_lines_naming(NOW_NAMES, code))
    if not lines or not any(_lines_naming(DATE_NAMES, code)):
        return
    trace_other_files = sys.gettrace()

    def trace(frame: FrameType, event: Any, argument: object) -> Any:
        if frame.f_code.co_filename != code.co_filename:
            return trace_other_files(frame, event, argument) if trace_other_files else None
        if event == "line" and frame.f_lineno in lines:
            ledger.note_line(Luck.CLOCK, frame)
        return trace

    sys.settrace(trace)


def _lines_naming(names: frozenset[str], code: CodeType) -> Iterator[int | None]:
    texts = [constant for constant in code.co_consts if isinstance(constant, str)]
    if not names.isdisjoint([*code.co_names, *texts]):  # This spares most code the slow part.
        for step in dis.get_instructions(code):
            if isinstance(step.argval, str) and step.argval in names and step.positions:
                yield step.positions.lineno
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _lines_naming(names, constant)
