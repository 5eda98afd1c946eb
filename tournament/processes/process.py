"""Starts one entrant's process, asks it where it is, and ends it."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

from tournament.processes import commands
from tournament.processes.activity import PROCESS_ID, WHERE, Activity
from tournament.processes.activity_file import ActivityFile
from tournament.processes.forker import Forked, Forker
from tournament.processes.runtime import CrashLog, Frame, Launch
from tournament.processes.sandbox import Sandbox, entrant_in, limit_further

if sys.platform == "win32":
    import _winapi
    import msvcrt

    from tournament.processes.windows_jobs import Job
else:
    import fcntl

PIPE_BYTES = 2**18  # A whole batch fits, so neither side wakes for each part of it.
STACK_SECONDS = 0.5  # How long a process has to say where it is.
STATUS_SECONDS = 2  # How long its exit status may take to be passed on.

_SIGNALLED = 128  # The sandbox, like a shell, adds this to the signal that killed a process.
_MAX_SIGNAL = 31


class Process:
    """It is forked, or started in the sandbox, or else started in the ordinary way."""

    def __init__(
        self, launch: Launch, timeout: float, starter: Forker | Sandbox | None, scratch: Path
    ) -> None:
        self.is_confined = launch.is_confined
        self.is_ended = False
        self.status: int | None = None  # Its exit status, once it has been ended.
        self.pid = 0  # That of the process that runs the entrant, once it is adopted.
        # Only Linux, where we fork or confine, tells sleep from being kept waiting.
        self.shows_sleep = starter is not None and launch.runtime.sleeps_only_to_wait
        self._runtime = launch.runtime
        self._lock = threading.Lock()
        if sys.platform == "win32":
            self._job = Job()
        self._file = ActivityFile(scratch, is_sealed=launch.is_confined)
        its_input, our_output = _pipe()
        our_input, its_output = _pipe()
        self.input = os.fdopen(our_output, "wb")
        self.output = os.fdopen(our_input, "rb")
        try:
            self._started = self._start(launch, timeout, starter, its_input, its_output)
        except BaseException:
            self._close_files()
            raise
        finally:
            os.close(its_input)
            os.close(its_output)

    def _start(
        self,
        launch: Launch,
        timeout: float,
        starter: Forker | Sandbox | None,
        stdin: int,
        stdout: int,
    ) -> "Forked | subprocess.Popen[bytes]":
        if isinstance(starter, Forker):
            self._file.unlink()
            return starter.fork([stdin, stdout, self._file.descriptor])
        if isinstance(starter, Sandbox):
            return starter.start(
                launch.mounts,
                launch.command.with_arguments(self._file.path),
                stdin=stdin,
                stdout=stdout,
                stderr=subprocess.DEVNULL,
                pass_fds=[self._file.descriptor],
            )
        return commands.start(
            launch.command.with_arguments(self._file.path, os.getpid(), timeout),
            stdin=stdin,
            stdout=stdout,
            stderr=None if launch.runtime.hides_its_errors else subprocess.DEVNULL,
        )

    @property
    def activity(self) -> Activity:
        return self._file.activity

    def adopt(self, megabytes: int) -> None:
        """Learn which process will run the entrant. Call it after the first reply.

        The one that we started may be only the sandbox, or a virtual environment's stub.
        In the sandbox, the kernel then caps its memory by its limit in `megabytes`.
        """
        with self._lock:
            if self.is_ended:
                return
            if self.is_confined:
                self.pid = entrant_in(self._started.pid)
                limit_further(self.pid, megabytes)
            else:
                self.pid = self.activity[PROCESS_ID]
            if sys.platform == "win32":
                self._job.add(self.pid)

    def stack(self) -> list[Frame]:
        """Where it is now, or where it crashed. The innermost frame comes first."""
        with self._lock, contextlib.suppress(OSError):
            if self.pid and not self.is_ended:
                self._ask_for_stack()
        return self._crash_log().frames

    def _ask_for_stack(self) -> None:
        earlier_stacks = self._crash_log().stacks
        self.activity[WHERE] = 1
        if sys.platform != "win32" and self._runtime.answers_signal:
            os.kill(self.pid, signal.SIGUSR1)
        deadline = time.monotonic() + STACK_SECONDS
        while self._crash_log().stacks <= earlier_stacks and time.monotonic() < deadline:
            time.sleep(0.01)

    def cause_of_crash(self) -> str | None:
        """What killed it, or None if it ended by its own choice."""
        if not self.status:
            return None
        if self.status < 0:
            return signal.strsignal(-self.status)
        if self.is_confined and _SIGNALLED < self.status <= _SIGNALLED + _MAX_SIGNAL:
            return signal.strsignal(self.status - _SIGNALLED)
        return self._crash_log().cause

    def _crash_log(self) -> CrashLog:
        return self._runtime.read_crash_log(self._file.crash_log())

    def end(self, *, has_stopped: bool = False) -> None:
        """End it, and whatever it has started. This is safe from any thread, and more than once."""
        with self._lock:
            if self.is_ended:
                return
            self.is_ended = True
            if has_stopped and isinstance(self._started, subprocess.Popen):
                with contextlib.suppress(subprocess.TimeoutExpired):
                    self._started.wait(STATUS_SECONDS)
            with contextlib.suppress(OSError):
                self._kill()
            with contextlib.suppress(OSError):
                self.status = self._started.wait()

    def _kill(self) -> None:
        if sys.platform == "win32":
            assert isinstance(self._started, subprocess.Popen)
            self._job.close()
            self._started.kill()
        else:
            os.killpg(self._started.pid, signal.SIGKILL)

    def close(self) -> None:
        """End it, and release its files. Only the thread that is using it may do this."""
        self.end()
        self._close_files()

    def _close_files(self) -> None:
        for file in (self.input, self.output, self._file):
            with contextlib.suppress(OSError):
                file.close()


def _pipe() -> tuple[int, int]:
    """The ends of a roomy pipe, for reading and for writing."""
    if sys.platform == "win32":
        handles = _winapi.CreatePipe(None, PIPE_BYTES)
        reading, writing = (msvcrt.open_osfhandle(handle, os.O_NOINHERIT) for handle in handles)
    else:
        reading, writing = os.pipe()
        if sys.platform == "linux":
            with contextlib.suppress(PermissionError):  # Past the user's quota, it is only slower.
                fcntl.fcntl(writing, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
    return reading, writing
