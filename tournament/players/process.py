"""One child process, as its supervisor sees it."""

import contextlib
import os
import queue
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from io import RawIOBase
from pathlib import Path
from typing import Any, cast

import psutil

from tournament.players import messages
from tournament.players import pulse as slots
from tournament.support.errors import TournamentError

# Set PIG_TOURNAMENT_NO_FORK to get, on Linux, the way that macOS and Windows start children.
_NO_FORK = "PIG_TOURNAMENT_NO_FORK"

# The child imports this very copy of the package, and nothing from the working folder.
_START = """\
import sys
sys.path.insert(0, sys.argv[1]); import tournament; del sys.path[0]
from tournament.players.python.host import main
arguments = sys.argv[2], int(sys.argv[3]), sys.argv[4] == "True"
sys.argv[:] = ["strategy"]; sys.dont_write_bytecode = True
main(*arguments)
"""
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # The order of a set must not vary from run to run.
    "PYTHONUTF8": "1",
    "PYTHONUNBUFFERED": "",
    "PYTHONIOENCODING": "utf-8:replace",
    "MPLBACKEND": "agg",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}

ENDED = object()


class ChildProcess:
    def __init__(self) -> None:
        self.reusable = sys.platform == "linux" and not os.environ.get(_NO_FORK)
        self.inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        try:
            descriptor, self._pulse_path = tempfile.mkstemp(prefix="tournament-")
            self._pulse_file = os.fdopen(descriptor, "r+b", buffering=0)
            self._pulse_file.write(bytes(slots.SIZE))
            self._shared, self.pulse = slots.attach(self._pulse_file)
            arguments = Path(__file__).parents[2], self._pulse_path, os.getpid(), self.reusable
            self._popen = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, *map(str, arguments)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                bufsize=0,
                env=os.environ | _ENVIRONMENT,
                # Apart from the terminal, so that Ctrl-C reaches only the supervisor.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            raise TournamentError(f"Cannot start a process for the entrants: {error}.") from None
        self._killing = threading.Lock()
        self._killed = False
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self) -> None:
        pipe = cast(RawIOBase, self._popen.stdout)
        with pipe, contextlib.suppress(Exception):  # Whatever went wrong, the child is lost.
            while True:
                self.inbox.put(messages.receive(pipe))
        self.inbox.put(ENDED)

    def send(self, message: object) -> None:
        with contextlib.suppress(OSError):  # Its death is noticed by whoever awaits the answer.
            messages.send(cast(RawIOBase, self._popen.stdin), message)

    def exit_status(self, wait: float = 0) -> int | None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            return self._popen.wait(wait)
        return None

    def stack(self) -> list[tuple[str, int | None]]:
        """Where the child crashed, or is now: (file, line), innermost first."""
        if sys.platform != "win32" and self.exit_status() is None and self.pulse[slots.PROCESS] > 0:
            with contextlib.suppress(OSError):
                os.kill(self.pulse[slots.PROCESS], signal.SIGUSR1)
                deadline = time.monotonic() + 0.5
                while "in main" not in self._crash_log() and time.monotonic() < deadline:
                    time.sleep(0.01)
        return [
            (m[1], int(m[2])) for m in re.finditer(r'File "(.*)", line (\d+)', self._crash_log())
        ]

    def _crash_log(self) -> str:
        self._pulse_file.seek(slots.SIZE)
        return (self._pulse_file.read() or b"").decode(errors="replace")

    def kill(self) -> None:
        """End the child and whatever it has started. Safe from any thread, and more than once."""
        with self._killing:
            if self._killed:
                return
            self._killed = True
            with contextlib.suppress(OSError, psutil.Error):
                if sys.platform == "win32":
                    for descendant in psutil.Process(self._popen.pid).children(recursive=True):
                        descendant.kill()
                    self._popen.kill()
                else:
                    os.killpg(self._popen.pid, signal.SIGKILL)
            self._popen.wait()
            with contextlib.suppress(OSError):
                os.unlink(self._pulse_path)

    def close(self) -> None:
        """Kill the child and release what it held. Only for the thread that is using it."""
        self.kill()
        cast(memoryview, self.pulse).release()
        for resource in (self._shared, self._pulse_file, cast(RawIOBase, self._popen.stdin)):
            resource.close()
        with contextlib.suppress(OSError):  # Windows deletes only what nobody has open.
            os.unlink(self._pulse_path)
