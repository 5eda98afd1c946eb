"""Unpacks zips, within limits, and never outside the folder that is made for each."""

import contextlib
import lzma
import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tournament.messages.files import (
    CannotBeUnpacked,
    MemberTooDeep,
    NeedsPassword,
    UnknownCompression,
    ZipProblem,
    ZipTooDeep,
    ZipTooLarge,
)
from tournament.messages.message import Message
from tournament.submissions.ignored import IGNORED_FOLDERS
from tournament.submissions.sources import MEGABYTE
from tournament.submissions.tree import Tree

# For all the zips in one folder or zip together.
MAX_ZIP_FILES = 20_000
MAX_ZIP_BYTES = 500 * MEGABYTE
MAX_ZIP_DEPTH = 5
MAX_FOLDER_DEPTH = 100

_ENCRYPTED_FLAG = 0x1
_UTF_8_FLAG = 0x800
ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    RuntimeError,  # It is how zipfile reports a password or an unknown compression.
    OSError,
    ValueError,
)


class BadZip(Exception):
    """Nothing in a zip can be unpacked."""

    def __init__(self, problem: ZipProblem) -> None:
        super().__init__(problem)
        self.problem = problem


class FailedMember(NamedTuple):
    name: str
    problem: Message


class Unpacked(NamedTuple):
    tree: Tree
    failed: list[FailedMember]


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and os.path.isfile(path)


class Unzipper:
    """Unpacks any number of zips, which share the limits."""

    def __init__(self, scratch_folder: Callable[[], Path]) -> None:
        self._scratch_folder = scratch_folder
        self._files = 0
        self._bytes = 0

    def unpack(self, archive: Path, depth: int) -> Unpacked:
        """Raises BadZip if it all fails. `depth` is 1 for a zip that lies within no other."""
        if depth > MAX_ZIP_DEPTH:
            raise BadZip(ZipTooDeep(MAX_ZIP_DEPTH))
        try:
            with zipfile.ZipFile(archive) as zipped:
                return self._unpack_members(zipped)
        except ZIP_ERRORS as error:
            raise BadZip(CannotBeUnpacked(str(error))) from None

    def _unpack_members(self, zipped: zipfile.ZipFile) -> Unpacked:
        members = [m for m in zipped.infolist() if IGNORED_FOLDERS.isdisjoint(_parts_of(m))]
        self._count(members)
        tree = Tree(self._scratch_folder())
        failed = []
        for member in members:
            if problem := _extract(zipped, member, tree):
                failed.append(FailedMember("/".join(_parts_of(member)), problem))
        if failed and all(_is_encrypted(member) for member in members if not member.is_dir()):
            raise BadZip(NeedsPassword())
        return Unpacked(tree, failed)

    def _count(self, members: list[zipfile.ZipInfo]) -> None:
        """Reading stops at a member's declared size, so these sums can be trusted."""
        files = self._files + len([member for member in members if not member.is_dir()])
        size = self._bytes + sum(member.file_size for member in members)
        has_too_many_folders = len(members) // 2 > MAX_ZIP_FILES
        if files > MAX_ZIP_FILES or size > MAX_ZIP_BYTES or has_too_many_folders:
            raise BadZip(ZipTooLarge(MAX_ZIP_FILES, MAX_ZIP_BYTES // MEGABYTE))
        self._files = files
        self._bytes = size


def _is_encrypted(member: zipfile.ZipInfo) -> bool:
    return bool(member.flag_bits & _ENCRYPTED_FLAG)


def _parts_of(member: zipfile.ZipInfo) -> list[str]:
    """Splits a member's path, and drops anything that would lead out of the folder."""
    name = member.filename
    if not member.flag_bits & _UTF_8_FLAG:
        # macOS writes UTF-8 names without saying so, and zipfile then reads them as CP437.
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode()
    parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".", "..")]
    return parts or ["unnamed"]


def _extract(zipped: zipfile.ZipFile, member: zipfile.ZipInfo, tree: Tree) -> Message | None:
    """Writes one member, or returns why it cannot. A link becomes a plain file."""
    parts = _parts_of(member)
    if len(parts) > MAX_FOLDER_DEPTH:
        return MemberTooDeep(MAX_FOLDER_DEPTH)
    path = None
    try:
        if member.filename.endswith(("/", "\\")):
            tree.folder(parts)
            return None
        with zipped.open(member) as packed:
            path = tree.new_file(parts)
            with path.open("wb") as file:
                shutil.copyfileobj(packed, file)
    except ZIP_ERRORS as error:
        if path:
            path.unlink(missing_ok=True)
        return _why_not_extracted(member, error)
    return None


def _why_not_extracted(member: zipfile.ZipInfo, error: Exception) -> Message:
    if isinstance(error, NotImplementedError):
        methods: dict[int, str] = zipfile.compressor_names  # type: ignore[attr-defined]
        return UnknownCompression(methods.get(member.compress_type, "an unknown method"))
    if _is_encrypted(member):
        return NeedsPassword()
    if isinstance(error, OSError) and error.strerror:
        return CannotBeUnpacked(error.strerror)
    return CannotBeUnpacked(str(error))
