"""The entry point. It is ready for Ctrl-C before it imports anything that takes time."""

import gc
import os
import sys

from tournament.cli.interrupts import Interrupted, Interruptible

INTERRUPTED = 130  # The exit status that a shell gives after Ctrl-C.

# Importing numba and pandas makes a great many objects, and no garbage.
OBJECTS_BETWEEN_COLLECTIONS = 1_000_000


def main() -> None:
    """Run the command that was typed, and exit with its status."""
    try:
        with Interruptible():
            gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
            _allow_any_letter()
            from tournament.cli.commands import status_of

            status = status_of(sys.argv[1:])
    except Interrupted as interruption:
        _say_interrupted(interruption)
        os._exit(INTERRUPTED)  # All is cleaned up; do not wait for a kernel on another thread.
    gc.freeze()  # This spares Python a search for garbage on the way out.
    sys.exit(status)


def _allow_any_letter() -> None:
    """Make sure that no name is too foreign for the standard streams."""
    import io

    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if not isinstance(stream, io.TextIOWrapper):
            continue
        if stream.writable() and not stream.isatty():
            # Windows would write files and pipes in a code page that lacks most letters.
            stream.reconfigure(encoding="utf-8", errors="replace")
        else:
            stream.reconfigure(errors="replace")


def _say_interrupted(interruption: Interrupted) -> None:
    import contextlib

    from tournament.support.console import say

    say(" ".join(["Interrupted.", *interruption.advice]))
    with contextlib.suppress(OSError):
        sys.stdout.flush()
