"""The main program of an entrant's process, and on Linux of the process that forks them.

After the package's folder, its command line has one of these:

- nothing, and it is to fork a process for each request (see forking.py);
- the activity file, and it is in the sandbox;
- the activity file, the parent's process id and the timeout, and it must look after itself.
"""

import os
import sys
from typing import IO, NoReturn

from tournament.languages.python.forking import fork_on_request
from tournament.languages.python.serving import serve
from tournament.languages.python.unforked import look_after_itself
from tournament.processes.activity import attach

_STANDARD_INPUT, _STANDARD_OUTPUT, _STANDARD_ERROR = range(3)


def main() -> NoReturn:
    arguments = sys.argv[2:]
    sys.argv[:] = ["strategy"]  # An entrant may well parse its command line.
    sys.dont_write_bytecode = True
    _forbid_core_dumps()
    requests = os.dup(_STANDARD_INPUT)
    replies = os.dup(_STANDARD_OUTPUT)
    _disconnect_standard_streams()

    match arguments:
        case []:
            requests, replies, descriptor = fork_on_request(requests)
            activity_file = _as_activity_file(descriptor)
        case [path]:
            activity_file = _open_activity_file(path)
        case [path, parent, timeout]:
            activity_file = _open_activity_file(path)
            if sys.platform != "win32":
                os.unlink(path)  # Then nothing is left behind if both sides are killed.
            look_after_itself(attach(activity_file), activity_file, int(parent), float(timeout))
    serve(os.fdopen(requests, "rb"), os.fdopen(replies, "wb"), activity_file)


def _forbid_core_dumps() -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _disconnect_standard_streams() -> None:
    """Nothing that the entrant reads or prints may touch the line to the referee."""
    void = os.open(os.devnull, os.O_RDWR)
    for descriptor in (_STANDARD_INPUT, _STANDARD_OUTPUT, _STANDARD_ERROR):
        os.dup2(void, descriptor)


def _open_activity_file(path: str) -> IO[bytes]:
    binary = getattr(os, "O_BINARY", 0)  # Only Windows has it.
    return _as_activity_file(os.open(path, os.O_RDWR | os.O_APPEND | binary))


def _as_activity_file(descriptor: int) -> IO[bytes]:
    return os.fdopen(descriptor, "a+b", buffering=0)
