"""Confines a process with bubblewrap, which shows it only the files that are named here."""

import contextlib
import mmap
import os
import shutil
import site
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from glob import glob
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from tournament.processes.commands import PACKAGE, PYTHON, Command
from tournament.support.errors import TournamentError, flag

SCRATCH = "/tmp"
SCRATCH_BYTES = 100 * 2**20
MAX_PROCESSES = 16
MAX_THREADS, MAX_OPEN_FILES = 256, 256

_SYSTEM = [
    *(f"{top}/{name}" for top in ("", "/usr") for name in ("bin", "lib", "lib64", "libexec")),
    *("/usr/share", "/usr/local/lib", "/etc/ld.so.cache", "/etc/alternatives", "/etc/fonts"),
]
_APART = [
    *("--unshare-all", "--unshare-user", "--disable-userns", "--die-with-parent"),
    *("--uid", "65534", "--gid", "65534", "--cap-drop", "ALL", "--hostname", "sandbox"),
    *("--proc", "/proc", "--dev", "/dev", "--size", str(2**23), "--tmpfs", "/dev/shm"),
    *("--size", str(SCRATCH_BYTES), "--tmpfs", SCRATCH),
]
_ENVIRONMENT = {"PATH": "/usr/bin:/bin", "HOME": SCRATCH, "LANG": "C.UTF-8"}


class Mount(NamedTuple):
    real: str
    seen_as: str = ""
    is_writable: bool = False


Confine = Callable[..., "subprocess.Popen[bytes]"]  # As commands.start.


class Sandbox:
    """Refuses to be made where it would not work."""

    def __init__(self) -> None:
        if not psutil.LINUX:
            raise _refusal("it needs Linux. Run the tournament in WSL 2, or in a Linux container.")
        if not (program := shutil.which("bwrap")):
            raise _refusal("it needs bubblewrap. Install it, as with `apt install bubblewrap`.")
        self._program = program
        # A sandbox dies with the thread that started it, so that thread must last.
        self._starter = ThreadPoolExecutor(1)
        self._installed = [Mount(path) for path in _installed()]
        trial = PYTHON._replace(words=[*PYTHON.words[:3], "import pluggy"])
        with self.start([], trial, stderr=subprocess.PIPE) as process:
            said = process.communicate()[1].decode(errors="replace").strip()
        if process.returncode:
            raise _refusal(
                f"bubblewrap fails ({said.splitlines()[-1] if said else process.returncode}). It "
                "must be version 0.8 or later, and be allowed user namespaces: see docs/sandbox.md."
            )

    def close(self) -> None:
        self._starter.shutdown()

    def check_shows(self, folder: str) -> None:
        """That entrants are to be allowed to read."""
        self.check_hides(folder)
        for what, wide in {"home": Path.home().resolve(), "temporary": Path(SCRATCH)}.items():
            if wide.is_relative_to(folder):
                raise _refusal(
                    f"an entrant may read its folder, and {folder} is, or holds, your {what} "
                    "folder. Move the entrants to a folder of their own."
                )

    def check_hides(self, folder: str) -> None:
        for each in self._installed:
            if Path(folder).is_relative_to(os.path.realpath(each.real)):
                raise _refusal(
                    f"every entrant can read {each.real}, which holds {folder}. Move it."
                )

    def start(
        self, mounts: Sequence[Mount], command: Command, **streams: Any
    ) -> "subprocess.Popen[bytes]":
        words = [self._program, *_APART]
        covers = [each for each in mounts if each.seen_as]
        for real, seen_as, is_writable in dict.fromkeys([*covers, *self._installed, *mounts]):
            for cover in covers:  # An environment or a JDK may lie within an entrant's folder.
                if not seen_as and Path(real).is_relative_to(cover.seen_as):
                    place = Path(cover.real, os.path.relpath(real, cover.seen_as))
                    (place if os.path.isdir(real) else place.parent).mkdir(
                        parents=True, exist_ok=True
                    )
                    if not place.exists():
                        place.touch()
            words += ["--bind" if is_writable else "--ro-bind", real, seen_as or real]
        folder = command.folder or SCRATCH
        words += ["--dir", folder, "--chdir", folder, "--remount-ro", "/dev", "--remount-ro", "/"]
        return self._starter.submit(
            lambda: subprocess.Popen(
                [*words, "--", *command.words],
                env=command.variables(_ENVIRONMENT),
                start_new_session=True,
                **streams,
            )
        ).result()


def _refusal(why: str) -> TournamentError:
    return TournamentError(f"{flag('sandbox')} cannot confine entrants here: {why}")


def _installed() -> list[str]:
    """The system, and this Python. A virtual environment may be a project's own folder, so only
    its parts are taken."""
    prefixes = (sys.base_prefix, sys.prefix)
    paths = [f"{prefix}/{part}" for prefix in prefixes for part in ("bin", "lib", "lib64")]
    paths += [*_SYSTEM, f"{sys.prefix}/pyvenv.cfg", *site.getsitepackages(), str(PACKAGE)]
    paths += _links_from(sys.executable)
    kept: list[str] = []
    for path in sorted(filter(os.path.exists, set(paths))):
        kept += [] if any(Path(path).is_relative_to(other) for other in kept) else [path]
    return kept


def _links_from(path: str) -> Iterator[str]:
    yield path
    if os.path.islink(path):
        yield from _links_from(os.path.normpath(os.path.join(path, os.pardir, os.readlink(path))))


def users_libraries() -> list[str]:
    """What `pip install --user` has installed, if this Python uses that."""
    return [each for each in [site.getusersitepackages()] if each in sys.path]


def java_mounts(home: Path) -> list[Mount]:
    """Debian and Fedora keep a JDK's settings in /etc."""
    return [Mount(each) for each in (str(home), *glob("/etc/java*"), *glob("/etc/crypto-policies"))]


def entrant_in(sandbox: "subprocess.Popen[bytes]") -> int:
    """The id of the entrant's process, which is limited further before it loads anything."""
    if sys.platform != "linux":
        raise NotImplementedError
    import resource

    process = psutil.Process(sandbox.pid).children(recursive=True)[-1].pid
    for kind, most in {
        resource.RLIMIT_FSIZE: SCRATCH_BYTES,
        resource.RLIMIT_NPROC: MAX_THREADS,
        resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }.items():
        resource.prlimit(process, kind, (most, most))
    return process


def others_beside(process: int) -> list[int]:
    """The bytes that each process which it has started has in use."""
    # The sandbox's own list of processes, by Linux's link to the files that a process sees.
    # psutil would read every process of the machine, at each poll.
    folder, sizes = Path("/proc", str(process), "root", "proc"), []
    with contextlib.suppress(OSError):
        # The first two are bubblewrap's, and the entrant's own.
        for other in sorted(map(int, filter(str.isdigit, os.listdir(folder))))[2:]:
            with contextlib.suppress(OSError, IndexError), open(f"{folder}/{other}/statm") as file:
                sizes.append(int(file.read().split()[1]) * mmap.PAGESIZE)
    return sizes
