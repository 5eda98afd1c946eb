"""Reads the stacks that host/Activity.java writes when it is asked where the entrant is.

A stack has a line for each frame, innermost first, such as "12 pig/Bot.java". Then comes "end".
"""

import re

from tournament.processes.runtime import CrashLog

_END_OF_STACK = re.compile(r"^end\n", re.MULTILINE)
_FRAME = re.compile(r"^(\d{1,8}) (.{1,1000})$", re.MULTILINE)


def read_crash_log(text: str) -> CrashLog:
    *stacks, _unfinished = _END_OF_STACK.split(text)
    latest = stacks[-1] if stacks else ""
    frames = _FRAME.findall(latest)
    return CrashLog(len(stacks), [(file, int(line)) for line, file in frames])
