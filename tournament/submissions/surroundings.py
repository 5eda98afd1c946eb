"""Sorts out the files that lie around entrants: which are shared, and which are somebody's.

Nothing is read until it is asked for, and then each folder is read once, for all its entrants.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from tournament.submissions.file_types import FileTypes
from tournament.submissions.ignored import is_ignored
from tournament.submissions.reading import peek, read_file
from tournament.submissions.references import References, references_in
from tournament.support.errors import TournamentError, flag
from tournament.support.usual_folders import FILES_WITH_THE_SEED

MAX_FILES = 200_000

Owner = str | None  # A student's key, or None for what is nobody's.


@dataclass
class _Contents:
    """What a folder has for the entrants within it."""

    data: list[Path] = field(default_factory=list)  # Shown to all of them.
    helpers: list[Path] = field(default_factory=list)  # Code, shown only to those that name it.
    is_taken: bool = False  # Something in it, at some depth, is an entrant or a saved run.


@dataclass
class _Index:
    """The same files, arranged so that one entrant's can be found without trying them all."""

    data_by_owner: defaultdict[Owner, list[Path]]
    helpers_by_name: defaultdict[str, list[Path]]


class Surroundings:
    """The files around entrants. All the submissions that one search finds share one of these.

    `private` files are shown to nobody, and `owner_of` says whose any other file is.
    """

    def __init__(
        self, file_types: FileTypes, private: Iterable[str], owner_of: Callable[[Path], Owner]
    ) -> None:
        self.file_types = file_types
        self._private = {Path(path).resolve() for path in private}
        self._owner_of = owner_of
        self._files_listed = 0
        compiled = [ending for kind in file_types.all for ending in kind.traits.compiled_endings]
        self._opaque_endings = (".zip", *compiled)  # Anyone's strategy might be inside.
        self.references_of = cache(self._read_references)
        self._contents_of = cache(self._sort_out)
        self._index_of = cache(self._make_index)

    def everything_in(self, folder: Path) -> Iterator[Path]:
        """Yields the files of a folder that is one student's own, at any depth."""
        for path in self._entries(folder):
            if path.is_dir():
                yield from self.everything_in(path)
            else:
                yield path

    def data_in(self, folder: Path, owner: Owner) -> list[Path]:
        """Returns the files of a shared folder that any entrant of this owner's may see."""
        by_owner = self._index_of(folder).data_by_owner
        return [path for whose in {None, owner} for path in by_owner.get(whose, ())]

    def helpers_in(self, folder: Path, owner: Owner, names: Iterable[str]) -> list[Path]:
        """Returns a shared folder's code of these names, unless it is somebody else's."""
        by_name = self._index_of(folder).helpers_by_name
        helpers = [path for name in names for path in by_name.get(name, ())]
        return [path for path in helpers if self._owner_of(path) in (None, owner)]

    def _read_references(self, path: Path) -> References:
        return references_in(read_file(path, None).text)

    def _make_index(self, folder: Path) -> _Index:
        contents = self._contents_of(folder)
        index = _Index(defaultdict(list), defaultdict(list))
        for path in contents.data:
            index.data_by_owner[self._owner_of(path)].append(path)
        for path in contents.helpers:
            index.helpers_by_name[path.stem].append(path)
        return index

    def _sort_out(self, folder: Path) -> _Contents:
        contents = _Contents()
        for path in self._entries(folder):
            if path.is_dir():
                self._add_subfolder(path, contents)
            else:
                self._add_file(path, contents)
        return contents

    def _add_subfolder(self, subfolder: Path, contents: _Contents) -> None:
        """A subfolder that holds an entrant is that entrant's, with all that is in it."""
        within = self._contents_of(subfolder)
        if within.is_taken:
            contents.is_taken = True
        else:
            contents.data += within.data
            contents.helpers += within.helpers

    def _add_file(self, path: Path, contents: _Contents) -> None:
        name = path.name
        if name in FILES_WITH_THE_SEED or self._may_be_an_entrant(path):
            contents.is_taken = True
        elif name.startswith(".") or name.lower().endswith(self._opaque_endings):
            return
        elif self.file_types.is_code(name) and not name.startswith("_"):
            contents.helpers.append(path)
        else:
            contents.data.append(path)

    def _may_be_an_entrant(self, path: Path) -> bool:
        """A copy of an entrant under another ending counts, and so does any code to compile."""
        if self.file_types.of(path.name).traits.is_compiled:
            return True
        if path.name.startswith(("_", ".")):
            return False
        text = read_file(path, None).text if self.file_types.is_code(path.name) else peek(path)
        return self.file_types.defines_strategy(text)

    def _entries(self, folder: Path) -> list[Path]:
        """Lists a folder, without what no entrant is ever shown."""
        paths = list(folder.iterdir()) if os.access(folder, os.R_OK | os.X_OK) else []
        self._files_listed += len(paths)
        if self._files_listed > MAX_FILES:
            raise TournamentError(
                f"{flag('sandbox')} can show entrants {MAX_FILES:,} files, and {folder} "
                "takes them past that. Move the entrants to a folder of their own."
            )
        return [path for path in paths if self._can_be_shown(path)]

    def _can_be_shown(self, path: Path) -> bool:
        if path.is_symlink() or path in self._private:
            return False
        return path.is_file() or (path.is_dir() and not is_ignored(path))
