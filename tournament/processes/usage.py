"""Reads from the system how much of the machine a process is using."""

from typing import NamedTuple

import psutil

from tournament.processes.process import Process
from tournament.processes.sandbox import memory_of_others

_ASLEEP = (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED)


class Usage(NamedTuple):
    cpu_seconds: float = 0.0  # Since it started.
    memory: int = 0  # In bytes.
    is_asleep: bool | None = None  # None where the system does not show that.
    other_processes: int = 0  # Those that it has started. They are counted only in the sandbox.


class Meter:
    """The system's view of a process that has been adopted."""

    def __init__(self, process: Process) -> None:
        self._process = process
        self._view: psutil.Process | None = None

    def read(self) -> Usage | None:
        """None if the process has just ended."""
        try:
            self._view = self._view or psutil.Process(self._process.pid)
            with self._view.oneshot():
                times = self._view.cpu_times()
                memory = self._view.memory_info().rss
                is_asleep = self._view.status() in _ASLEEP if self._process.shows_sleep else None
        except psutil.Error:
            return None
        others = memory_of_others(self._process.pid) if self._process.is_confined else []
        return Usage(times.user + times.system, memory + sum(others), is_asleep, len(others))

    def shows_it_has_ended(self) -> bool:
        """Its pipe may not show that, if something that the entrant started holds the pipe open."""
        if not self._view:
            return False
        try:
            if psutil.WINDOWS:  # Windows has no zombies, and is slow to give a status.
                return not self._view.is_running()
            return self._view.status() == psutil.STATUS_ZOMBIE
        except psutil.Error:
            return True
