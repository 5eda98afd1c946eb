"""An entrant's folder, from inside its process: what it reads there, and what it writes.

One that might change files is started in a private copy (see processes/copies.py). This keeps it
from writing past that copy, by a full path or through one of the copy's links.
"""

import builtins
import contextlib
import io
import os
import sys
from collections.abc import Iterator
from os.path import realpath  # The real one, whatever is put in its place later.
from typing import Any
from urllib.parse import unquote

from tournament.languages.looked_at import UNWATCHED, LookedAt
from tournament.submissions.sources import FileSource, Source

# Audit events that change a name in a folder, and which of their arguments are those names.
_CHANGES_A_NAME = {
    **dict.fromkeys(["os.mkdir", "os.remove", "os.rmdir", "shutil.rmtree"], (0,)),
    **dict.fromkeys(["os.link", "os.symlink"], (1,)),
    "os.rename": (0, 1),
}
_CHANGES_A_FILE = {"os.chmod", "os.truncate", "os.utime"}  # These follow a link.
# Where libraries keep files of their own, which matters if the whole home folder has entered.
_LIBRARIES = tuple(os.path.expanduser(f"~{os.sep}.{n}") for n in ("cache", "config", "matplotlib"))
_PACKAGE = os.path.dirname(str(sys.modules["tournament"].__file__))
_MAX_LISTED = 1_000
_INSTALLED = (os.path.dirname(os.__file__) + os.sep, _PACKAGE + os.sep, *_LIBRARIES)


class Folder:
    def __init__(self, source: Source, private: str | None, *, is_in_place: bool) -> None:
        """`private` is the top of its copy. One that `is_in_place` may change the user's files."""
        self._source = source
        self._private = private or ""
        self._root = source.root if isinstance(source, FileSource) else ""
        self._is_guarded = bool(self._root) and not is_in_place
        self.real = os.path.dirname(source.path) if self._root else ""
        self._drive = os.path.splitdrive(self.real)[0]
        self.path = self.in_copy(self.real)
        self._start = self.path or os.getcwd()

        self._read: set[str] = set()  # Since the latest load began.
        self._written: set[str] = set()  # Since the latest load began, or else since it ended.
        self._ever_written: set[str] = set()
        self._ever_tried: set[str] = set()  # To read.
        self._is_loading = False
        self.reads_back = False
        self.has_written = False
        if private:
            self._open_full_paths_in_the_copy()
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

    def in_copy(self, path: str) -> str:
        return self._private + os.path.splitdrive(self.as_real(path))[1] if self._private else path

    def helpers(self) -> list[str]:
        read = self._read - self._ever_written - {self._source.path}
        beside = (path for path in read if path.startswith(self.real + os.sep))
        return sorted(path for path in beside if self.holds(path) and os.path.isfile(path))

    def looked_at(self) -> LookedAt:
        """The files that it has tried to read.

        They are UNWATCHED if they are too many, or if it reads what it writes outside its copy.
        """
        tried = {path for path in self._ever_tried if self.holds(path) or not _is_installed(path)}
        if len(tried) > _MAX_LISTED or not all(map(self.holds, tried & self._ever_written)):
            return UNWATCHED
        return sorted(set(map(_source_of, tried)) - {self._source.path})

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            self._before_opening(os.fsdecode(arguments[0]), flags=arguments[2])
        elif event in _CHANGES_A_FILE and not isinstance(arguments[0], int):
            self._before_change(os.fsdecode(arguments[0]))
        elif event in _CHANGES_A_NAME:
            # Given a folder's descriptor, as by rmtree, a name is not from the working folder.
            if event in ("os.remove", "os.rmdir") and arguments[1] not in (None, -1):
                return
            for path in (os.fsdecode(arguments[number]) for number in _CHANGES_A_NAME[event]):
                if not (event == "os.mkdir" and os.path.isdir(path)):
                    self._before_change(path, follows_link=False)
        elif event == "sqlite3.connect":
            self._before_connecting(os.fsdecode(arguments[0]))

    def _before_opening(self, path: str, flags: int) -> None:
        if not flags & (os.O_WRONLY | os.O_TRUNC):
            real = self.as_real(os.path.abspath(path))
            self._ever_tried.add(real)
            if os.path.isfile(path):
                self.reads_back |= real in self._written and not self._is_loading
                self._read.add(real)
        if flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT):
            self._before_change(path)

    def _before_connecting(self, database: str) -> None:
        """SQLite goes on to read and write unseen. Comparing the copy will show what it did."""
        file, _, query = database.removeprefix("file:").partition("?")
        self._ever_tried.add(self.as_real(os.path.abspath(unquote(file))))
        if file not in ("", ":memory:") and "mode=ro" not in query and "=memory" not in query:
            self.has_written = True
            self._refuse_if_past_the_copy(unquote(file), follows_link=True)

    def _before_change(self, given: str, *, follows_link: bool = True) -> None:
        real = self.as_real(os.path.abspath(given))
        self.reads_back |= real in self._read and real not in self._written
        self._written.add(real)
        self._ever_written.add(real)
        self.has_written = True
        self._refuse_if_past_the_copy(given, follows_link=follows_link)

    def _refuse_if_past_the_copy(self, given: str, *, follows_link: bool) -> None:
        """A full path to somewhere else, such as the temporary folder, is its own affair."""
        if not self._is_guarded or given == os.devnull:
            return
        folder, name = os.path.split(given)
        target = realpath(given) if follows_link else os.path.join(realpath(folder), name)
        # On Windows, the copy's links to files are hard links.
        is_hard_link = follows_link and os.path.isfile(target) and os.stat(target).st_nlink > 1
        if self._is_in_copy(target) and not is_hard_link:
            return
        if self._is_in_copy(os.path.abspath(given)):
            raise PermissionError(f"{given} is too large or too far away to be in its own copy")
        if self.holds(target):
            raise PermissionError(f"an entrant may change only its own copy of {given}")

    def _is_in_copy(self, path: str) -> bool:
        return self.as_real(path) != path

    def _open_full_paths_in_the_copy(self) -> None:
        """A student may well spell out the whole path of a file in their own folder."""
        plain = io.open

        def open_in_copy(file: Any, *arguments: Any, **keywords: Any) -> Any:
            is_full_path = isinstance(file, str | os.PathLike) and os.path.isabs(file)
            if is_full_path and self.holds(path := os.path.abspath(file)):
                file = self.in_copy(path)
            return plain(file, *arguments, **keywords)

        builtins.open = io.open = open_in_copy


def _is_installed(path: str) -> bool:
    return path.startswith(_INSTALLED) or "site-packages" in path.split(os.sep)


def _source_of(path: str) -> str:
    """Python opens a module's cached bytecode in place of its file."""
    folder, name = os.path.split(path)
    if os.path.basename(folder) != "__pycache__":
        return path
    return os.path.join(os.path.dirname(folder), name.partition(".")[0] + ".py")
