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
from pathlib import Path
from typing import Any, NoReturn

from tournament.plugins.sources import FileSource, Source

# Audit events that change files, and which of their arguments are the paths that change.
_CHANGES = {
    **dict.fromkeys(["os.mkdir", "os.remove", "os.rmdir", "os.truncate", "shutil.rmtree"], (0,)),
    **dict.fromkeys(["os.chmod", "os.utime", "sqlite3.connect"], (0,)),
    **dict.fromkeys(["os.link", "os.symlink"], (1,)),
    "os.rename": (0, 1),
}
_STARTS_A_PROGRAM = {"os.system", "subprocess.Popen", "os.posix_spawn"}
_NOT_THE_USERS = {"site-packages", "__pycache__", ".cache", ".config", ".matplotlib"}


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
        self.path = self._in_copy(self.real) if private else self.real
        self._start = self.path or os.getcwd()
        if private:
            self._link_contents(self.as_real(private), private)
            self._unshare(self.path)
            self._redirect_open()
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
        inside = bool(self._root) and path.startswith(root)
        return inside and _NOT_THE_USERS.isdisjoint(path[len(root) :].split(os.sep))

    def as_real(self, path: str) -> str:
        if self._private and (path + os.sep).startswith(self._private + os.sep):
            return self._drive + (path[len(self._private) :] or os.sep)
        return path

    def made_own(self, path: str) -> str:
        """A file of code is no link in the copy, since it may resolve `__file__`."""
        if not self._private:
            return path
        self._unshare(path := self._in_copy(path))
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
        elif event in _CHANGES and not self._is_copying:
            for path in (arguments[n] for n in _CHANGES[event]):
                is_there = event == "os.mkdir" and os.path.isdir(path)
                if not (isinstance(path, int) or is_there or path == ":memory:"):
                    self._before_change(os.fsdecode(path))
        elif event == "os.chdir" and self._private and not isinstance(arguments[0], int):
            self._unshare(os.fsdecode(arguments[0]))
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

    def _redirect_open(self) -> None:
        """A path that it has spelt out in full must lead to the copy too."""
        plain = io.open

        def open_in_copy(file: Any, *arguments: Any, **keywords: Any) -> Any:
            is_path = isinstance(file, str | os.PathLike) and not self._is_copying
            if is_path and os.path.isabs(file) and self.holds(path := os.path.abspath(file)):
                file = self._in_copy(path)
            return plain(file, *arguments, **keywords)

        builtins.open = io.open = open_in_copy

    def _in_copy(self, path: str) -> str:
        return self._private + os.path.splitdrive(self.as_real(path))[1]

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
                target = os.path.realpath(step)
                os.unlink(step)
                if os.path.isdir(target):
                    os.mkdir(step)
                    self._link_contents(target, step)
        finally:
            self._is_copying = False

    def _link_contents(self, real: str, folder: str) -> None:
        names = {self.real[len(real) :].strip(os.sep).partition(os.sep)[0]}
        with contextlib.suppress(OSError):  # Some folders above may only be passed through.
            names = set(os.listdir(real))
        for name in names:
            with contextlib.suppress(OSError):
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
        except OSError:
            shutil.copyfile(target, link)
