"""Reads an entrant's code, without running it, for the files and modules that it may use.

It finds too much rather than too little: any word in the code may be the name of a file.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path

from tournament.languages.registry import file_types
from tournament.submissions.ignored import is_ignored
from tournament.submissions.reading import read_file
from tournament.submissions.references import References, files_opened, references_in
from tournament.submissions.sources import FileSource

MAX_FILES = 5_000  # Past so many, as in a home folder, hashing would cost more than it could save.


class CannotTell(Exception):
    """What an entrant depends on cannot be told, or not quickly."""


class Mentions:
    """One serves a whole run, and reads each file and folder once."""

    def __init__(self) -> None:
        self._file_types = file_types()
        self._entries_by_stem = cache(_entries_by_stem)
        self._text_of = cache(_text_of)
        self._references_in = cache(references_in)
        self.needs_no_files = cache(self._needs_no_files)

    def _needs_no_files(self, source: FileSource) -> bool:
        """Say whether its code shows that it can use no file but its own."""
        if source.is_built_in:
            return True
        is_self_contained = self._file_types.of(source.path).traits.is_self_contained
        if is_self_contained is None or not is_self_contained(source.text):
            return False
        # A helper may have been given the name of a standard module, such as statistics.py.
        modules = self._references_in(source.text).modules
        return not any(self._files_called(modules, _folders_around(source)))

    def references(self, source: FileSource, others: Iterable[Path]) -> list[References]:
        """Return what is named by its own code, and by any code among these other files."""
        code = self._code_files(source, others)
        return [self._references_in(self._code_at(path, source)) for path in code]

    def looks_around(self, source: FileSource, others: Iterable[Path]) -> bool:
        """Say whether any of that same code may find files or variables without naming them."""
        return any(self._looks_around_in(path, source) for path in self._code_files(source, others))

    def files(self, source: FileSource, looked_at: Iterable[Path]) -> set[Path]:
        """Return the files that it has `looked_at`, those that its code names, and theirs.

        Raises CannotTell if any of that code `looks_around`.
        """
        own = Path(source.path)
        files = {own, *looked_at}
        unread = [path for path in files if path == own or self._is_code(path)]
        while unread:
            path = unread.pop()
            if self._looks_around_in(path, source):
                raise CannotTell
            references = self._references_in(self._code_at(path, source))
            named = files_opened(references, own.parent, "")
            folders = {path.parent, *_folders_around(source)}
            named.update(self._files_called(references.words, folders))
            unread += filter(self._is_code, named - files)
            files |= named
        return files

    def data_around(self, source: FileSource) -> Iterator[Path]:
        """Yield every file that is not code, in its own folder and in those up to its root."""
        for folder in _folders_around(source):
            for paths in self._entries_by_stem(folder).values():
                yield from (path for path in paths if not self._is_code(path) and path.is_file())

    def _files_called(self, words: Collection[str], folders: Iterable[Path]) -> Iterator[Path]:
        """Yield the files in these folders that have these names, and all in such subfolders."""
        for folder in folders:
            entries = self._entries_by_stem(folder)
            for word in entries.keys() & words:
                for path in entries[word]:
                    yield from islice(_files_at(path), MAX_FILES + 1)

    def _looks_around_in(self, path: Path, source: FileSource) -> bool:
        signs = self._file_types.of(source.path).traits.looks_around
        return bool(signs and signs.search(self._code_at(path, source)))

    def _code_files(self, source: FileSource, others: Iterable[Path]) -> set[Path]:
        return {Path(source.path), *filter(self._is_code, others)}

    def _code_at(self, path: Path, source: FileSource) -> str:
        return source.text if path == Path(source.path) else self._text_of(path)

    def _is_code(self, path: Path) -> bool:
        return self._file_types.is_code(path.name)


def _text_of(path: Path) -> str:
    return read_file(path, None).text


def _folders_around(source: FileSource) -> list[Path]:
    return [folder for folder in Path(source.path).parents if folder.is_relative_to(source.root)]


def _entries_by_stem(folder: Path) -> dict[str, list[Path]]:
    if not folder.is_dir():
        return {}
    entries = defaultdict(list)
    for path in folder.iterdir():
        entries[path.name.partition(".")[0]].append(path)
    return entries


def _files_at(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    elif not is_ignored(path):
        for within in path.iterdir():
            yield from _files_at(within)
