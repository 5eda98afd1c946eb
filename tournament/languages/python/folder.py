"""What an entrant writes in its folder is its own.

It is loaded in place, and stopped just before its first write. It then starts again in a private
copy, which is made of links: only what it changes is really copied.
"""

import builtins
import contextlib
import io
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from itertools import accumulate
from os.path import realpath
from pathlib import Path
from typing import Any, NoReturn
from urllib.parse import unquote

from tournament.processes.activity import FILE_PREFIX
from tournament.submissions.sources import MAX_FILE_BYTES, FileSource, Source

# Audit events that change files, and which of their arguments are the paths that change.
_CHANGES = {
    **dict.fromkeys(["os.mkdir", "os.remove", "os.rmdir", "os.truncate", "shutil.rmtree"], (0,)),
    **dict.fromkeys(["os.chmod", "os.utime"], (0,)),
    **dict.fromkeys(["os.link", "os.symlink"], (1,)),
    "os.rename": (0, 1),
}
_STARTS_A_PROGRAM = {"os.system", "subprocess.Popen", "os.posix_spawn"}
# Where libraries keep files of their own, which matters if the whole home folder has entered.
_LIBRARIES = tuple(os.path.expanduser(f"~{os.sep}.{n}") for n in ("cache", "config", "matplotlib"))


