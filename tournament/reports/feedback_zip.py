"""The private pages as one zip, each named so that the course's website gives it to its student."""

import os
import time
import zipfile
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from tournament.records.results import Results
from tournament.reports.handouts import TO_ADD_A_LATE_FILE, file_names
from tournament.reports.panels import NO_TIPS, Tips
from tournament.reports.private import PrivatePages, Reader
from tournament.support.console import log, progress
from tournament.support.errors import TournamentError
from tournament.support.files import replacing
from tournament.support.text import counted

_MARK = b"pig-tournament, private pages"  # The zip's comment.
_READABLE_FILE = 0o100644 << 16  # As a zip writes Unix permissions.


def is_a_zip_name(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and not os.path.isdir(path)


def write_zip(run: Results, path: Path, tips: Tips = NO_TIPS) -> int:
    """Write a page for each student who handed in work, and return how many there are."""
    pages = PrivatePages(run, tips)
    names = file_names([reader.student for reader in pages.readers])
    readers = {
        name: reader
        for name, reader in zip(names, pages.readers, strict=True)
        if not reader.is_missing
    }
    if os.path.lexists(path):
        _refuse_to_lose_pages(path, readers.keys())
    with (
        replacing(path) as file,
        zipfile.ZipFile(file, "w") as archive,
        progress("Writing", len(readers), delay=1) as advance,
    ):
        archive.comment = _MARK
        for name, reader in readers.items():
            archive.writestr(_member(reader, name), pages.page(reader), zipfile.ZIP_DEFLATED)
            advance(1)
    _warn_of_pages_without_an_address(list(readers.values()))
    return len(readers)


def _member(reader: Reader, name: str) -> zipfile.ZipInfo:
    """A group shares its prefix, so the page's own name follows that."""
    member = zipfile.ZipInfo(reader.student.feedback_prefix + name, time.localtime()[:6])
    member.external_attr = _READABLE_FILE
    member.comment = name.encode()  # It says whose the page is, even once the prefix has changed.
    return member


def _refuse_to_lose_pages(path: Path, names: Collection[str]) -> None:
    lost = [name for name in _pages_in(path) if name not in names]
    if lost:
        raise TournamentError(
            f"{path} has {counted(len(lost), 'result')} that this run lacks, such as {lost[0]}, "
            f"so it is not replaced. {TO_ADD_A_LATE_FILE}, or name another zip."
        )


def _pages_in(path: Path) -> list[str]:
    """Refuse any other file, which may be the very download that was graded."""
    with suppress(OSError, ValueError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        if archive.comment == _MARK:
            return [member.comment.decode() or member.filename for member in archive.infolist()]
    raise TournamentError(
        f"{path} is not a zip that --each wrote, so it is not replaced. Name another."
    )


def _warn_of_pages_without_an_address(readers: Sequence[Reader]) -> None:
    names = [reader.student.name for reader in readers if not reader.student.feedback_prefix]
    if names:
        log.warning(
            "%s, such as %s's, will have to be handed out one by one. Only what came in a download "
            "from Canvas, Moodle or Brightspace can go back there in a zip.",
            counted(len(names), "page"),
            names[0],
        )
