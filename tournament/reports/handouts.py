"""The folder of private pages: a file for each student, and never one that is not theirs."""

import os
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

from pathvalidate import sanitize_filename

from tournament.records.results import Results
from tournament.reports.panels import NO_TIPS, Tips
from tournament.reports.private import PrivatePages
from tournament.submissions.sources import Student
from tournament.support.console import log, progress
from tournament.support.errors import TournamentError
from tournament.support.files import replacing
from tournament.support.text import counted, printable

MAX_NAME_BYTES = 100  # Windows limits the whole path to 260 characters.
MAX_ID_LENGTH = 30
TO_ADD_A_LATE_FILE = "To add a late file, put it with the others and run the whole class again"

# Every private page has this near its start.
_MARK = b'<meta name="generator" content="pig-tournament, a private page">'
_MARK_WITHIN_BYTES = 500
# Only the page of somebody who handed in work has this. No text of a user's can make it.
_MARK_OF_A_RESULT = b'<b id="alias">'
_SYSTEM_FILES = (".", "Thumbs.db", "desktop.ini")


def write_pages(run: Results, folder: Path, tips: Tips = NO_TIPS) -> int:
    """Write each student's page in place of any earlier one, and return how many there are."""
    pages = PrivatePages(run, tips)
    names = file_names([reader.student for reader in pages.readers])
    pairs = zip(pages.readers, names, strict=True)
    _refuse_to_lose_results([folder / name for reader, name in pairs if reader.is_missing])
    _check_folder(folder, names)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TournamentError(f"Cannot make the folder {folder}: {error.strerror}.") from None
    with progress("Writing", len(names), delay=1) as advance:
        for reader, name in zip(pages.readers, names, strict=True):
            with replacing(folder / name) as file:
                file.write(pages.page(reader))
            advance(1)
    return len(names)


def file_names(students: Sequence[Student]) -> list[str]:
    """Name the pages so that every system allows them and tells them apart.

    Namesakes get their ids, or else numbers.
    """
    stems = [_allowed(student.name) for student in students]
    namesakes = Counter(_folded(stem) for stem in stems)
    names = []
    taken: set[str] = set()
    for student, stem in zip(students, stems, strict=True):
        if student.id and namesakes[_folded(stem)] > 1:
            stem += f" ({_allowed(student.id)[:MAX_ID_LENGTH]})"
        name = _first_free_name(stem, taken)
        names.append(name)
        taken.add(_folded(name))
    return names


def _first_free_name(stem: str, taken: Collection[str]) -> str:
    name = f"{stem}.html"
    number = 1
    while _folded(name) in taken:
        number += 1
        name = f"{stem} #{number}.html"
    return name


def _allowed(name: str) -> str:
    name = _composed(printable(name)).lstrip(".- ")  # It must not look hidden, nor like a flag.
    return sanitize_filename(name, "_", "universal", MAX_NAME_BYTES, fs_encoding="utf-8") or "_"


def _composed(name: str) -> str:
    """Join each letter to its accent, which macOS may keep apart."""
    return unicodedata.normalize("NFC", name)


def _folded(name: str) -> str:
    """Return a key that is equal for names that Windows or macOS takes for one file."""
    return unicodedata.normalize("NFKD", name.upper().casefold())


def _refuse_to_lose_results(pages_of_the_missing: Sequence[Path]) -> None:
    lost = [path for path in pages_of_the_missing if _has_a_result(path)]
    if lost:
        raise TournamentError(
            f'{counted(len(lost), "result")} would be replaced by "No submission was found", '
            f"such as {lost[0]}, so nothing is written. {TO_ADD_A_LATE_FILE}, "
            "or name another folder."
        )


def _has_a_result(path: Path) -> bool:
    return _is_a_page(path) and _MARK_OF_A_RESULT in path.read_bytes()


def _check_folder(folder: Path, names: Sequence[str]) -> None:
    """Refuse a folder in which these pages would replace a file, or be mixed with another run's."""
    earlier_pages, other_files = [], []
    for path in _contents_of(folder):
        if _is_a_page(path):
            earlier_pages.append(path)
        else:
            other_files.append(path)
    _refuse_files_in_the_way(other_files, names)
    _refuse_pages_for_nobody(folder, earlier_pages, set(names))
    _warn_of_other_files(folder, other_files)
    if earlier_pages:
        log.info("Replacing %s.", counted(len(earlier_pages), "earlier page"))


def _contents_of(folder: Path) -> list[Path]:
    if not os.path.lexists(folder):
        return []
    try:
        return sorted(folder.iterdir())
    except OSError as error:
        why = "it is not a folder" if folder.is_file() else error.strerror
        raise TournamentError(f"Cannot write pages in {folder}: {why}.") from None


def _is_a_page(path: Path) -> bool:
    try:
        if path.suffix != ".html" or not path.is_file():
            return False
        with path.open("rb") as file:
            return _MARK in file.read(_MARK_WITHIN_BYTES)
    except OSError:
        return False


def _refuse_files_in_the_way(files: Sequence[Path], names: Sequence[str]) -> None:
    wanted = {_folded(name) for name in names}
    for path in files:
        if _folded(path.name) in wanted:
            raise TournamentError(
                f"{path} is not a page that --each wrote, so it is not replaced. "
                "Move it, or name another folder."
            )


def _refuse_pages_for_nobody(folder: Path, pages: Sequence[Path], names: Collection[str]) -> None:
    stale = [path.name for path in pages if _composed(path.name) not in names]
    if stale:
        raise TournamentError(
            f"{folder} has {counted(len(stale), 'page')} for nobody in this run, such as "
            f"{stale[0]}. Remove what is out of date, or name another folder."
        )


def _warn_of_other_files(folder: Path, files: Sequence[Path]) -> None:
    names = [path.name for path in files if not path.name.startswith(_SYSTEM_FILES)]
    if names:
        some = counted(len(names), "file that is no student's page", "files that are not pages")
        log.warning("%s also has %s, such as %s.", folder, some, names[0])
