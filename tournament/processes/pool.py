"""Starts processes, watches them, and ends them all when it closes."""

import os
import subprocess
import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

from tournament.processes import commands
from tournament.processes.activity import PRINTED
from tournament.processes.commands import Command
from tournament.processes.copies import Copies
from tournament.processes.forker import Forker, can_fork
from tournament.processes.layouts import Layouts
from tournament.processes.limits import Limits
from tournament.processes.line import Line
from tournament.processes.process import Process
from tournament.processes.runtime import Launch, Mount
from tournament.processes.sandbox import Sandbox
from tournament.processes.scratch import Scratch, clear_abandoned
from tournament.support.console import log
from tournament.support.errors import TournamentError
from tournament.support.open_files import most_resting_processes

POLL_SECONDS = 0.03
MAX_KEPT = 6 + (os.cpu_count() or 1)

Made = TypeVar("Made")


class Abandoned(Exception):
    """The pool has closed, so the work is no longer wanted."""


class Kept(NamedTuple):
    """Something that holds a process, and is set aside to be used again."""

    key: Hashable
    value: Any
    resources: ExitStack  # Closing these ends its process.


class Pool:
    """It lasts for one command, and is shared by that command's threads."""

    def __init__(self, limits: Limits, *, mentions_prints: bool = True) -> None:
        self._limits = limits
        self._mentions_prints = mentions_prints
        self._has_hidden_prints = False
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._cleanup = ExitStack()
        self._lines: set[Line] = set()
        self._kept: list[Kept] = []
        self._made: dict[Hashable, Any] = {}
        self._making: dict[Hashable, threading.Lock] = {}
        self._forkers: dict[tuple[str, ...], Forker] = {}
        self._watcher: threading.Thread | None = None
        self.sandbox: Sandbox | None = None
        if limits.sandbox:
            self.sandbox = Sandbox()
            self._cleanup.callback(self.sandbox.close)
            self.sandbox.check_hides(os.getcwd())
        self._max_kept = min(MAX_KEPT, most_resting_processes())
        self.layouts = Layouts()
        self.copies = Copies(self.scratch_folder)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *details: object) -> None:
        self.close()
        if self._has_hidden_prints and self._mentions_prints and not failure:
            log.info("What strategies print is hidden. `tournament watch A B` shows it.")

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            lines = list(self._lines)
            kept, self._kept = self._kept, []
        with self._cleanup:
            for line in lines:
                line.process.end()  # Whichever thread is using it will close it.
            for unused in kept:
                unused.resources.close()

    def check_open(self) -> None:
        """Long work calls this now and then, so that Ctrl-C stops it."""
        if self._closed.is_set():
            raise Abandoned

    def scratch_folder(self) -> Path:
        """A new, empty folder, which lasts until the pool closes."""
        with self._lock:
            self.check_open()
            return self._scratch.new_folder()

    def once(self, key: Hashable, make: Callable[[], Made]) -> Made:
        """What `make` returns, which is made only the first time that this key is given."""
        with self._lock:
            making = self._making.setdefault(key, threading.Lock())
        with making:
            if key not in self._made:
                self._made[key] = make()
        made: Made = self._made[key]
        return made

    @contextmanager
    def process(self, launch: Launch) -> Iterator[Line]:
        """A new process, which is watched until the block ends, and is then ended."""
        with self._lock:
            self.check_open()
            line = Line(self._start(launch), launch, self._limits, self.check_open)
            self._lines.add(line)
            if not self._watcher:
                self._watcher = threading.Thread(target=self._watch, daemon=True)
                self._watcher.start()
        try:
            yield line
        finally:
            with self._lock:
                self._lines.remove(line)
            line.close()
            if line.process.activity[PRINTED]:
                self._has_hidden_prints = True

    def tool(self, command: Command, mounts: Sequence[Mount]) -> "subprocess.Popen[bytes]":
        """Start a program such as a compiler, with all that it prints sent to one pipe."""
        streams = {
            "stdin": subprocess.PIPE,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.STDOUT,
        }
        if self.sandbox:
            return self.sandbox.start(mounts, command, **streams)
        return commands.start(command, **streams)

    def keep(self, kept: Kept) -> None:
        """Set it aside for `take`. If too many are kept, the oldest is ended."""
        with self._lock:
            self._kept.append(kept)
            room = 0 if self._closed.is_set() else self._max_kept
            oldest = self._kept.pop(0) if len(self._kept) > room else None
        if oldest:
            oldest.resources.close()

    def take(self, key: Hashable) -> Kept | None:
        """Something that was kept under this key, if there is one."""
        with self._lock:
            self.check_open()
            for number, kept in enumerate(self._kept):
                if kept.key == key:
                    return self._kept.pop(number)
        return None

    @cached_property
    def _scratch(self) -> Scratch:
        """The scratch folder, made at first use. Hold the lock, lest it be made after closing."""
        clear_abandoned()
        scratch = Scratch()
        self._cleanup.callback(scratch.close)
        return scratch

    def _start(self, launch: Launch) -> Process:
        try:
            starter = self._starter_for(launch)
            return Process(launch, self._limits.timeout, starter, self._scratch.path)
        except OSError as error:
            raise TournamentError(f"Cannot start a process for the entrants: {error}.") from None

    def _starter_for(self, launch: Launch) -> Sandbox | Forker | None:
        if launch.is_confined:
            assert self.sandbox, "an entrant is to be confined, but the pool has no sandbox"
            return self.sandbox
        if not (launch.runtime.can_fork and can_fork()):
            return None
        words = tuple(launch.command.words)
        if words not in self._forkers or not self._forkers[words].is_running:
            self._forkers[words] = Forker(launch.command)
            self._cleanup.callback(self._forkers[words].close)
        return self._forkers[words]

    def _watch(self) -> None:
        while not self._closed.wait(POLL_SECONDS):
            with self._lock:
                lines = list(self._lines)
            for line in lines:
                line.watch()
