"""Lists the files in a folder or a .zip, with those in any .zip within."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from tournament.messages.files import (
    AlreadyUnpacked,
    CannotBeCollected,
    LinkNotFollowed,
    MemberTooDeep,
    ZipTooDeep,
    ZipTooLarge,
)
from tournament.messages.message import Message
from tournament.submissions.ignored import is_ignored
from tournament.submissions.sources import valid_text
from tournament.submissions.zips import MAX_FOLDER_DEPTH, BadZip, Unzipper, is_zip
from tournament.support.errors import TournamentError, UsageError


class File(NamedTuple):
    """A file or a folder, and where it can be read."""

    name: str  # Its path from what was listed, as its owner wrote it. A folder's ends in "/".
    path: Path
    root: Path  # The folder that it was found in, or unpacked to.
    problem: Message | None = None


def files_in(path: Path, scratch_folder: Callable[[], Path], *, follow_links: bool) -> list[File]:
    """Lists a folder or a zip in a fixed order. Zips are unpacked into scratch folders."""
    walker = _Walker(Unzipper(scratch_folder), follow_links)
    if os.path.isdir(path):
        return list(walker.in_folder(File("", path, path), zip_depth=0))
    try:
        return walker.in_zip(path, "", zip_depth=1)
    except BadZip as bad:
        is_over_a_limit = isinstance(bad.problem, ZipTooDeep | ZipTooLarge)
        error = UsageError if is_over_a_limit else TournamentError
        raise error(f"{path} {bad.problem.predicate()}.") from None


def files_of_one(path: Path, scratch_folder: Callable[[], Path]) -> list[File]:
    """Lists what is in a zip, or else the file itself, which has no name. Nothing is an error."""
    itself = File("", path, path.parent)
    if not is_zip(path):
        return [itself]
    try:
        return _Walker(Unzipper(scratch_folder), follow_links=False).in_zip(path, "", zip_depth=1)
    except BadZip as bad:
        return [itself._replace(problem=bad.problem)]


class _Walker:
    """One walk, which visits each folder once, however many links lead to it."""

    def __init__(self, unzipper: Unzipper, follow_links: bool) -> None:
        self._unzipper = unzipper
        self._follow_links = follow_links
        self._names_in_zips: dict[Path, str] = {}
        self._visited: set[Path] = set()

    def in_folder(self, folder: File, zip_depth: int) -> Iterator[File]:
        self._visited.add(folder.path.resolve())
        try:
            paths = sorted(folder.path.iterdir(), key=self._name_of)
        except OSError as error:
            problem = CannotBeCollected(str(error.strerror or error))
            yield folder._replace(name=folder.name.removesuffix("/"), problem=problem)
            return
        yield folder
        for path in paths:
            name = folder.name + valid_text(self._name_of(path))
            yield from self._at(File(name, path, folder.root), zip_depth)

    def in_zip(self, archive: Path, prefix: str, zip_depth: int) -> list[File]:
        tree, failed = self._unzipper.unpack(archive, zip_depth)
        self._names_in_zips.update(tree.names)
        files = list(self.in_folder(File(prefix, tree.root, tree.root), zip_depth))
        for number, member in enumerate(failed):
            unwritten = tree.root / str(number)  # Files are told apart by their paths.
            files.append(File(prefix + member.name, unwritten, tree.root, member.problem))
        return files

    def _name_of(self, path: Path) -> str:
        return self._names_in_zips.get(path, path.name)

    def _at(self, file: File, zip_depth: int) -> Iterator[File]:
        path = file.path
        if not self._follow_links and path.is_symlink():  # It might lead to any of our files.
            if not is_ignored(path):
                yield file._replace(problem=LinkNotFollowed())
        elif os.path.isdir(path):
            yield from self._at_folder(file, zip_depth)
        elif not is_zip(path) or path.name.startswith(("_", ".")):
            yield file
        elif _is_already_unpacked(file, zip_depth):
            yield file._replace(problem=AlreadyUnpacked())
        else:
            try:
                yield from self.in_zip(path, f"{file.name}/", zip_depth + 1)
            except BadZip as bad:
                yield file._replace(problem=bad.problem)

    def _at_folder(self, folder: File, zip_depth: int) -> Iterator[File]:
        if is_ignored(folder.path) or folder.path.resolve() in self._visited:
            return
        # Each zip is held to this limit too, but the depths of zips within zips add up.
        if folder.name.count("/") >= MAX_FOLDER_DEPTH:
            yield folder._replace(problem=MemberTooDeep(MAX_FOLDER_DEPTH))
        else:
            yield from self.in_folder(folder._replace(name=f"{folder.name}/"), zip_depth)


def _is_already_unpacked(archive: File, zip_depth: int) -> bool:
    """It lies beside a folder of its own name, or in one that the user named."""
    if os.path.isdir(archive.path.with_suffix("")):
        return True
    return zip_depth == 0 and archive.path.stem == archive.root.name
