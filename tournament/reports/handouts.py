"""The folder of private pages: a file for each student, and never one that is not theirs."""

import os
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from pathvalidate import sanitize_filename

from tournament.records.results import Results
from tournament.reports.private import PrivatePages
from tournament.submissions.sources import Student
from tournament.support.console import log, progress
from tournament.support.errors import TournamentError
from tournament.support.files import replacing
from tournament.support.text import counted, printable

MAX_NAME_BYTES = 100  # Windows limits the whole path to 260 characters.

_MARK = b'<meta name="generator" content="pig-tournament, a private page">'
_SYSTEM_FILES = (".", "Thumbs.db", "desktop.ini")


def write_pages(run: Results, folder: Path) -> int:
    """Returns how many. Earlier pages for the same students are replaced."""
    pages = PrivatePages(run)
    readers = pages.readers
    names = _file_names([each.student for each in readers])
    _check(folder, names)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TournamentError(f"Cannot make the folder {folder}: {error.strerror}.") from None
    with progress("Writing", len(readers), delay=1) as advance:
        for reader, name in zip(readers, names, strict=True):
            with replacing(folder / name) as file:
                file.write(pages.page(reader))
            advance(1)
    return len(readers)


def _file_names(students: Sequence[Student]) -> list[str]:
    """Allowed and distinct on every system. Namesakes get their ids, or else numbers."""
    stems = [_allowed(each.name) for each in students]
    namesakes = Counter(map(_folded, stems))
    names: dict[str, str] = {}
    for student, stem in zip(students, stems, strict=True):
        if student.id and namesakes[_folded(stem)] > 1:
            stem += f" ({_allowed(student.id)[:30]})"
        choices = (f"{stem}.html" if n == 1 else f"{stem} #{n}.html" for n in count(1))
        name = next(choice for choice in choices if _folded(choice) not in names)
        names[_folded(name)] = name
    return list(names.values())


def _allowed(name: str) -> str:
    name = unicodedata.normalize("NFC", printable(name)).lstrip(".- ")  # Not hidden, nor a flag.
    return sanitize_filename(name, "_", "universal", MAX_NAME_BYTES, fs_encoding="utf-8") or "_"


def _folded(name: str) -> str:
    """Equal for names that Windows or macOS takes for one file."""
    return unicodedata.normalize("NFKD", name.upper().casefold())


def _check(folder: Path, names: Sequence[str]) -> None:
    try:
        present = sorted(folder.iterdir()) if os.path.lexists(folder) else []
    except OSError as error:
        why = "it is not a folder" if folder.is_file() else error.strerror
        raise TournamentError(f"Cannot write pages in {folder}: {why}.") from None
    earlier = [path for path in present if _is_a_page(path)]
    others = sorted({*present} - {*earlier})
    wanted, taken = set(names), set(map(_folded, names))
    if in_the_way := [path for path in others if _folded(path.name) in taken]:
        raise TournamentError(
            f"{in_the_way[0]} is not a page that --each wrote, so it is not replaced. "
            "Move it, or name another folder."
        )
    if stale := [p.name for p in earlier if unicodedata.normalize("NFC", p.name) not in wanted]:
        raise TournamentError(
            f"{folder} has {counted(len(stale), 'page')} for nobody in this run, such as "
            f"{stale[0]}. Remove what is out of date, or name another folder."
        )
    if strangers := [path.name for path in others if not path.name.startswith(_SYSTEM_FILES)]:
        some = counted(len(strangers), "file that is no student's page", "files that are not pages")
        log.warning("%s also has %s, such as %s.", folder, some, strangers[0])
    if earlier:
        log.info("Replacing %s.", counted(len(earlier), "earlier page"))


def _is_a_page(path: Path) -> bool:
    try:
        if path.suffix != ".html" or not path.is_file():
            return False
        with path.open("rb") as file:
            return _MARK in file.read(500)
    except OSError:
        return False
