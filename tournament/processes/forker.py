"""Starts processes on Linux in a millisecond, by copying one that no entrant ever touches."""

import os
import socket
import subprocess
import sys
import threading

from tournament.processes.commands import Command, start
from tournament.processes.protocol import NEW_PROCESS, NUMBER_BYTES

# Set this to get, on Linux, the way that macOS and Windows start processes.
NO_FORK = "PIG_TOURNAMENT_NO_FORK"


def can_fork() -> bool:
    return sys.platform == "linux" and not os.environ.get(NO_FORK)


class Forker:
    """The process that is copied. When it is closed, or we are killed, it ends all its copies."""

    def __init__(self, command: Command) -> None:
        self._lock = threading.Lock()
        self._socket, its_socket = socket.socketpair()
        with its_socket:
            self._popen = start(command, stdin=its_socket, stdout=subprocess.DEVNULL)

    @property
    def is_running(self) -> bool:
        return self._popen.poll() is None

    def fork(self, descriptors: list[int]) -> "Forked":
        """A new process, which is handed these open files."""
        return Forked(self._ask(NEW_PROCESS, descriptors), self)

    def wait_for(self, pid: int) -> int:
        """The exit status of one of its copies."""
        return self._ask(pid, [])

    def close(self) -> None:
        self._socket.close()
        self._popen.wait()

    def _ask(self, request: int, descriptors: list[int]) -> int:
        if sys.platform == "win32":
            raise NotImplementedError
        with self._lock:
            socket.send_fds(self._socket, [request.to_bytes(NUMBER_BYTES)], descriptors)
            reply = self._socket.recv(NUMBER_BYTES)
        if not reply:
            raise BrokenPipeError
        return int.from_bytes(reply, signed=True)


class Forked:
    """A copy, with as much of Popen's interface as is needed."""

    def __init__(self, pid: int, forker: Forker) -> None:
        self.pid = pid
        self._forker = forker

    def wait(self) -> int:
        return self._forker.wait_for(self.pid)
