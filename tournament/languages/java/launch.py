"""A compiled entrant, and how its virtual machine is started."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from tournament.languages.java.bytecode.classes import classes_of
from tournament.languages.java.bytecode.library import Effect
from tournament.languages.java.compiled_host import host_folder
from tournament.languages.java.crash_log import read_crash_log
from tournament.languages.java.messages.compiling import NoJdk
from tournament.languages.java.player import JavaPlayer
from tournament.languages.java.toolchain import OLDEST_VERSION, find_jdk
from tournament.languages.language import Setting
from tournament.languages.process_player import own_files
from tournament.processes.copies import place_in
from tournament.processes.layouts import ABOVE, ALL_BELOW, names_in
from tournament.processes.pool import Pool
from tournament.processes.runtime import Launch, Mount, Runtime
from tournament.submissions.sources import FileSource
from tournament.support.errors import TournamentError

RUNTIME = Runtime(exit_call="Runtime.halt", read_crash_log=read_crash_log)

MIN_HEAP_MEGABYTES = 32
JVM_MEGABYTES = 90  # About what the virtual machine needs besides the heap.

_JVM_OPTIONS = [
    "-Xms16m",
    "-Xss8m",
    "-XX:-OmitStackTraceInFastThrow",  # An exception in a hot loop must still have a line.
    "-XX:-CreateCoredumpOnCrash",  # A crash must leave no files in the user's folder.
    "-XX:+SuppressFatalErrorMessage",
    "-Djava.awt.headless=true",
    # Most JVMs end within moments, and would spend half of that time compiling. So code must run
    # 10 times as often as usual to be compiled at all, and 100 times as often to be optimised.
    "-XX:Tier3InvocationThreshold=2000",
    "-XX:Tier3MinInvocationThreshold=1000",
    "-XX:Tier3CompileThreshold=20000",
    "-XX:Tier4InvocationThreshold=500000",
    "-XX:Tier4MinInvocationThreshold=60000",
    "-XX:Tier4CompileThreshold=1500000",
    "-XX:Tier4BackEdgeThreshold=4000000",
]


@dataclass(frozen=True)
class JavaProgram:
    """Its paths are relative to its source's root."""

    bytecode: tuple[bytes, ...] = field(repr=False)  # Empty if the file holds no strategy.
    helpers: tuple[str, ...]  # The other files that it needs.
    runs_in: str
    classpath_sha256: str | None

    @property
    def may_change_files(self) -> bool:
        return classes_of(self.bytecode).has_call(Effect.WRITES, Effect.UNKNOWN)

    @property
    def file_names(self) -> frozenset[str]:
        classes = classes_of(self.bytecode)
        strings = [text for compiled in classes for text in compiled.strings()]
        words = {word for compiled in classes for word in compiled.possible_class_names()}
        if "java/nio/file/Files" in words and words & {"walk", "walkFileTree", "find"}:
            strings.append(ALL_BELOW)
        if words & {"getParent", "getParentFile"}:
            strings.append(ABOVE)
        return names_in([*strings, *self.helpers])

    @contextmanager
    def start(self, setting: Setting, pool: Pool) -> Iterator[JavaPlayer]:
        source = setting.source
        assert isinstance(source, FileSource)
        helpers = [os.path.normpath(Path(source.root, name)) for name in self.helpers]
        with pool.process(self._launch(source.root, setting, pool)) as line:
            player = JavaPlayer(line, setting, classes_of(self.bytecode), helpers)
            player.open()
            yield player

    def _launch(self, root: str, setting: Setting, pool: Pool) -> Launch:
        jdk = find_jdk()
        if not jdk:  # The entrant was compiled, so that was on another machine.
            raise TournamentError(f"A worker cannot play Java entrants. {NoJdk(OLDEST_VERSION)}")
        host = host_folder(jdk, pool)
        folder = os.path.normpath(Path(root, self.runs_in))
        if setting.private:
            folder = place_in(setting.private, folder)
        options = [f"-Xmx{_heap_within(setting.options.memory)}m", *_JVM_OPTIONS]
        command = jdk.java(options, ["-cp", str(host), "pigtournament.Host"], folder)
        mounts = [*jdk.mounts(), Mount(str(host)), *own_files(setting, pool)]
        own_file = classes_of(self.bytecode).own_file
        return Launch(RUNTIME, command, own_file, setting.is_confined, mounts)


def _heap_within(megabytes: int) -> int:
    """The heap runs out a little before the process would be ended, so that Java gives a line."""
    return max(MIN_HEAP_MEGABYTES, megabytes * 9 // 10 - JVM_MEGABYTES)
