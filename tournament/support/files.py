"""Writing a file so that it is either whole or not there."""

import contextlib
import io
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

from tournament.support.errors import TournamentError

HELD_SECONDS = 10  # How long to wait for another program to let go of a file.
RETRY_SECONDS = 0.05


class InUse(TournamentError):
    """Windows will not replace a file that another program has open."""


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Yield a file to write, which takes the place of `path` only once it is complete."""
    # No two threads on a machine have the same id, so each writer has a file of its own.
    partial = path.with_name(f".{path.name}.{threading.get_native_id()}.part")
    try:
        if path.exists() and not path.is_file():  # Never replace a device, such as /dev/stdout.
            with path.open("wb") as file:
                yield file
            return
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        _replace(partial, path)
    except OSError as error:
        raise TournamentError(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()


def _replace(partial: Path, path: Path) -> None:
    """Rename the file, waiting if a virus scanner or a sync client holds it, as on Windows."""
    deadline = time.monotonic() + HELD_SECONDS
    while True:
        try:
            return os.replace(partial, path)
        except PermissionError:
            is_read_only = path.exists() and not os.access(path, os.W_OK)
            if sys.platform != "win32" or is_read_only:
                raise
            if time.monotonic() > deadline:
                raise InUse(f"Cannot write {path}: another program has it open.") from None
            time.sleep(RETRY_SECONDS)


def write_archive(path: Path, write: Callable[[IO[bytes]], None]) -> None:
    """Replace `path` with the archive that `write` makes."""
    # It is built in memory first: older NumPy prints a traceback if a disk fills in mid-archive.
    archive = io.BytesIO()
    write(archive)
    with replacing(path) as file:
        file.write(archive.getbuffer())
