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

from tournament.players import protocol

if sys.platform == "win32":
    import _winapi
    import msvcrt

    from tournament.players.jobs import Job
else:
    import fcntl

PIPE_BYTES = 2**18  # A whole batch fits, so neither side wakes for each part of it.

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


def _pipe() -> tuple[int, int]:
    if sys.platform == "win32":
        ends = _winapi.CreatePipe(None, PIPE_BYTES)
        reading, writing = (msvcrt.open_osfhandle(end, os.O_NOINHERIT) for end in ends)
    else:
        reading, writing = os.pipe()
        if sys.platform == "linux":
            with contextlib.suppress(PermissionError):  # Past the user's quota, it is only slower.
                fcntl.fcntl(writing, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
    return reading, writing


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
    def __init__(self, forker: Forker | None, timeout: float) -> None:
        self._forker, self._ending, self.is_ended = forker, threading.Lock(), False
        self.status: int | None = None
        if sys.platform == "win32":
            self._job = Job()
        descriptor, self._pulse_path = tempfile.mkstemp(prefix=protocol.PULSE_PREFIX)
        self._pulse_file = os.fdopen(descriptor, "r+b", buffering=0)
        self._pulse_file.write(bytes(protocol.PULSE_BYTES))
        self.pulse = protocol.attach(self._pulse_file)
        (its_input, our_output), (our_input, its_output) = _pipe(), _pipe()
        self.input, self.output = os.fdopen(our_output, "wb"), os.fdopen(our_input, "rb")
        try:
            if forker:
                os.unlink(self._pulse_path)
                self._id = forker.ask(0, [its_input, its_output, descriptor])
            else:
                arguments = self._pulse_path, os.getpid(), timeout
                self._popen = _start_python(*arguments, stdin=its_input, stdout=its_output)
                self._id = self._popen.pid
        finally:
            os.close(its_input)
            os.close(its_output)

    def adopt(self) -> None:
        """Before it runs an entrant. In a virtual environment, we started only its launcher."""
        with self._ending:
            if sys.platform == "win32" and not self.is_ended:
                self._job.add(self.pulse[protocol.PROCESS])

    def stack(self) -> list[tuple[str, int | None]]:
        """Where it crashed, or is now: (file, line), innermost first."""
        with self._ending, contextlib.suppress(OSError):
            if not self.is_ended and self.pulse[protocol.PROCESS]:
                earlier, deadline = self._crash_log(), time.monotonic() + 0.5
                if sys.platform == "win32":
                    self.pulse[protocol.WHERE] = 1
                else:
                    os.kill(self._id, signal.SIGUSR1)
                while time.monotonic() < deadline and self._crash_log().count(
                    " in main"
                ) <= earlier.count(" in main"):
                    time.sleep(0.01)
        latest = re.split(r'"<string>", line \d+ in <module>\s+(?=\S)', self._crash_log())[-1]
        frames = re.finditer(r'File "(.*)", line (\d+)', latest)
        return [(frame[1], int(frame[2])) for frame in frames]

    def crash(self) -> str | None:
        """What killed it, unless it ended by its own choice."""
        if self.status is not None and self.status < 0:
            return signal.strsignal(-self.status)
        causes = re.findall(
            r"(?:Fatal Python error|fatal exception): ([^\r\n]*)", self._crash_log()
        )
        return causes[-1] if causes and self.status else None

    def _crash_log(self) -> str:
        self._pulse_file.seek(protocol.PULSE_BYTES)
        return (self._pulse_file.read(2**16) or b"").decode(errors="replace")

    def end(self) -> None:
        """End it, and whatever it has started. Safe from any thread, and more than once."""
        with self._ending:
            if self.is_ended:
                return
            self.is_ended = True
            with contextlib.suppress(OSError):
                if sys.platform == "win32":
                    self._job.close()
                    # The launcher of a virtual environment passes the exit status on, given time.
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        self._popen.wait(2 if self.pulse[protocol.PROCESS] else 0)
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
