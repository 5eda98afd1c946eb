"""Finds the strategy files in a folder or a .zip, and the files that only look like them."""

import contextlib
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from tournament.plugins.decoding import decode
from tournament.plugins.sources import PYTHON_ENDING, FileSource, as_shown, read_file
from tournament.support.errors import TournamentError, UsageError

LOCAL_FOLDER = "strategies"
MAX_ZIP_FILES = 20_000
MAX_ZIP_BYTES = 500 * 2**20

_IGNORED_FOLDERS = {"__pycache__", "__MACOSX", "node_modules", "site-packages", "venv"}
_PACKED = {
    ".ipynb",
    ".zip",
    ".rar",
    ".7z",
    ".gz",
    ".tar",
    ".docx",
    ".doc",
    ".odt",
    ".pages",
    ".pdf",
    ".pyc",
}
_PEEK_BYTES = 2**18


class Skipped(NamedTuple):
    """Something that may be a submission, but does not enter."""

    path: str
    file: str
    why: str


class Contents(NamedTuple):
    sources: list[FileSource]
    skipped: list[Skipped]


def search(folder: Path, shown: str, function_names: list[str]) -> Contents:
    """Every Python file within `folder`, which the user knows as `shown`."""
    found = Contents([], [])
    names = "|".join(function_names)
    strategy = re.compile(rf"def\s+({names}|tournament_strategies)\b|^({names})\s*=", re.MULTILINE)

    def known_as(path: Path) -> str:
        return as_shown(PurePosixPath(shown, *path.relative_to(folder).parts).as_posix())

    def skip(path: Path, why: str) -> None:
        real = os.path.join(os.path.realpath(path.parent), path.name)
        found.skipped.append(Skipped(real, known_as(path), why))

    for path, unreadable in _walk(folder, set()):
        if unreadable:
            skip(path, f"it cannot be read ({unreadable})")
        elif path.name.startswith(("_", ".")):
            if strategy.search(_peek(path)) and not path.name.startswith("._"):
                skip(path, f"its name starts with {path.name[0]!r}")
        elif PYTHON_ENDING.search(path.name):
            found.sources.append(read_file(path, known_as(path), folder))
        elif path.suffix.lower() in _PACKED:
            skip(path, "it is not a plain Python file. Unpack it, or save it as one")
        elif _looks_like_code(path, strategy):
            skip(path, "its name does not end in .py. Rename it")
    return found


def _walk(folder: Path, visited: set[Path]) -> Iterator[tuple[Path, str]]:
    """Files in a fixed order, following each link once; and folders that cannot be listed."""
    visited.add(folder.resolve())
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        yield folder, error.strerror or str(error)
        return
    for path in paths:
        if not os.path.isdir(path):
            yield path, ""
        elif not _is_ignored(path) and path.resolve() not in visited:
            yield from _walk(path, visited)


def _is_ignored(folder: Path) -> bool:
    is_environment = any(os.path.exists(folder / mark) for mark in ("pyvenv.cfg", "conda-meta"))
    return folder.name.startswith(".") or folder.name in _IGNORED_FOLDERS or is_environment


def _peek(path: Path) -> str:
    try:
        if path.is_file():
            with path.open("rb") as file:
                return decode(file.read(_PEEK_BYTES))
    except OSError:
        pass
    return ""


def _looks_like_code(path: Path, strategy: re.Pattern[str]) -> bool:
    text = _peek(path)
    any_function = re.search(r"^def \w+\(.*\):", text, re.MULTILINE)
    return bool(strategy.search(text) or any_function or ".py" in path.name.lower())


def unpack(archive: Path, scratch: Path) -> None:
    """Extract a .zip into the empty folder `scratch`, and nowhere else."""
    try:
        with zipfile.ZipFile(archive) as zipped:
            members = [member for member in zipped.infolist() if not member.is_dir()]
            # Reading stops at a member's declared size, so these sums can be trusted.
            if len(members) > MAX_ZIP_FILES or sum(m.file_size for m in members) > MAX_ZIP_BYTES:
                raise UsageError(
                    f"{archive} is too large: a .zip may hold {MAX_ZIP_FILES:,} files "
                    f"and {MAX_ZIP_BYTES // 2**20} MB once unpacked."
                )
            for member in members:
                member.filename = _free_name(member, scratch)
                zipped.extract(member, scratch)  # It writes links as plain files.
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
        # RuntimeError is how zipfile reports a password or an unknown compression.
        reason = "it needs a password" if "password" in str(error) else error
        raise TournamentError(f"{archive} cannot be unpacked: {reason}.") from None


def _free_name(member: zipfile.ZipInfo, scratch: Path) -> str:
    """The member's path, kept inside `scratch`, and numbered if another has taken it."""
    name = member.filename
    # macOS writes UTF-8 names without saying so, and zipfile then reads them as CP437.
    with contextlib.suppress(UnicodeError):
        name = name if member.flag_bits & 0x800 else name.encode("cp437").decode()
    parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".", "..")]
    wanted = path = PurePosixPath(*parts or ["unnamed"])
    copy = 1
    while (scratch / path).exists():
        copy += 1
        path = wanted.with_stem(f"{wanted.stem} ({copy})")
    return str(path)
