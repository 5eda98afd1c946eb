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

from tournament.processes import protocol
from tournament.processes.commands import PYTHON, Command, start
from tournament.processes.sandbox import Confine, entrant_in

if sys.platform == "win32":
    import _winapi
    import msvcrt

    from tournament.processes.windows_jobs import Job
else:
    import fcntl

PIPE_BYTES = 2**18  # A whole batch fits, so neither side wakes for each part of it.
_CLOSE_ON_EXEC_AND_ALLOW_SEALS, _ADD_SEALS, _NO_SHRINKING_OR_MORE_SEALS = 3, 1033, 3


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
            self.popen = start(PYTHON, stdin=theirs, stdout=subprocess.DEVNULL)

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


def _pulse_file(is_confined: bool) -> tuple[int, str]:
    if sys.platform == "linux" and is_confined:
        import ctypes

        # Some builds of Python, such as conda's, lack os.memfd_create and the constants.
        name, libc = protocol.PULSE_PREFIX.encode(), ctypes.CDLL(None, use_errno=True)
        if (descriptor := libc.memfd_create(name, _CLOSE_ON_EXEC_AND_ALLOW_SEALS)) < 0:
            raise OSError(os.strerror(ctypes.get_errno()))
        # If the entrant could shorten the file, reading its pulse would crash us.
        fcntl.fcntl(descriptor, _ADD_SEALS, _NO_SHRINKING_OR_MORE_SEALS)
        return descriptor, f"/proc/self/fd/{descriptor}"
    return tempfile.mkstemp(prefix=protocol.PULSE_PREFIX)


class Process:
    def __init__(self, way: Forker | Command, timeout: float, confine: Confine | None) -> None:
        self._forker = way if isinstance(way, Forker) else None
        self._ending, self.is_ended, self.is_confined = threading.Lock(), False, bool(confine)
        is_java = isinstance(way, Command) and way.is_java
        self._is_polled = is_java or sys.platform == "win32"  # Otherwise it takes a signal.
        # Only Linux tells a sleeping process from one that is kept waiting. A JVM always sleeps.
        self.shows_sleep = bool(self._forker or confine) and not is_java
        self.entrant = 0  # The id of the process that runs it, once that is ready.
        self.status: int | None = None
        if sys.platform == "win32":
            self._job = Job()
        descriptor, self._pulse_path = _pulse_file(self.is_confined)
        self._pulse_file = os.fdopen(descriptor, "r+b", buffering=0)
        self._pulse_file.write(bytes(protocol.PULSE_BYTES))
        self.pulse = protocol.attach(self._pulse_file)
        (its_input, our_output), (our_input, its_output) = _pipe(), _pipe()
        self.input, self.output = os.fdopen(our_output, "wb"), os.fdopen(our_input, "rb")
        streams = {"stdin": its_input, "stdout": its_output}
        streams |= {"stderr": subprocess.DEVNULL} if is_java or confine else {}
        try:
            if isinstance(way, Forker):
                os.unlink(self._pulse_path)
                self._id = way.ask(0, [its_input, its_output, descriptor])
                return
            if confine:
                self._popen = confine(way.given(self._pulse_path), pass_fds=[descriptor], **streams)
            else:
                self._popen = start(way.given(self._pulse_path, os.getpid(), timeout), **streams)
            self._id = self._popen.pid
        finally:
            os.close(its_input)
            os.close(its_output)

    def adopt(self) -> None:
        """Before it runs an entrant. We may have started only a launcher, or a sandbox."""
        with self._ending:
            if not self.is_ended:
                told = self.pulse[protocol.PROCESS]
                self.entrant = entrant_in(self._popen) if self.is_confined else told
                if sys.platform == "win32":
                    self._job.add(self.entrant)

    def stack(self) -> list[tuple[str, int | None]]:
        """Where it crashed, or is now: (file, line), innermost first."""
        with self._ending, contextlib.suppress(OSError):
            if not self.is_ended and self.entrant:
                earlier, deadline = self._crash_log(), time.monotonic() + 0.5
                self.pulse[protocol.WHERE] = 1
                if sys.platform != "win32" and not self._is_polled:
                    os.kill(self.entrant, signal.SIGUSR1)
                while time.monotonic() < deadline and self._crash_log().count(
                    " in main"
                ) <= earlier.count(" in main"):
                    time.sleep(0.01)
        dumps = re.split(r'"<string>", line \d+ in <module>', self._crash_log())
        latest = next((dump for dump in reversed(dumps) if ' File "' in dump), dumps[-1])
        frames = re.finditer(r'File "(.{1,1000})", line (\d{1,8})', latest)
        return [(frame[1], int(frame[2])) for frame in frames]

    def crash(self) -> str | None:
        """What killed it, unless it ended by its own choice."""
        if self.status is not None and self.status < 0:
            return signal.strsignal(-self.status)
        if self.is_confined and self.status is not None and 0 < self.status - 128 < 32:
            return signal.strsignal(self.status - 128)
        causes = re.findall(
            r"(?:Fatal Python error|fatal exception): ([^\r\n]{0,200})", self._crash_log()
        )
        return causes[-1] if causes and self.status else None

    def _crash_log(self) -> str:
        self._pulse_file.seek(protocol.PULSE_BYTES)
        return (self._pulse_file.read(2**16) or b"").decode(errors="replace")

    def end(self, *, has_stopped: bool = False) -> None:
        """End it, and whatever it has started. Safe from any thread, and more than once."""
        with self._ending:
            if self.is_ended:
                return
            self.is_ended = True
            if has_stopped and not self._forker:  # Its exit status is passed on, given time.
                with contextlib.suppress(subprocess.TimeoutExpired):
                    self._popen.wait(2)
            with contextlib.suppress(OSError):
                if sys.platform == "win32":
                    self._job.close()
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
        if not (self._forker or self.is_confined):
            with contextlib.suppress(OSError):
                os.unlink(self._pulse_path)
