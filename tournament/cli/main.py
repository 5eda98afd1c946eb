"""The entry point. It is ready for Ctrl-C before it imports anything that takes time."""

import gc
import os
import sys

from tournament.cli.interrupts import Interrupted, Interruptible

INTERRUPTED = 130


def main() -> None:
    try:
        with Interruptible():
            import io

            gc.set_threshold(100_000)  # Importing numba and pandas makes objects, and no garbage.
            for stream in (sys.stdin, sys.stdout, sys.stderr):
                if isinstance(stream, io.TextIOWrapper):
                    # Windows would write files and pipes in a code page that lacks most letters.
                    is_redirected = stream.writable() and not stream.isatty()
                    stream.reconfigure(
                        encoding="utf-8" if is_redirected else None, errors="replace"
                    )
            from tournament.cli.commands import status_of

            status = status_of(sys.argv[1:])
    except Interrupted as interruption:
        import contextlib

        from tournament.support.console import say

        say(" ".join(["Interrupted.", *interruption.advice]))
        with contextlib.suppress(OSError):
            sys.stdout.flush()
        os._exit(INTERRUPTED)  # All is cleaned up; do not wait for a kernel on another thread.
    gc.freeze()  # Nor is there any need to search them all on the way out.
    sys.exit(status)
