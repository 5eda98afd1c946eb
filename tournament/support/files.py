"""Writing a file so that it is either whole or not there."""

import contextlib
import io
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

from tournament.support.errors import TournamentError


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
        partial.replace(path)
    except OSError as error:
        raise TournamentError(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()


def write_archive(path: Path, write: Callable[[IO[bytes]], None]) -> None:
    """Build it in memory first: older NumPy prints a traceback if a disk fills in mid-archive."""
    write(archive := io.BytesIO())
    with replacing(path) as file:
        file.write(archive.getbuffer())
