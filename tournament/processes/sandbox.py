"""Confines a process with bubblewrap, which shows it only the files that are named here."""

import contextlib
import mmap
import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import psutil

from tournament.processes.commands import PACKAGE, Command
from tournament.processes.runtime import Mount
from tournament.support.errors import TournamentError, flag

SCRATCH = "/tmp"  # The one folder in which an entrant can write. It is in memory, and its own.
SCRATCH_BYTES = 100 * 2**20
SHARED_MEMORY_BYTES = 8 * 2**20
MAX_PROCESSES = 16
MAX_THREADS = 256
MAX_OPEN_FILES = 256
# The kernel counts memory that is only set aside too, such as threads' stacks. So its cap is well
# above the watchdog's, and is there for what grows faster than the watchdog can look.
MEMORY_CAP_TIMES = 2
MEMORY_CAP_EXTRA = 512  # Megabytes.

_SYSTEM = [
    *("/bin", "/lib", "/lib64", "/libexec"),
    *("/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share", "/usr/local/lib"),
    *("/etc/ld.so.cache", "/etc/alternatives", "/etc/fonts"),
]
_ISOLATION = [
    *("--unshare-all", "--unshare-user", "--disable-userns", "--die-with-parent"),
    *("--uid", "65534", "--gid", "65534", "--cap-drop", "ALL", "--hostname", "sandbox"),
    *("--proc", "/proc", "--dev", "/dev"),
    *("--size", str(SHARED_MEMORY_BYTES), "--tmpfs", "/dev/shm"),
    *("--size", str(SCRATCH_BYTES), "--tmpfs", SCRATCH),
]
_USER = "nobody"  # There is no /etc/passwd in which to look up its name.
_ENVIRONMENT = {
    "PATH": "/usr/bin:/bin",
    "HOME": SCRATCH,
    "LANG": "C.UTF-8",
    "USER": _USER,
    "LOGNAME": _USER,
}


class Sandbox:
    """Making one raises TournamentError on a machine where it would not work."""

    def __init__(self) -> None:
        if not psutil.LINUX:
            raise _refusal("it needs Linux. Run the tournament in WSL 2, or in a Linux container.")
        program = shutil.which("bwrap")
        if not program:
            raise _refusal("it needs bubblewrap. Install it, as with `apt install bubblewrap`.")
        self._program = program
        self._installed = [Mount(path) for path in _installed()]
        # A sandbox dies with the thread that started it, so that thread must last.
        self._lasting_thread = ThreadPoolExecutor(1)
        self._try_out()

    def _try_out(self) -> None:
        trial = Command([sys.executable, "-P", "-c", "import pluggy"], {})
        with self.start([], trial, stderr=subprocess.PIPE) as process:
            _, errors = process.communicate()
        if process.returncode:
            lines = errors.decode(errors="replace").strip().splitlines()
            cause = lines[-1] if lines else process.returncode
            raise _refusal(
                f"bubblewrap fails ({cause}). It must be version 0.8 or later, and be allowed "
                "user namespaces: see docs/reference/sandbox.md."
            )

    def close(self) -> None:
        self._lasting_thread.shutdown()

    def check_hides(self, folder: str) -> None:
        """Refuse a folder that lies within what every entrant can read."""
        for mount in self._installed:
            if Path(folder).is_relative_to(os.path.realpath(mount.real)):
                raise _refusal(
                    f"every entrant can read {mount.real}, which holds {folder}. Move it."
                )

    def check_can_show(self, folder: str) -> None:
        """Refuse an entrant's folder that is too wide to be shown to it."""
        self.check_hides(folder)
        for name, wide_folder in (("home", Path.home().resolve()), ("temporary", Path(SCRATCH))):
            if wide_folder.is_relative_to(folder):
                raise _refusal(
                    f"an entrant may read its folder, and {folder} is, or holds, your {name} "
                    "folder. Move the entrants to a folder of their own."
                )

    def start(
        self, mounts: Sequence[Mount], command: Command, **streams: Any
    ) -> "subprocess.Popen[bytes]":
        folder = command.folder or SCRATCH
        words = [
            self._program,
            *_ISOLATION,
            *self._bindings(mounts),
            *("--dir", folder, "--chdir", folder),
            *("--remount-ro", "/dev", "--remount-ro", "/"),
            *("--", *command.words),
        ]
        variables = command.variables(_ENVIRONMENT)
        starting = self._lasting_thread.submit(
            lambda: subprocess.Popen(words, env=variables, start_new_session=True, **streams)
        )
        return starting.result()

    def _bindings(self, mounts: Sequence[Mount]) -> Iterator[str]:
        """Stand-ins come first, since an environment or a JDK may lie in an entrant's folder."""
        stand_ins = [mount for mount in mounts if mount.seen_as]
        others = [mount for mount in (*self._installed, *mounts) if not mount.seen_as]
        for stand_in in stand_ins:
            for other in others:
                _make_room(other.real, stand_in)
        for mount in dict.fromkeys([*stand_ins, *others]):
            yield "--bind" if mount.is_writable else "--ro-bind"
            yield mount.real
            yield mount.seen_as or mount.real


