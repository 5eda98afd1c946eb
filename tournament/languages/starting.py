"""Starts the kind of process that a source needs: Python's or Java's, confined or not."""

import os
import subprocess
import sys
from collections.abc import Callable, Collection
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from tournament.languages.java.classpath import Classpath
from tournament.languages.java.compiling import Compiler
from tournament.languages.java.player import JavaPlayer
from tournament.languages.player import RemotePlayer
from tournament.pig.entry import Entry, definition_of_strategy
from tournament.processes import commands
from tournament.processes.commands import PYTHON, Command
from tournament.processes.limits import Limits
from tournament.processes.process import Forker, Process
from tournament.processes.sandbox import Mount, Sandbox, java_mounts, users_libraries
from tournament.processes.watchdog import Watchdog
from tournament.submissions.sources import FileSource, PackageSource, Source, is_java
from tournament.submissions.visibility import Views

# Set this to get, on Linux, the way that macOS and Windows start processes.
NO_FORK = "PIG_TOURNAMENT_NO_FORK"


class Starter:
    def __init__(
        self, entry: Entry | None, limits: Limits, scratch_folder: Callable[[], Path]
    ) -> None:
        self._limits, self._classpath = limits, Classpath(limits.classpath)
        self._forker: Forker | None = None
        self._sandbox = Sandbox() if limits.sandbox else None
        if self._sandbox:
            self._sandbox.check_hides(os.getcwd())
        strategy = definition_of_strategy(entry)
        self.views = Views(strategy, limits.private, scratch_folder)
        self.compiler = Compiler(
            entry, self._classpath, limits.sandbox, scratch_folder, self._javac
        )

    def close(self) -> None:
        if self._forker:
            self._forker.close()
        if self._sandbox:
            self._sandbox.close()

    def confines(self, source: Source) -> bool:
        """The built-ins are our own code."""
        return bool(self._sandbox) and not source.is_built_in

    def visible(self, source: Source) -> Collection[Path] | None:
        """The files that it may see, or None for all."""
        if not self.confines(source):
            return None
        return self.views.files(source) if isinstance(source, FileSource) else ()

    def prepare(self, source: Source) -> None:
        """What is slow the first time, and so is not to be done under the launcher's lock."""
        if is_java(source.path):
            self.compiler.host()

    def start(
        self, source: Source, private: str | None, is_wanted: Callable[[], None]
    ) -> RemotePlayer:
        """One thread at a time."""
        command, mounts, kind, confine = PYTHON, [], RemotePlayer, None
        if isinstance(source, FileSource) and is_java(source.path):
            jdk, classes = self.compiler.host()
            folder = source.runs_in or os.path.dirname(source.path)
            if private:
                folder = os.path.normpath(Path(private, os.path.relpath(folder, source.root)))
            if private and not self._sandbox:
                os.makedirs(folder, exist_ok=True)
            command, kind = jdk.host(classes, self._limits.memory, folder), JavaPlayer
            mounts = [*java_mounts(jdk.home), Mount(str(classes))]
        if self._sandbox and self.confines(source):
            libraries = [*users_libraries(), *_package_of(source)]
            path = os.pathsep.join([*users_libraries(), *map(os.path.dirname, _package_of(source))])
            command = command._replace(environment={**command.environment, "PYTHONPATH": path})
            mounts += map(Mount, libraries)
            if isinstance(source, FileSource):
                self._sandbox.check_shows(source.root)
                mounts.append(Mount(str(self.views.mirror(source)), source.root))
            confine = partial(self._sandbox.start, mounts)
        way = command if confine or command.is_java else self._forking() or command
        process = Process(way, self._limits.timeout, confine)
        return kind(process, Watchdog(self._limits, process), is_wanted, self.visible(source) or ())

    def _forking(self) -> Forker | None:
        can_fork = sys.platform == "linux" and not os.environ.get(NO_FORK)
        if can_fork and (not self._forker or self._forker.popen.poll() is not None):
            self._forker = Forker()
        return self._forker

    def _javac(self, command: Command, folder: Path) -> "subprocess.Popen[bytes]":
        streams = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.STDOUT,
        }
        if not self._sandbox:
            return commands.start(command, **streams)
        mounts = [*java_mounts(Path(command.words[0]).parents[1]), Mount(str(folder), "", True)]
        return self._sandbox.start(
            [*map(Mount, self._classpath.places), *mounts], command, **streams
        )


def _package_of(source: Source) -> list[str]:
    """An installed plugin may be an editable one, which lies anywhere."""
    if not isinstance(source, PackageSource):
        return []
    spec = find_spec(source.entry_point.partition(":")[0].partition(".")[0])
    return [*(spec.submodule_search_locations or [str(spec.origin)])] if spec else []
