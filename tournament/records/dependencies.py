"""Sums up the files besides its own that may decide how an entrant plays.

It goes by what the entrant was seen to open, and by what its code names, since a file that is not
there yet may come. Wherever that may not be all, there is no digest, and so nothing is reused.
"""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path

from tournament.languages.registry import file_types
from tournament.records.hashes import FileHashes, digest_of
from tournament.records.installation import stamp_of_package
from tournament.submissions.ignored import is_ignored
from tournament.submissions.reading import read_file
from tournament.submissions.references import files_opened, references_in
from tournament.submissions.sources import MEGABYTE, FileSource
from tournament.support.errors import TournamentError

# Past these, as in a home folder, hashing would cost every run more than it could save one.
MAX_FILES = 5_000
MAX_BYTES = 200 * MEGABYTE

NO_FILES = "none"


class _Untold(Exception):
    """What an entrant depends on cannot be told, or not quickly."""


class Dependencies:
    """One serves a whole command, and reads each file and folder once."""

    def __init__(self, *, is_confined: bool) -> None:
        self._is_confined = is_confined
        self._file_types = file_types()
        self._hashes = FileHashes()
        self._entries_by_stem = cache(_entries_by_stem)
        self._text_of = cache(lambda path: read_file(path, None).text)
        self._references_in = cache(references_in)
        self._stamp_of_package = cache(stamp_of_package)
        self.has_none = cache(self._has_none)

    def digest(
        self, source: FileSource, seen: Collection[str] | None, *, in_play: bool = False
    ) -> str | None:
        """`seen` are the files that it opened or tried to, or None if that was not watched.

        `in_play`, it meets positions that nobody has watched it in, and may open any data nearby.
        """
        if self.has_none(source):
            return NO_FILES
        try:
            if self._is_confined:  # Any other path that it gives is not ours to open.
                paths = {Path(os.path.normpath(path)) for path in seen or ()}
                within = {path for path in paths if path.is_relative_to(source.root)}
                packages = self._packages_imported(source, source.visible)
                return digest_of(self._digest_of({*source.visible, *within}, source), packages)
            if seen is None:
                return None
            files, settings = self._named_by(source, map(Path, seen))
            packages = self._packages_imported(source, files)
            if in_play:
                files.update(self._data_around(source))
            return digest_of(self._digest_of(files, source), settings, packages)
        except (_Untold, OSError, ValueError, TournamentError):
            return None

    def _has_none(self, source: FileSource) -> bool:
        """Whether its code shows that it can use no other file."""
        if source.is_built_in:
            return True
        is_self_contained = self._file_types.of(source.path).traits.is_self_contained
        if not (is_self_contained and is_self_contained(source.text)):
            return False
        # A helper may have been given the name of a standard module, such as statistics.py.
        modules = self._references_in(source.text).modules
        return not any(any(self._called(modules, folder)) for folder in _folders_around(source))

    def _packages_imported(self, source: FileSource, files: Iterable[Path]) -> list[str]:
        """Stamp the installed packages that it or its helpers import."""
        helpers = {path for path in files if self._is_code(path)} - {Path(source.path)}
        texts = [source.text, *map(self._text_of, helpers)]
        modules = {module for text in texts for module in self._references_in(text).modules}
        return sorted(filter(None, map(self._stamp_of_package, modules)))

    def _digest_of(self, files: set[Path], source: FileSource) -> str:
        files = files - {Path(source.path)}
        if len(files) > MAX_FILES or sum(map(_size_of, files)) > MAX_BYTES:
            raise _Untold
        return digest_of(sorted((from_root(path, source), self._hashes.of(path)) for path in files))

    def _named_by(
        self, source: FileSource, seen: Iterable[Path]
    ) -> tuple[set[Path], list[tuple[str, str]]]:
        """Find the files that its code names, and theirs, and the environment's variables too."""
        own = Path(source.path)
        looks_around = self._file_types.of(source.path).traits.looks_around
        files = {own, *seen}
        unread = [path for path in files if path == own or self._is_code(path)]
        quoted: set[str] = set()
        while unread:
            path = unread.pop()
            text = source.text if path == own else self._text_of(path)
            if looks_around and looks_around.search(text):
                raise _Untold
            references = self._references_in(text)
            quoted |= references.quoted
            named = files_opened(references, own.parent, "")
            for folder in {path.parent, *_folders_around(source)}:
                named.update(self._called(references.words, folder))
            unread += filter(self._is_code, named - files)
            files |= named
        return files, sorted(item for item in os.environ.items() if item[0] in quoted)

    def _called(self, words: Collection[str], folder: Path) -> Iterator[Path]:
        """Yield a folder's files that have these names, and all that is in such folders."""
        entries = self._entries_by_stem(folder)
        for word in entries.keys() & words:
            for path in entries[word]:
                yield from islice(_files_at(path), MAX_FILES + 1)

    def _data_around(self, source: FileSource) -> Iterator[Path]:
        for folder in _folders_around(source):
            for paths in self._entries_by_stem(folder).values():
                yield from (path for path in paths if not self._is_code(path) and path.is_file())

    def _is_code(self, path: Path) -> bool:
        return self._file_types.is_code(path.name)


def from_root(path: Path | str, source: FileSource) -> str:
    """Write a path as it will be next time too, when a zip is unpacked somewhere else."""
    path = Path(path)
    return str(path.relative_to(source.root) if path.is_relative_to(source.root) else path)


def _folders_around(source: FileSource) -> list[Path]:
    return [folder for folder in Path(source.path).parents if folder.is_relative_to(source.root)]


def _entries_by_stem(folder: Path) -> dict[str, list[Path]]:
    entries = defaultdict(list)
    for path in folder.iterdir() if folder.is_dir() else ():
        entries[path.name.partition(".")[0]].append(path)
    return entries


def _files_at(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    elif not is_ignored(path):
        for within in path.iterdir():
            yield from _files_at(within)


def _size_of(path: Path) -> int:
    return path.stat().st_size if os.path.isfile(path) else 0