def _make_room(path: str, stand_in: Mount) -> None:
    """Bubblewrap can mount `path` within a read-only folder only on something that is there."""
    if not Path(path).is_relative_to(stand_in.seen_as):
        return
    place = Path(stand_in.real, os.path.relpath(path, stand_in.seen_as))
    if os.path.isdir(path):
        place.mkdir(parents=True, exist_ok=True)
    elif not place.exists():
        place.parent.mkdir(parents=True, exist_ok=True)
        place.touch()


def _refusal(why: str) -> TournamentError:
    return TournamentError(f"{flag('sandbox')} cannot confine entrants here: {why}")


def _installed() -> list[str]:
    """The files of the system and of this Python, which every entrant can read."""
    paths = {*_SYSTEM, *site.getsitepackages(), *_chain_of_links(sys.executable), str(PACKAGE)}
    # A virtual environment may be a project's own folder, so only its parts are taken.
    for prefix in (sys.base_prefix, sys.prefix):
        paths.update(f"{prefix}/{part}" for part in ("bin", "lib", "lib64"))
    paths.add(f"{sys.prefix}/pyvenv.cfg")

    outermost: list[str] = []
    for path in sorted(filter(os.path.exists, paths)):
        if not any(Path(path).is_relative_to(other) for other in outermost):
            outermost.append(path)
    return outermost


def _chain_of_links(path: str) -> Iterator[str]:
    yield path
    if os.path.islink(path):
        target = os.path.join(os.path.dirname(path), os.readlink(path))
        yield from _chain_of_links(os.path.normpath(target))


def entrant_in(sandbox_pid: int) -> int:
    """The id of the innermost process of a sandbox that has only just started."""
    return psutil.Process(sandbox_pid).children(recursive=True)[-1].pid


def from_outside(pid: int, path: str) -> str:
    """How we reach what a confined process knows by this path."""
    return f"/proc/{pid}/root{path}"


def limit_further(pid: int, megabytes: int) -> None:
    """Set the limits that bubblewrap has no option for, on a process and any that it starts."""
    if sys.platform != "linux":
        raise NotImplementedError
    import resource

    # RLIMIT_AS would count the gigabytes of addresses that a virtual machine only reserves.
    cap = (MEMORY_CAP_TIMES * megabytes + MEMORY_CAP_EXTRA) * 2**20
    _, already = resource.prlimit(pid, resource.RLIMIT_DATA)
    if already == resource.RLIM_INFINITY or cap < already:
        resource.prlimit(pid, resource.RLIMIT_DATA, (cap, cap))
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (SCRATCH_BYTES, SCRATCH_BYTES))
    resource.prlimit(pid, resource.RLIMIT_NPROC, (MAX_THREADS, MAX_THREADS))
    resource.prlimit(pid, resource.RLIMIT_NOFILE, (MAX_OPEN_FILES, MAX_OPEN_FILES))
    resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))


def memory_of_others(pid: int) -> list[int]:
    """The bytes in use by each process that a confined entrant has started."""
    # This is the sandbox's own list of processes. psutil would read the whole machine's.
    listing = Path(from_outside(pid, "/proc"))
    try:
        pids = sorted(int(name) for name in os.listdir(listing) if name.isdigit())
    except OSError:
        return []
    sizes = []
    for other in pids[2:]:  # The first two are bubblewrap's, and the entrant's own.
        with contextlib.suppress(OSError, IndexError):
            resident_pages = (listing / str(other) / "statm").read_bytes().split()[1]
            sizes.append(int(resident_pages) * mmap.PAGESIZE)
    return sizes
