"""Compiles the programs in host/, and keeps them in the user's cache folder.

A confined entrant cannot see that folder. Any other could as well change this package itself.
"""

import io
import zipfile
from functools import partial
from pathlib import Path

from tournament.languages.java.toolchain import BRIEF_JVM_OPTIONS, Jdk
from tournament.processes.pool import Pool
from tournament.processes.runtime import Mount
from tournament.support.errors import TournamentError
from tournament.support.user_cache import CachedFile

_SOURCES = Path(__file__).parent / "host"
_OPTIONS = [
    "-proc:none",
    *("-encoding", "UTF-8"),
    *("-cp", "."),
    *("-d", "."),
    "-XDstringConcat=inline",  # The usual way to join strings is slow the first time.
]


class BrokenJdk(TournamentError):
    """It cannot compile even our own code."""

    def __init__(self, jdk: Jdk, output: str) -> None:
        super().__init__(f"The JDK in {jdk.home} does not work: {output}")
        self.output = output


def host_folder(jdk: Jdk, pool: Pool) -> Path:
    """Returns a folder of their class files, which lasts until the pool closes."""
    return pool.once(jdk, partial(_new_host_folder, jdk, pool))


def _new_host_folder(jdk: Jdk, pool: Pool) -> Path:
    paths = sorted(_SOURCES.glob("*.java"))
    texts = {path.name: path.read_text(encoding="utf-8") for path in paths}
    cached = CachedFile("java-host", [texts, _OPTIONS, jdk.identity()])
    archive = cached.read()
    if not archive:
        archive = _compiled(texts, jdk, pool)
        cached.write(archive)
    folder = pool.scratch_folder()
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
    return folder


def _compiled(texts: dict[str, str], jdk: Jdk, pool: Pool) -> bytes:
    """Returns a zip of their class files."""
    folder = pool.scratch_folder()
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    command = jdk.javac(BRIEF_JVM_OPTIONS, [*_OPTIONS, *texts], str(folder))
    with pool.tool(command, [*jdk.mounts(), Mount(str(folder), is_writable=True)]) as javac:
        output, _ = javac.communicate()
    if javac.returncode:
        raise BrokenJdk(jdk, " ".join(output.decode(errors="replace").split()))
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for path in sorted(folder.rglob("*.class")):
            zipped.writestr(path.relative_to(folder).as_posix(), path.read_bytes())
    return archive.getvalue()
