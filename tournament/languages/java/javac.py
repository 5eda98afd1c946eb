"""Runs the Java compiler, and reads what it says when it refuses."""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from tournament.languages.java.bytecode.library import JAVA_UTIL
from tournament.languages.java.messages import CompilingTimedOut
from tournament.languages.java.toolchain import Jdk
from tournament.messages.faults import Fault
from tournament.processes.pool import Pool
from tournament.processes.runtime import Mount

MAX_SECONDS = 120

_CLASSES = "classes"  # The folder that javac writes to.
_JVM_OPTIONS = ["-XX:TieredStopAtLevel=1", "-Xmx400m"]  # It ends before optimising would pay.
_OPTIONS = [
    "-g",  # Keep line numbers.
    "-parameters",  # Keep the names of arguments.
    "-proc:none",  # Run no annotation processor, which would be somebody's code.
    "-nowarn",
    *("-Xmaxerrs", "1"),
    *("-encoding", "UTF-8"),
    *("-d", _CLASSES),
    *("-sourcepath", _CLASSES),  # It has no sources, so javac finds none that we did not choose.
]

_ERROR = re.compile(r"^(?P<file>.+\.java):(?P<line>\d+): error: (?P<text>.*?)\r?$", re.MULTILINE)
_SYMBOL = re.compile(r"^ +symbol: +(.*?)\r?$", re.MULTILINE)
_WELL_KNOWN = {
    "java.util": JAVA_UTIL,
    "java.util.concurrent": {"ThreadLocalRandom"},
    "java.io": {"BufferedReader", "File", "FileNotFoundException", "FileReader", "IOException"},
    "java.nio.file": {"Files", "Path", "Paths"},
}


class CompileError(NamedTuple):
    file: str
    line: int
    text: str
    symbol: str  # What it could not find, such as "variable limit", if that is the error.

    @property
    def is_missing_class(self) -> bool:
        lacks_package = re.search("package .* does not exist", self.text)
        return self.symbol.startswith("class") or bool(lacks_package)

    @property
    def import_left_out(self) -> str | None:
        """The full name of what it could not find, if that is one of Java's well-known classes."""
        name = self.symbol.rpartition(" ")[2]
        for package, classes in _WELL_KNOWN.items():
            if name in classes:
                return f"{package}.{name}"
        return None


class Refused(Exception):
    """javac has failed, and this is all that it printed."""

    def __init__(self, output: str) -> None:
        super().__init__(output)
        self.output = output

    def first_error(self) -> CompileError | None:
        error = _ERROR.search(self.output)
        if not error:
            return None
        symbol = _SYMBOL.search(self.output)
        file = error["file"].replace("\\", "/")
        return CompileError(file, int(error["line"]), error["text"], symbol[1] if symbol else "")


def compile_files(
    jdk: Jdk, texts: Mapping[str, str], classpath: Sequence[str], pool: Pool
) -> dict[str, bytes]:
    """Turns source files into class files, both by their relative paths. It may raise Refused."""
    folder = pool.scratch_folder()
    try:
        for name, text in texts.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text.encode(errors="replace"))
        classes = folder / _CLASSES
        classes.mkdir()
        _run_javac(jdk, list(texts), classpath, folder, pool)
        paths = sorted(classes.rglob("*.class"))
        return {path.relative_to(classes).as_posix(): path.read_bytes() for path in paths}
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _run_javac(
    jdk: Jdk, files: list[str], classpath: Sequence[str], folder: Path, pool: Pool
) -> None:
    arguments = [*_OPTIONS, "-cp", os.pathsep.join([_CLASSES, *classpath]), *files]
    mounts = [*map(Mount, classpath), *jdk.mounts(), Mount(str(folder), is_writable=True)]
    with pool.tool(jdk.javac(_JVM_OPTIONS, arguments, str(folder)), mounts) as javac:
        try:
            output, _ = javac.communicate(timeout=MAX_SECONDS)
        except subprocess.TimeoutExpired:
            raise Fault(CompilingTimedOut(MAX_SECONDS)) from None
        finally:
            javac.kill()
    if javac.returncode:
        raise Refused(output.decode(errors="replace"))