class Folder:
    def __init__(
        self, source: Source, private: str | None, stop: Callable[[], NoReturn] | None
    ) -> None:
        """Without `stop`, the entrant may write in place."""
        self._source, self._private, self._stop = source, private or "", stop
        self._root = source.root if isinstance(source, FileSource) else ""
        self.real = os.path.dirname(source.path) if self._root else ""
        self._drive = os.path.splitdrive(self.real)[0]
        self._read: set[str] = set()
        self._written: set[str] = set()
        self._discarded: set[str] = set()
        self._is_loading = self._is_copying = self.reads_back = self.has_written = False
        self.path = self.in_copy(self.real)
        self._start = self.path or os.getcwd()
        if private:
            os.makedirs(self.path, exist_ok=True)
            for folder in map(str, [self.real, *Path(self.real).parents]):
                _link_contents(folder, self.in_copy(folder))
            self._stay_in_the_copy()
        sys.addaudithook(self._audit)

    @contextlib.contextmanager
    def loading(self) -> Iterator[None]:
        """Writing a cache and reading it back is no memory, if both are part of loading."""
        os.chdir(self._start)
        self._read, self._written, self._is_loading = set(), set(), True
        yield
        self._written, self._is_loading = set(), False

    def holds(self, path: str) -> bool:
        """Whether it is one of the user's files, or would be."""
        path, root = self.as_real(path), os.path.join(self._root, "")
        is_librarys = path.startswith(_LIBRARIES) and not root.startswith(_LIBRARIES)
        inside = bool(self._root) and path.startswith(root) and not is_librarys
        return inside and "site-packages" not in path[len(root) :].split(os.sep)

    def as_real(self, path: str) -> str:
        if self._private and (path + os.sep).startswith(self._private + os.sep):
            return self._drive + (path[len(self._private) :] or os.sep)
        return path

    def helpers(self) -> list[str]:
        own = {self._source.path, *self._discarded}
        beside = (path for path in self._read - own if path.startswith(self.real + os.sep))
        return sorted(path for path in beside if self.holds(path) and os.path.isfile(path))

    def discarded(self) -> list[str]:
        return sorted(Path(os.path.relpath(p, self.real)).as_posix() for p in self._discarded)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not self._is_copying and not isinstance(arguments[0], int):
            path, flags = os.fsdecode(arguments[0]), arguments[2]
            real = self.as_real(os.path.abspath(path))
            if not flags & (os.O_WRONLY | os.O_TRUNC) and os.path.isfile(path):
                self.reads_back |= real in self._written and not self._is_loading
                self._read.add(real)
            if flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT):
                self._before_change(path)
        elif self._is_copying:
            return
        elif event in _CHANGES:
            # Given a folder's descriptor, as by rmtree, a name is not from the working folder.
            is_elsewhere = event in ("os.remove", "os.rmdir") and arguments[1] not in (None, -1)
            for path in () if is_elsewhere else (arguments[n] for n in _CHANGES[event]):
                if not (isinstance(path, int) or (event == "os.mkdir" and os.path.isdir(path))):
                    self._before_change(os.fsdecode(path))
        elif event == "sqlite3.connect":
            file, _, query = os.fsdecode(arguments[0]).removeprefix("file:").partition("?")
            if file not in ("", ":memory:") and "mode=ro" not in query and "=memory" not in query:
                self._before_change(unquote(file))
        elif event in ("os.chdir", "os.scandir") and self._private:
            # Neither `..` nor a walk through the folders works across a link.
            folder = os.curdir if arguments[0] is None else arguments[0]
            if not isinstance(folder, int) and os.path.isdir(folder := os.fsdecode(folder)):
                inside = os.listdir(folder) if event == "os.scandir" else []
                for each in filter(os.path.isdir, (os.path.join(folder, n) for n in ["", *inside])):
                    self._unshare(each)
        elif event in _STARTS_A_PROGRAM and self._root and self._stop and not self._private:
            self._stop()

    def _before_change(self, given: str) -> None:
        path = os.path.abspath(given)
        real = self.as_real(path)
        self.reads_back |= real in self._read and real not in self._written
        self._written.add(real)
        self.has_written = True
        is_nearby = not os.path.isabs(given) or os.pardir in Path(given).parts or real != path
        if not (self._root and self._stop and (is_nearby or self.holds(path))):
            return
        if given == os.devnull:
            return
        if not self._private:
            self._stop()
        if real == path and self.holds(path):
            raise PermissionError(f"an entrant may change only its own copy of {given}")
        if real != path:
            self._unshare(given)
            self._discarded.add(real)

    def _stay_in_the_copy(self) -> None:
        """A path that it has spelt out in full, or resolved, must lead to the copy too."""
        plain = io.open

        def open_in_copy(file: Any, *arguments: Any, **keywords: Any) -> Any:
            is_path = isinstance(file, str | os.PathLike) and not self._is_copying
            if is_path and os.path.isabs(file) and self.holds(path := os.path.abspath(file)):
                file = self.in_copy(path)
            return plain(file, *arguments, **keywords)

        def resolve_in_copy(path: Any, **keywords: Any) -> Any:
            real, given = realpath(path, **keywords), os.path.abspath(path)
            return (
                self.in_copy(real)
                if isinstance(given, str) and self.as_real(given) != given
                else real
            )

        builtins.open = io.open = open_in_copy
        vars(os.path)["realpath"] = resolve_in_copy

    def in_copy(self, path: str) -> str:
        return self._private + os.path.splitdrive(self.as_real(path))[1] if self._private else path

    def _unshare(self, path: str) -> None:
        """Turn each link on the way to `path` into a copy of its own."""
        self._is_copying = True
        try:
            parts = Path(os.getcwd(), path).parts
            for step in accumulate(parts, lambda *pair: os.path.normpath(os.path.join(*pair))):
                if self.as_real(step) == step or not _is_link(step):
                    continue
                if os.path.isfile(step):
                    os.replace(shutil.copyfile(step, f"{step}.copy"), step)
                    continue
                target = realpath(step)
                os.unlink(step)
                if os.path.isdir(target):
                    os.mkdir(step)
                    _link_contents(target, step)
        finally:
            self._is_copying = False


def _link_contents(real: str, folder: str) -> None:
    with contextlib.suppress(OSError):  # Some folders above may only be passed through.
        for name in set(os.listdir(real)) - set(os.listdir(folder)):
            with contextlib.suppress(OSError):
                if not name.startswith(FILE_PREFIX):  # Windows cannot remove a link to one in use.
                    _link(os.path.join(real, name), os.path.join(folder, name))


def _is_link(path: str) -> bool:
    if sys.platform == "win32" and os.path.lexists(path):
        return bool(os.lstat(path).st_reparse_tag or os.lstat(path).st_nlink > 1)
    return os.path.islink(path)


def _link(target: str, link: str) -> None:
    if sys.platform != "win32":
        os.symlink(target, link)
    elif os.path.isdir(target):  # Windows lets few users make symbolic links.
        import _winapi

        _winapi.CreateJunction(target, link)
    else:
        try:
            os.link(target, link)
        except OSError:  # It is on another drive, perhaps beside gigabytes of downloads.
            if os.path.getsize(target) <= MAX_FILE_BYTES:
                shutil.copyfile(target, link)
