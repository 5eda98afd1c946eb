"""Finds a JDK, and makes the commands that run its programs."""

import os
import re
import shutil
import subprocess
from functools import cache
from glob import glob
from pathlib import Path
from typing import NamedTuple

from tournament.processes.commands import Command
from tournament.processes.runtime import Mount

OLDEST_VERSION = 17
ASKING_SECONDS = 60

# These suit javac, which is done before optimising it would pay.
BRIEF_JVM_OPTIONS = ["-XX:TieredStopAtLevel=1", "-Xmx400m"]

_JVM_OPTIONS = [
    # Standard output is the line to the referee, so the JVM itself must stay off it.
    "-Xlog:disable",
    "-XX:+DisplayVMOutputToStderr",
    # Many JVMs run at once, so each goes without files and threads that it does not need.
    "-XX:-UsePerfData",
    "-XX:+UseSerialGC",
    # A strategy must behave alike on every machine.
    "-Duser.language=en",
    "-Duser.country=US",
    "-Dfile.encoding=UTF-8",
]
# These would add the user's own options to ours. An empty value removes a variable.
_NO_OUTSIDE_OPTIONS = {
    "JAVA_TOOL_OPTIONS": "",
    "JDK_JAVA_OPTIONS": "",
    "JDK_JAVAC_OPTIONS": "",
    "_JAVA_OPTIONS": "",
}


class Jdk(NamedTuple):
    home: Path

    def java(self, jvm_options: list[str], arguments: list[str], folder: str) -> Command:
        words = [self._program("java"), *_JVM_OPTIONS, *jvm_options, *arguments]
        return Command(words, _NO_OUTSIDE_OPTIONS, folder)

    def javac(self, jvm_options: list[str], arguments: list[str], folder: str) -> Command:
        passed_on = [f"-J{option}" for option in [*_JVM_OPTIONS, *jvm_options]]
        words = [self._program("javac"), *passed_on, *arguments]
        return Command(words, _NO_OUTSIDE_OPTIONS, folder)

    def mounts(self) -> list[Mount]:
        """What the sandbox must show. Debian and Fedora keep a JDK's settings in /etc."""
        paths = [str(self.home), *glob("/etc/java*"), *glob("/etc/crypto-policies")]
        return [Mount(path) for path in paths]

    def identity(self) -> tuple[str, int, int]:
        """Something that changes if another JDK is installed in its place."""
        library = (self.home / "lib" / "modules").stat()
        return str(self.home), library.st_size, library.st_mtime_ns

    def _program(self, name: str) -> str:
        return shutil.which(name, path=self.home / "bin") or name


class _Installation(NamedTuple):
    home: Path
    version: int


def find_jdk() -> Jdk | None:
    """Returns the first JDK that is new enough, in JAVA_HOME or else on PATH."""
    programs = [shutil.which("java"), shutil.which("javac")]
    if java_home := os.environ.get("JAVA_HOME"):
        programs.insert(0, shutil.which("java", path=Path(java_home, "bin")))
    for program in programs:
        if program and (jdk := _jdk_of(program)):
            return jdk
    return None


@cache
def _jdk_of(program: str) -> Jdk | None:
    found = _from_release_file(program) or _by_asking(program)
    if not found or found.version < OLDEST_VERSION:
        return None
    has_compiler = shutil.which("javac", path=found.home / "bin")
    return Jdk(found.home) if has_compiler else None


def _from_release_file(program: str) -> _Installation | None:
    """Most installations state their version in a file, which saves starting a JVM to ask."""
    home = Path(program).resolve().parent.parent
    try:
        release = (home / "release").read_text(encoding="utf-8", errors="replace")
    except OSError:
        return None
    version = re.search(r'^JAVA_VERSION="(\d+)', release, re.MULTILINE)
    return _Installation(home, int(version[1])) if version else None


def _by_asking(program: str) -> _Installation | None:
    """What is on PATH may be only a stub, as on macOS, so it is asked where it really lives."""
    option = "-XshowSettings:properties"
    if Path(program).stem == "javac":
        option = f"-J{option}"
    try:
        asked = subprocess.run(
            [program, option, "-version"], capture_output=True, timeout=ASKING_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    settings = asked.stderr.decode(errors="replace")
    home = re.search(r"^ +java\.home = (.*?)\r?$", settings, re.MULTILINE)
    version = re.search(r"^ +java\.specification\.version = (\d+)", settings, re.MULTILINE)
    return _Installation(Path(home[1]), int(version[1])) if home and version else None
