"""Writing a file so that it is either whole or not there."""

import contextlib
import io
import os
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

from tournament.support.errors import TournamentError

HELD_SECONDS = 10


class InUse(TournamentError):
    """Windows will not replace a file that another program has open."""


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file to write, which takes the place of `path` only once it is complete."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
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
    """Virus scanners and sync clients hold a new file for a moment."""
    deadline = time.monotonic() + HELD_SECONDS
    while True:
        try:
            return os.replace(partial, path)
        except PermissionError:
            if sys.platform != "win32" or (path.exists() and not os.access(path, os.W_OK)):
                raise
            if time.monotonic() > deadline:
                raise InUse(f"Cannot write {path}: another program has it open.") from None
            time.sleep(0.05)


def write_archive(path: Path, write: Callable[[IO[bytes]], None]) -> None:
    """Build it in memory first: older NumPy prints a traceback if a disk fills in mid-archive."""
    write(archive := io.BytesIO())
    with replacing(path) as file:
        file.write(archive.getbuffer())
