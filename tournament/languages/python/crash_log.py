"""Reads the stacks that Python's faulthandler writes."""

import re

from tournament.processes.runtime import CrashLog

_END_OF_STACK = re.compile(r'"<string>", line \d+ in <module>')
_FRAME = re.compile(r'File "(.{1,1000})", line (\d{1,8})')
_CAUSE = re.compile(r"(?:Fatal Python error|fatal exception): ([^\r\n]{0,200})")


def read_crash_log(text: str) -> CrashLog:
    stacks = [part for part in _END_OF_STACK.split(text) if _FRAME.search(part)]
    latest = stacks[-1] if stacks else ""
    causes = _CAUSE.findall(text)
    return CrashLog(
        stacks=text.count(" in main"),
        frames=[(file, int(line)) for file, line in _FRAME.findall(latest)],
        cause=causes[-1] if causes else None,
    )
