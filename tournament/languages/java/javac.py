"""Runs the Java compiler, in a process that serves one entrant after another.

Starting javac takes thirty times as long as compiling a small file, so host/Javac.java keeps it
started. It runs none of an entrant's code. Each entrant gets a new javac within that process, and
a folder that holds only its own files.
"""

import os
import shutil
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tournament.languages.java.compiled_host import host_folder
from tournament.languages.java.messages.compiling import CompilingTimedOut
from tournament.languages.java.refusals import Refused
from tournament.languages.java.toolchain import BRIEF_JVM_OPTIONS, Jdk
from tournament.messages.faults import Fault
from tournament.processes.pool import Kept, Pool
from tournament.processes.runtime import Mount

MAX_SECONDS = 120
PATIENCE_SECONDS = 10  # How long to wait for a process that is busy, before starting another.

_COMPILED, _HAS_ERRORS = 0, 1  # Any other status means that javac itself has gone wrong.
_CLASSES = "classes"  # The folder that javac writes to.
_OUTPUT = "output.txt"  # The file that it prints to.
# How much stack javac needs depends on what it has compiled before, so it gets plenty.
_JVM_OPTIONS = [*BRIEF_JVM_OPTIONS, "-Xss16m"]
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


class Javac:
    """Any number of threads may use it. They take turns, unless one entrant is very slow."""

    def __init__(self, classpath: Sequence[str], pool: Pool) -> None:
        self._classpath = classpath
        self._pool = pool
        self._turn = threading.Lock()

    def compile(self, jdk: Jdk, texts: Mapping[str, str]) -> list[bytes]:
        """Turns source files, by their relative paths, into class files. It may raise Refused."""
        with ExitStack() as afterwards:
            if self._turn.acquire(timeout=PATIENCE_SECONDS):
                afterwards.callback(self._turn.release)
            kept = self._idle_process() or self._start(jdk)
            process: _JavacProcess = kept.value
            try:
                return process.compile(texts)
            finally:
                if process.is_as_new:
                    self._pool.keep(kept)
                else:
                    kept.resources.close()

    def _idle_process(self) -> Kept | None:
        kept = self._pool.take(self)
        if kept and kept.value.has_ended():  # That is no fault of the next entrant's.
            kept.resources.close()
            return None
        return kept

    def _start(self, jdk: Jdk) -> Kept:
        process = _JavacProcess(jdk, self._classpath, self._pool)
        resources = ExitStack()
        resources.callback(process.close)
        return Kept(self, process, resources)


class _JavacProcess:
    def __init__(self, jdk: Jdk, classpath: Sequence[str], pool: Pool) -> None:
        self.is_as_new = True  # Nothing is left of any entrant, so it can serve the next.
        self._folder = pool.scratch_folder()
        host = str(host_folder(jdk, pool))
        options = [*_OPTIONS, "-cp", os.pathsep.join([_CLASSES, *classpath])]
        arguments = ["-cp", host, "pigtournament.Javac", *options]
        command = jdk.java(_JVM_OPTIONS, arguments, str(self._folder))
        mounts = [*map(Mount, [*classpath, host]), *jdk.mounts()]
        self._process = pool.tool(command, [*mounts, Mount(str(self._folder), is_writable=True)])

    def compile(self, texts: Mapping[str, str]) -> list[bytes]:
        self.is_as_new = False
        for name, text in texts.items():
            (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self._folder / name).write_bytes(text.encode(errors="replace"))
        (self._folder / _CLASSES).mkdir(exist_ok=True)
        with self._time_limit():
            status = self._status(list(texts))
        output = (self._folder / _OUTPUT).read_bytes()
        classes = [path.read_bytes() for path in sorted((self._folder / _CLASSES).rglob("*.class"))]
        self.is_as_new = status in (_COMPILED, _HAS_ERRORS) and _empty(self._folder)
        if status != _COMPILED:
            raise Refused(output.decode(errors="replace"))
        return classes

    def _status(self, files: list[str]) -> int:
        """Returns javac's exit status. If the process ends instead, Refused has its last words."""
        assert self._process.stdin
        assert self._process.stdout
        with suppress(OSError):  # It may have ended already.
            self._process.stdin.write(f"{' '.join(files)}\n".encode())
            self._process.stdin.flush()
        last_words = b""
        for line in self._process.stdout:
            if line.strip().isdigit():
                return int(line)
            last_words += line
        raise Refused(last_words.decode(errors="replace"))

    @contextmanager
    def _time_limit(self) -> Iterator[None]:
        """Ends the process if the block takes too long, and raises Fault in place of Refused."""
        is_late = threading.Event()

        def give_up() -> None:
            is_late.set()
            self._process.kill()

        timer = threading.Timer(MAX_SECONDS, give_up)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()
            if is_late.is_set():
                raise Fault(CompilingTimedOut(MAX_SECONDS)) from None

    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def close(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()


def _empty(folder: Path) -> bool:
    """Returns whether it could. On Windows, a virus scanner may be holding a file."""
    try:
        for path in folder.iterdir():
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
    except OSError:
        return False
    return True
