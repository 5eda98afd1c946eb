"""Private copies of the user's files, for entrants that might change them.

There is one for each running process. When a process has ended, its copy is mended for the next.
"""

import errno
import os
import shutil
import stat
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tournament.messages.faults import CannotBeCopied, Fault
from tournament.processes.layouts import Kind, Layout
from tournament.submissions.sources import MAX_FILE_BYTES
from tournament.support.errors import TournamentError

Stamp = tuple[int, ...]  # It differs once a file has been written or replaced.
Stamps = dict[str, Stamp]  # By the original's path.


def place_in(top: str, path: str) -> str:
    """Where a path is in the copy at `top`. It lies as deep there as it does on its own disk."""
    return top + os.path.splitdrive(path)[1]


class Copy:
    def __init__(self, top: str) -> None:
        self.top = top
        self.layout: Layout = {}
        self._untouched: Stamps = {}

    def arrange(self, layout: Layout) -> None:
        """Make it an untouched copy with this layout. Whatever is right already is left alone."""
        stamps = self._stamps()
        for path in reversed([*stamps]):  # What is in a folder goes before the folder.
            is_wanted = layout.get(path) is self.layout.get(path)
            if not is_wanted or stamps[path] != self._untouched.get(path):
                _remove(place_in(self.top, path))
                del stamps[path]
        for path, kind in layout.items():
            if path not in stamps:
                place = place_in(self.top, path)
                _make(kind, path, place)
                with suppress(FileNotFoundError):  # Windows cannot link to everything.
                    stamps[path] = _stamp_of(os.lstat(place))
        self.layout = layout
        self._untouched = stamps

    def changes(self) -> list[str]:
        """What has been made, changed or deleted since it was arranged."""
        return sorted({path for path, _ in self._untouched.items() ^ self._stamps().items()})

    def _stamps(self) -> Stamps:
        """Stamp all that is in the copy now. A folder that the entrant made is stamped whole."""
        stamps: Stamps = {}
        for folder, kind in self.layout.items():
            if kind is not Kind.FOLDER:
                continue
            with suppress(OSError):
                if folder == os.path.dirname(folder):  # The top of the disk is in no folder.
                    stamps[folder] = _stamp_of(os.lstat(place_in(self.top, folder)))
                if folder in stamps and stamps[folder] == self._untouched.get(folder):
                    stamps.update(self._stamps_in(folder))
        return stamps

    def _stamps_in(self, folder: str) -> Iterator[tuple[str, Stamp]]:
        place = place_in(self.top, folder)
        device = self._untouched[folder][:1]
        prefix = os.path.join(folder, "")
        for name in os.listdir(place):
            with suppress(FileNotFoundError):
                stamp = _stamp_of(os.lstat(f"{place}{os.sep}{name}"))
                # A confined entrant could swap the folder for a link, to have us list the user's.
                if stamp[:1] == device:
                    yield prefix + name, stamp


class Copies:
    """The copies of one command."""

    def __init__(self, new_folder: Callable[[], Path]) -> None:
        self._new_folder = new_folder
        self._lock = threading.Lock()
        self._spare: list[Copy] = []

    @contextmanager
    def borrowed(self, layout: Layout) -> Iterator[Copy]:
        """An untouched copy. The process that uses it must have ended before the block does."""
        copy = self._mended_spare(layout) or new_copy(str(self._new_folder()), layout)
        try:
            yield copy
        finally:
            with self._lock:
                self._spare.append(copy)

    def _mended_spare(self, layout: Layout) -> Copy | None:
        with self._lock:
            if not self._spare:
                return None
            alike = (spare for spare in self._spare if spare.layout == layout)
            copy = next(alike, self._spare[-1])
            self._spare.remove(copy)
        try:
            copy.arrange(layout)
        except OSError:  # Its last entrant has left something that resists.
            shutil.rmtree(copy.top, ignore_errors=True)
            return None
        return copy


def new_copy(top: str, layout: Layout, *, is_confined: bool = False) -> Copy:
    """A full disk stops the command. Whatever one entrant's files could cause is its Fault."""
    copy = Copy(top)
    try:
        copy.arrange(layout)
    except OSError as error:
        if error.errno == errno.ENOSPC and not is_confined:
            raise TournamentError(
                f"There is no room in {top} to copy an entrant's files."
            ) from None
        raise Fault(CannotBeCopied(str(error.strerror))) from None
    return copy


def _stamp_of(status: os.stat_result) -> Stamp:
    identity = (status.st_dev, status.st_ino, status.st_mode)
    # What is in a folder has stamps of its own, and anyone may change what a hard link leads to.
    if stat.S_ISDIR(status.st_mode) or status.st_nlink > 1:
        return identity
    return (*identity, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def _make(kind: Kind, original: str, place: str) -> None:
    if kind is Kind.FOLDER:
        os.makedirs(place, exist_ok=True)
    elif kind is Kind.FILE:
        try:
            _copy(original, place)
        except (PermissionError, FileNotFoundError):  # It is locked, or has gone.
            _link(original, place)
    else:
        _link(original, place)


def _copy(original: str, place: str) -> None:
    """It keeps the original's date, so that any write shows, however coarse the clock."""
    status = os.stat(original)
    shutil.copyfile(original, place)
    os.chmod(place, status.st_mode & stat.S_IRWXU | stat.S_IRUSR | stat.S_IWUSR)
    os.utime(place, ns=(status.st_atime_ns, status.st_mtime_ns))


def _link(original: str, place: str) -> None:
    if sys.platform != "win32":
        os.symlink(original, place)
        return
    import _winapi

    with suppress(OSError):  # Windows lets few users make symbolic links, or touch its own files.
        if os.path.isdir(original):
            _winapi.CreateJunction(original, place)
        elif os.stat(original).st_dev == os.stat(os.path.dirname(place)).st_dev:
            # A hard link to a file that another program has locked could not be removed again.
            open(original, "rb").close()
            os.link(original, place)
        elif os.path.getsize(original) <= MAX_FILE_BYTES:
            _copy(original, place)


def _remove(place: str) -> None:
    """It follows no link."""
    try:
        os.unlink(place)
    except OSError:  # Systems differ in the error that they give for a folder.
        shutil.rmtree(place)
