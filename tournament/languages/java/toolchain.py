"""The JDK: finding it, and running its two programs."""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from functools import cache
from glob import glob
from pathlib import Path
from typing import NamedTuple

from tournament.messages.faults import Fault
from tournament.messages.message import Worded
from tournament.processes.commands import Command
from tournament.processes.pool import Pool
from tournament.processes.sandbox import Mount

OLDEST = 17
INSTALL = (
    f"Java needs a JDK, version {OLDEST} or later. Install one, such as Temurin or the package "
    "default-jdk, and put it on PATH or in JAVA_HOME."
)
COMPILING_SECONDS = 120

_QUIET = ["-Xlog:disable", "-XX:+DisplayVMOutputToStderr", "-XX:-UsePerfData", "-XX:+UseSerialGC"]
_ALIKE_EVERYWHERE = ["-Duser.language=en", "-Duser.country=US", "-Dfile.encoding=UTF-8"]
_OUTSIDE_OPTIONS = ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "JDK_JAVAC_OPTIONS", "_JAVA_OPTIONS"]


class Jdk(NamedTuple):
    home: Path

    def host(self, classes: Path, memory: int, folder: str) -> Command:
        """The heap runs out a little before the process would be ended, which gives a line."""
        options = [f"-Xmx{max(32, memory * 9 // 10 - 90)}m", "-Xms16m", "-Xss8m"]
        options += ["-XX:-OmitStackTraceInFastThrow", "-XX:-CreateCoredumpOnCrash"]
        options += ["-XX:+SuppressFatalErrorMessage", "-Djava.awt.headless=true"]
        words = [*_QUIET, *_ALIKE_EVERYWHERE, *options, "-cp", str(classes), "pigtournament.Host"]
        return self._command("java", words, folder)

    def compile(
        self, files: Mapping[str, str], jars: Sequence[str], folder: Path, pool: Pool
    ) -> dict[str, bytes] | str:
        """The classes by name, or else what javac says. `folder` is empty, and is for its use."""
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text.encode(errors="replace"))
        options = [*_QUIET, *_ALIKE_EVERYWHERE, "-XX:TieredStopAtLevel=1", "-Xmx400m"]
        words = [*(f"-J{each}" for each in options), "-g", "-parameters", "-proc:none", "-nowarn"]
        words += ["-encoding", "UTF-8", "-d", "classes", "-sourcepath", "classes", "-Xmaxerrs", "1"]
        words += ["-cp", os.pathsep.join(["classes", *jars]), *files]
        (classes := folder / "classes").mkdir()
        mounts = [*map(Mount, jars), *self.mounts(), Mount(str(folder), is_writable=True)]
        with pool.tool(self._command("javac", words, str(folder)), mounts) as javac:
            try:
                said = javac.communicate(timeout=COMPILING_SECONDS)[0]
            except subprocess.TimeoutExpired:
                raise Fault(
                    Worded(f"it took more than {COMPILING_SECONDS} s to compile.")
                ) from None
            finally:
                javac.kill()
        if javac.returncode:
            return said.decode(errors="replace")
        paths = sorted(classes.rglob("*.class"))
        return {path.relative_to(classes).as_posix(): path.read_bytes() for path in paths}

    def mounts(self) -> list[Mount]:
        """What the sandbox must show. Debian and Fedora keep a JDK's settings in /etc."""
        paths = [str(self.home), *glob("/etc/java*"), *glob("/etc/crypto-policies")]
        return [Mount(path) for path in paths]

    def _command(self, program: str, words: list[str], folder: str) -> Command:
        path = shutil.which(program, path=self.home / "bin") or program
        return Command([path, *words], dict.fromkeys(_OUTSIDE_OPTIONS, ""), folder)


def find_jdk() -> Jdk | None:
    return _first_jdk(os.environ.get("JAVA_HOME", ""), shutil.which("java"), shutil.which("javac"))


@cache
def _first_jdk(java_home: str, *programs: str | None) -> Jdk | None:
    """What is on PATH may be only a stub, as on macOS, so it is asked where it really lives."""
    for java in filter(
        None, [java_home and shutil.which("java", path=f"{java_home}/bin"), *programs]
    ):
        prefix = "-J" if Path(java).stem == "javac" else ""
        try:
            asking = [java, f"{prefix}-XshowSettings:properties", "-version"]
            said = subprocess.run(asking, capture_output=True, timeout=60).stderr
        except (OSError, subprocess.TimeoutExpired):
            continue
        known = dict(
            re.findall(r"(?m)^ +java\.([\w.]+) = (.*?)\r?$", said.decode(errors="replace"))
        )
        home, version = Path(known.get("home", "")), known.get("specification.version", "")
        if (
            version.isdigit()
            and int(version) >= OLDEST
            and shutil.which("javac", path=home / "bin")
        ):
            return Jdk(home)
    return None
