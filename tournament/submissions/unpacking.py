"""Lists the files in a folder or a .zip, with those in any .zip within."""

import contextlib
import lzma
import os
import re
import shutil
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tournament.submissions.sources import valid_text
from tournament.support.errors import TournamentError, UsageError

# For all the zips in one folder or zip together.
MAX_ZIP_FILES = 20_000
MAX_ZIP_BYTES = 500 * 2**20
MAX_ZIP_DEPTH = 5

_IGNORED_FOLDERS = {"__pycache__", "__MACOSX", "node_modules", "site-packages", "venv", ".git"}
_ENVIRONMENT_PARTS = {"bin", "scripts", "lib", "lib64", "include", "share", "etc"}
# RuntimeError is how zipfile reports a password or an unknown compression.
_ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    RuntimeError,
    OSError,
    ValueError,
)


class File(NamedTuple):
    name: str  # Its path from what was listed, as its owner wrote it. A folder's ends in "/".
    path: Path
    root: Path  # The folder that it was found in, or unpacked to.
    problem: str = ""


class Tree:
    """A new folder, in which each name gets a place of its own that this system allows."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.names: dict[Path, str] = {}
        self._folders: dict[tuple[Path, str], Path] = {}
        self._copies: Counter[tuple[Path, str]] = Counter()

    def place(self, parts: Sequence[str], *, is_folder: bool = False) -> Path:
        folder = self.root
        for part in parts if is_folder else parts[:-1]:
            if (folder, part) not in self._folders:
                self._folders[folder, part] = self._free(folder, part)
                self._folders[folder, part].mkdir()
            folder = self._folders[folder, part]
        return folder if is_folder else self._free(folder, parts[-1])

    def _free(self, folder: Path, name: str) -> Path:
        from pathvalidate import sanitize_filename

        self._copies[folder, name] += 1
        name, copy = _numbered(name, self._copies[folder, name]), 1
        allowed = sanitize_filename(name, "_", platform="auto", max_len=240) or "unnamed"
        while os.path.lexists(path := folder / _numbered(allowed, copy)):
            copy += 1
        self.names[path] = name
        return path


def _numbered(name: str, copy: int) -> str:
    stem, ending = os.path.splitext(name)
    return name if copy == 1 else f"{stem} ({copy}){ending}"


class Listing:
    def __init__(self, scratch_folder: Callable[[], Path], follows_links: bool) -> None:
        self._follows_links = follows_links
        self._scratch_folder, self._files, self._bytes = scratch_folder, 0, 0
        self._names: dict[Path, str] = {}
        self._visited: set[Path] = set()

    def of(self, path: Path) -> list[File]:
        if os.path.isdir(path):
            return list(self._walk(path, "", path, 0))
        try:
            return self._unpacked(path, "", 1)
        except TournamentError as error:
            raise type(error)(f"{path} {error}.") from None

    def _walk(self, folder: Path, name: str, root: Path, depth: int) -> Iterator[File]:
        """In a fixed order, following each link once."""
        self._visited.add(folder.resolve())
        try:
            paths = sorted(folder.iterdir(), key=lambda path: self._names.get(path, path.name))
        except OSError as error:
            yield File(name[:-1], folder, root, f"it cannot be read ({error.strerror or error})")
            return
        yield File(name, folder, root)
        for path in paths:
            within = name + self._names.get(path, valid_text(path.name))
            if not self._follows_links and path.is_symlink():  # It might lead to any of our files.
                if not (path.name.startswith(".") or is_ignored(path)):
                    yield File(
                        within, path, root, "it is a link, which the sandbox does not follow"
                    )
            elif os.path.isdir(path):
                if not is_ignored(path) and path.resolve() not in self._visited:
                    yield from self._walk(path, f"{within}/", root, depth)
            elif not is_zip(path) or path.name.startswith(("_", ".")):
                yield File(within, path, root)
            elif os.path.isdir(path.with_suffix("")) or (not depth and path.stem == root.name):
                yield File(within, path, root, "it seems to have been unpacked already")
            else:
                try:
                    yield from self._unpacked(path, f"{within}/", depth + 1)
                except TournamentError as error:
                    yield File(within, path, root, f"it {error}")

    def _unpacked(self, archive: Path, name: str, depth: int) -> list[File]:
        if depth > MAX_ZIP_DEPTH:
            raise UsageError(f"lies too deep: zips may be nested {MAX_ZIP_DEPTH} deep")
        failed: list[File] = []
        try:
            with zipfile.ZipFile(archive) as zipped:
                members = [(member, _parts_of(member)) for member in zipped.infolist()]
                members = [each for each in members if _IGNORED_FOLDERS.isdisjoint(each[1])]
                self._count([member for member, _ in members])
                tree = Tree(self._scratch_folder())
                for member, parts in members:
                    if why := _extract(zipped, member, parts, tree):
                        unwritten = tree.root / str(len(failed))
                        failed.append(File(name + "/".join(parts), unwritten, tree.root, why))
        except UsageError:
            raise
        except _ZIP_ERRORS as error:
            raise TournamentError(f"cannot be unpacked: {error}") from None
        if failed and all(member.flag_bits & 1 for member, _ in members if not member.is_dir()):
            raise TournamentError("cannot be unpacked: it needs a password")
        self._names |= tree.names
        return [*self._walk(tree.root, name, tree.root, depth), *failed]

    def _count(self, members: list[zipfile.ZipInfo]) -> None:
        """Reading stops at a member's declared size, so these sums can be trusted."""
        files = self._files + sum(not member.is_dir() for member in members)
        size = self._bytes + sum(member.file_size for member in members)
        if max(files, len(members) // 2) > MAX_ZIP_FILES or size > MAX_ZIP_BYTES:
            raise UsageError(
                f"is too large: zips may hold {MAX_ZIP_FILES:,} files "
                f"and {MAX_ZIP_BYTES // 2**20} MB once unpacked, in all"
            )
        self._files, self._bytes = files, size


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and os.path.isfile(path)


def is_ignored(folder: Path) -> bool:
    # A student may have made a virtual environment of the very folder that their work is in.
    is_environment = os.path.exists(folder / "conda-meta") or (
        folder.name.lower() in _ENVIRONMENT_PARTS and os.path.exists(folder.parent / "pyvenv.cfg")
    )
    return folder.name.startswith(".") or folder.name in _IGNORED_FOLDERS or is_environment


def _parts_of(member: zipfile.ZipInfo) -> list[str]:
    """Its path, less anything that would lead out of the folder."""
    name = member.filename
    # macOS writes UTF-8 names without saying so, and zipfile then reads them as CP437.
    with contextlib.suppress(UnicodeError):
        name = name if member.flag_bits & 0x800 else name.encode("cp437").decode()
    return [part for part in re.split(r"[/\\]", name) if part not in ("", ".", "..")] or ["unnamed"]


def _extract(zipped: zipfile.ZipFile, member: zipfile.ZipInfo, parts: list[str], tree: Tree) -> str:
    """Returns why not, if it fails. A link becomes a plain file."""
    path = None
    try:
        if len(parts) > 100:
            return "it lies more than 100 folders deep"
        if member.filename.endswith(("/", "\\")):
            tree.place(parts, is_folder=True)
            return ""
        with zipped.open(member) as packed, (path := tree.place(parts)).open("wb") as file:
            shutil.copyfileobj(packed, file)
        return ""
    except _ZIP_ERRORS as error:
        if path:
            path.unlink(missing_ok=True)
        if isinstance(error, NotImplementedError):
            method = zipfile.compressor_names.get(member.compress_type, "an unknown method")  # type: ignore[attr-defined]
            return f"it is compressed with {method}. Unpack the zip yourself, and use the folder"
        why = getattr(error, "strerror", None) or error
        return f"it cannot be unpacked: {'it needs a password' if member.flag_bits & 1 else why}"
