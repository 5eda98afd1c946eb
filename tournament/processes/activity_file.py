"""Makes the file that holds a process's activity and, after that, its crash log."""

import contextlib
import os
import sys
import tempfile
from pathlib import Path

from tournament.processes.activity import ACTIVITY_BYTES, attach

FILE_PREFIX = "tournament-activity-"
MAX_LOG_BYTES = 2**16

# Linux's own numbers. Some builds of Python, such as conda's, lack these and os.memfd_create.
_CLOSE_ON_EXEC_AND_ALLOW_SEALS = 3
_ADD_SEALS = 1033
_NO_SHRINKING_OR_MORE_SEALS = 3


class ActivityFile:
    def __init__(self, folder: Path, *, is_sealed: bool) -> None:
        """A sealed file cannot be shortened, which would crash us when we next read it."""
        self._is_on_disk = not is_sealed
        if is_sealed:
            self.descriptor = _sealed_file()
            self.path = f"/proc/self/fd/{self.descriptor}"
        else:
            self.descriptor, self.path = tempfile.mkstemp(prefix=FILE_PREFIX, dir=folder)
        self._file = os.fdopen(self.descriptor, "r+b", buffering=0)
        self._file.write(bytes(ACTIVITY_BYTES))
        self.activity = attach(self._file)

    def crash_log(self) -> str:
        self._file.seek(ACTIVITY_BYTES)
        written = self._file.read(MAX_LOG_BYTES) or b""
        return written.decode(errors="replace")

    def unlink(self) -> None:
        """Take its name off the disk. Whoever has it open can go on using it."""
        if self._is_on_disk:
            self._is_on_disk = False
            with contextlib.suppress(OSError):  # The process may have done so itself.
                os.unlink(self.path)

    def close(self) -> None:
        self.activity = list(self.activity)  # Dropping the view unmaps the file.
        self._file.close()
        self.unlink()


def _sealed_file() -> int:
    if sys.platform != "linux":
        raise NotImplementedError
    import ctypes
    import fcntl

    libc = ctypes.CDLL(None, use_errno=True)
    descriptor: int = libc.memfd_create(FILE_PREFIX.encode(), _CLOSE_ON_EXEC_AND_ALLOW_SEALS)
    if descriptor < 0:
        raise OSError(os.strerror(ctypes.get_errno()))
    fcntl.fcntl(descriptor, _ADD_SEALS, _NO_SHRINKING_OR_MORE_SEALS)
    return descriptor
