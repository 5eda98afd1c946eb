"""Starts and ends one entrant's process."""

import contextlib
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

import psutil

from tournament.players import protocol

# The child imports this very copy of the package, and nothing from the working folder.
_START = """\
import sys
sys.path.insert(0, sys.argv[1]); import tournament; del sys.path[0]
from tournament.players.python.main import main
main()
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


def _start_python(*arguments: object, **streams: Any) -> "subprocess.Popen[bytes]":
    package = Path(__file__).parents[2]
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _START, *map(str, (package, *arguments))],
        env=os.environ | _ENVIRONMENT,
        # Apart from the terminal, so that Ctrl-C reaches only us.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        **streams,
    )


class Forker:
    """A Python that no entrant ever touches. On Linux, a copy of it is ready in a millisecond."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._socket, theirs = socket.socketpair()
        with theirs:
            self.popen = _start_python(stdin=theirs, stdout=subprocess.DEVNULL)

    def ask(self, process: int, descriptors: list[int]) -> int:
        """Given 0, the id of a new process with these files; given an id, its exit status."""
        if sys.platform == "win32":
            raise NotImplementedError
        with self._lock:
            socket.send_fds(self._socket, [process.to_bytes(8)], descriptors)
            if not (reply := self._socket.recv(8)):
                raise BrokenPipeError
        return int.from_bytes(reply, signed=True)

    def close(self) -> None:
        self._socket.close()
        self.popen.wait()


class Process:
    def __init__(self, forker: Forker | None) -> None:
        self._forker, self._ending, self.is_ended = forker, threading.Lock(), False
        self.status: int | None = None
        descriptor, self._pulse_path = tempfile.mkstemp(prefix="tournament-")
        self._pulse_file = os.fdopen(descriptor, "r+b", buffering=0)
        self._pulse_file.write(bytes(protocol.PULSE_BYTES))
        self.pulse = protocol.attach(self._pulse_file)
        (its_input, our_output), (our_input, its_output) = os.pipe(), os.pipe()
        self.input, self.output = os.fdopen(our_output, "wb"), os.fdopen(our_input, "rb")
        try:
            if forker:
                os.unlink(self._pulse_path)
                self._id = forker.ask(0, [its_input, its_output, descriptor])
            else:
                arguments = self._pulse_path, os.getpid()
                self._popen = _start_python(*arguments, stdin=its_input, stdout=its_output)
                self._id = self._popen.pid
        finally:
            os.close(its_input)
            os.close(its_output)

    def stack(self) -> list[tuple[str, int | None]]:
        """Where it crashed, or is now: (file, line), innermost first."""
        with self._ending, contextlib.suppress(OSError):
            if sys.platform != "win32" and not self.is_ended and self.pulse[protocol.PROCESS]:
                os.kill(self._id, signal.SIGUSR1)
                deadline = time.monotonic() + 0.5
                while "in main" not in self._crash_log() and time.monotonic() < deadline:
                    time.sleep(0.01)
        frames = re.finditer(r'File "(.*)", line (\d+)', self._crash_log())
        return [(frame[1], int(frame[2])) for frame in frames]

    def _crash_log(self) -> str:
        self._pulse_file.seek(protocol.PULSE_BYTES)
        return (self._pulse_file.read(2**16) or b"").decode(errors="replace")

    def end(self) -> None:
        """End it, and whatever it has started. Safe from any thread, and more than once."""
        with self._ending:
            if self.is_ended:
                return
            self.is_ended = True
            with contextlib.suppress(OSError, psutil.Error):
                if sys.platform == "win32":
                    for descendant in psutil.Process(self._id).children(recursive=True):
                        descendant.kill()
                    self._popen.kill()
                else:
                    os.killpg(self._id, signal.SIGKILL)
            with contextlib.suppress(OSError):
                self.status = self._forker.ask(self._id, []) if self._forker else self._popen.wait()

    def close(self) -> None:
        """End it, and release what it held. Only for the thread that is using it."""
        self.end()
        self.pulse = list(self.pulse)  # Which unmaps the file.
        for file in (self.input, self.output, self._pulse_file):
            with contextlib.suppress(OSError):
                file.close()
        if not self._forker:
            with contextlib.suppress(OSError):
                os.unlink(self._pulse_path)
