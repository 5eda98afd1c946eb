"""A compiled entrant, and how its virtual machine is started."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from tournament.languages.java.bytecode.classes import classes_of
from tournament.languages.java.bytecode.library import Effect
from tournament.languages.java.player import JavaPlayer
from tournament.languages.java.toolchain import INSTALL, Jdk, find_jdk
from tournament.languages.language import Setting
from tournament.languages.process_player import own_files
from tournament.languages.python.crash_log import read_crash_log
from tournament.processes.pool import Pool
from tournament.processes.runtime import Launch, Runtime
from tournament.processes.sandbox import Mount
from tournament.submissions.sources import FileSource
from tournament.support.errors import TournamentError

RUNTIME = Runtime(exit_call="Runtime.halt", read_crash_log=read_crash_log)

_hosts: dict[Jdk, dict[str, bytes]] = {}


@dataclass(frozen=True)
class JavaProgram:
    """Its paths are relative to its source's root."""

    classes: tuple[bytes, ...] = field(repr=False)
    helpers: tuple[str, ...]  # The other files that it needs.
    runs_in: str

    @property
    def may_change_files(self) -> bool:
        """Nothing can stop a JVM at its first write, so one that might has a copy at once."""
        return classes_of(self.classes).has_call(Effect.WRITES, Effect.UNKNOWN)

    @contextmanager
    def start(self, setting: Setting, pool: Pool) -> Iterator[JavaPlayer]:
        source = setting.source
        assert isinstance(source, FileSource)
        jdk = find_jdk()
        if not jdk:  # The entrant was compiled, so that was on another machine.
            raise TournamentError(f"A worker cannot play Java entrants. {INSTALL}")
        host = pool.once(jdk, partial(_host_classes, jdk, pool))
        folder = os.path.normpath(Path(setting.private or source.root, self.runs_in))
        if setting.private and not setting.is_confined:
            os.makedirs(folder, exist_ok=True)
        command = jdk.host(host, setting.options.memory, folder)
        mounts = [*jdk.mounts(), Mount(str(host)), *own_files(setting, pool)]
        program = classes_of(self.classes)
        helpers = [os.path.normpath(Path(source.root, name)) for name in self.helpers]
        launch = Launch(RUNTIME, command, program.own_file, setting.is_confined, mounts)
        with pool.process(launch) as line:
            yield JavaPlayer(line, setting, program, helpers)


def _host_classes(jdk: Jdk, pool: Pool) -> Path:
    """A folder that holds the program in host/, compiled."""
    if jdk not in _hosts:
        paths = (Path(__file__).parent / "host").glob("*.java")
        files = {path.name: path.read_text(encoding="utf-8") for path in paths}
        made = jdk.compile(files, [], pool.scratch_folder(), pool)
        if isinstance(made, str):
            raise TournamentError(f"The JDK in {jdk.home} does not work: {made.strip()}")
        _hosts[jdk] = made
    folder = pool.scratch_folder()
    (folder / "pigtournament").mkdir()
    for name, data in _hosts[jdk].items():
        (folder / name).write_bytes(data)
    return folder
