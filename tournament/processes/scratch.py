"""One command's temporary folder. It is locked while in use, so a later command can clear it."""

import os
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock

PREFIX = "tournament-scratch-"

_LOCK = "lock"  # The system releases it when its holder ends, however that happens.
_FILES = "files"  # It is made once the lock is held. Until then, a folder is only being set up.


class Scratch:
    def __init__(self) -> None:
        # TemporaryDirectory changes the permissions of what resists, which may be a user's file.
        self._top = Path(tempfile.mkdtemp(prefix=PREFIX)).resolve()
        self._lock = _lock_of(self._top)
        self._lock.acquire()
        self.path = self._top / _FILES
        self.path.mkdir()

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(prefix="", dir=self.path))

    def close(self) -> None:
        _remove(self._top, self._lock)


def is_scratch(path: str) -> bool:
    """Whether it lies in some command's temporary folder."""
    return any(part.startswith(PREFIX) for part in Path(path).parts)


def clear_abandoned() -> None:
    """Remove the folders that this user's killed commands have left."""
    for top in Path(tempfile.gettempdir()).glob(f"{PREFIX}*"):
        with suppress(OSError):  # That includes the Timeout of a lock that is held.
            if _is_ours(top) and (top / _FILES).is_dir():
                lock = _lock_of(top)
                lock.acquire(blocking=False)
                _remove(top, lock)


def _is_ours(top: Path) -> bool:
    if sys.platform == "win32":  # There each user has a temporary folder of their own.
        return True
    return not top.is_symlink() and top.lstat().st_uid == os.getuid()


def _lock_of(top: Path) -> BaseFileLock:
    return FileLock(top / _LOCK, thread_local=False)


def _remove(top: Path, lock: BaseFileLock) -> None:
    shutil.rmtree(top / _FILES, ignore_errors=True)
    lock.release()  # Windows cannot remove a file that is open.
    shutil.rmtree(top, ignore_errors=True)
