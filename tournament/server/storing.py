"""Writes an upload into the data folder, in a folder that holds nothing else."""

import errno
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from tournament.entrants.notices import Rejection
from tournament.messages.files import CannotBeCollected, CannotBeUnpacked
from tournament.server.quotas import Quotas
from tournament.server.refusals import cannot_save
from tournament.server.uploads import Upload

_ROOM_TO_WORK = 20 * 2**20


def store(upload: Upload, data: Path, within: str, quotas: Quotas, *, must_last: bool) -> str:
    """Write an upload below `data / within`, and return its path from `data`.

    If it `must_last`, it would now survive a power cut.
    """
    if shutil.disk_usage(data).free < upload.size + quotas.free_bytes:
        raise cannot_save()
    folder = Path(tempfile.mkdtemp(prefix="", dir=data / within))
    path = folder / upload.name
    try:
        upload.file.seek(0)
        with path.open("wb") as file:
            shutil.copyfileobj(upload.file, file)
            file.flush()
            if must_last:
                os.fsync(file.fileno())
                _sync_names_in(folder)
                _sync_names_in(folder.parent)
    except OSError:
        shutil.rmtree(folder, ignore_errors=True)
        raise cannot_save() from None
    return f"{within}/{folder.name}/{upload.name}"


def check_room_to_work(rejections: Iterable[Rejection] = ()) -> None:
    """Raise OSError if there is no room for temporary copies, or if that caused a rejection.

    Entrants are loaded from such copies, and a full disk must reject nobody.
    """
    full = os.strerror(errno.ENOSPC)
    not_copied = (CannotBeCollected(full), CannotBeUnpacked(full))
    scratch = tempfile.gettempdir()
    is_blamed = any(rejection.cause in not_copied for rejection in rejections)
    if is_blamed or shutil.disk_usage(scratch).free < _ROOM_TO_WORK:
        raise OSError(errno.ENOSPC, full, scratch)


def stored_file_around(path: str) -> str:
    """Return the path that `store` gave, from that of a strategy which may be within its zip."""
    within, folder, name, *_ = path.split("/")
    return f"{within}/{folder}/{name}"


def discard(data: Path, file: str) -> None:
    """Remove what `store` wrote."""
    shutil.rmtree((data / file).parent, ignore_errors=True)


def _sync_names_in(folder: Path) -> None:
    if sys.platform == "win32":  # It cannot open a folder.
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
