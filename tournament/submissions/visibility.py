"""Which of the user's files an entrant may see in the sandbox."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from tournament.submissions.not_code import peek
from tournament.submissions.sources import CODE_ENDING, FileSource, Student, is_java, read_file
from tournament.submissions.unpacking import MAX_ZIP_FILES, is_ignored
from tournament.support.errors import TournamentError, flag

_RECORDS = {"run.json", "unfinished.json", "tournament.toml"}  # These have the seed.
_OPAQUE = (".zip", ".jar", ".class", ".pyc")  # Anyone's strategy might be inside.


class _Shared(NamedTuple):
    """What a folder has for all the entrants within it."""

    data: list[Path]
    code: list[Path]
    is_nobodys: bool  # Nothing in it, at any depth, is an entrant or a saved run.


class Views:
    def __init__(self, strategy: re.Pattern[str], private: Iterable[str]) -> None:
        self.strategy, self._private = strategy, {Path(each).resolve() for each in private}
        self._files = 0
        self.owners: dict[Path, Student] = {}  # Of the files that are known to be a student's.
        self._shared_in, self._text_of = cache(self._shared), cache(_text_of)
        self.files = cache(self._files_of)

    def _files_of(self, source: FileSource) -> set[Path]:
        """All of its own submission. Of a shared folder, all but other entrants and secrets."""
        own, root = Path(source.path), Path(source.root)

        def is_for_it(path: Path) -> bool:
            return path not in self.owners or self.owners[path] == self.owners.get(own)

        files = {own, *(self._all_in(Path(source.submission)) if source.submission else ())}
        around = [self._shared_in(each) for each in own.parents if each.is_relative_to(root)]
        files.update(*(filter(is_for_it, each.data) for each in around))
        # A code file that nothing names is no helper. It is somebody's attempt at a strategy.
        unnamed, texts = set(filter(is_for_it, chain(*(e.code for e in around)))), [source.text]
        texts += [self._text_of(path) for path in files if CODE_ENDING.search(path.name)]
        for text in texts:  # Which grows.
            words = {*re.findall(r"[\w-]+", text), "__init__"}
            named = {path for path in unnamed if path.stem in words}
            files, unnamed = files | named, unnamed - named
            texts += map(self._text_of, named)
        return files

    def missed_by(self, source: FileSource) -> list[Path]:
        """The files that it imports or names in quotes, which are there but are hidden from it."""
        imports = re.findall(r"(?m)^[ \t]*(?:from|import)[ \t]+([\w.]+)", source.text)
        names = [f"{name.replace('.', '/')}.py" for name in imports]
        names += re.findall(r"""["']([\w./-]{1,200})["']""", source.text)
        paths = (Path(os.path.normpath(Path(source.path).parent / name)) for name in names)
        return sorted({p for p in paths if os.path.isfile(p) and p not in self.files(source)})

    def _entries(self, folder: Path) -> list[Path]:
        paths = list(folder.iterdir()) if os.access(folder, os.R_OK | os.X_OK) else []
        self._files += len(paths)
        if self._files > 10 * MAX_ZIP_FILES:
            raise TournamentError(
                f"{flag('sandbox')} can show entrants {10 * MAX_ZIP_FILES:,} files, and {folder} "
                "takes them past that. Move the entrants to a folder of their own."
            )
        return [
            path
            for path in paths
            if not (path.is_symlink() or path in self._private)
            if path.is_file() or (path.is_dir() and not is_ignored(path))
        ]

    def _all_in(self, folder: Path) -> Iterator[Path]:
        for path in self._entries(folder):
            yield from self._all_in(path) if path.is_dir() else [path]

    def _shared(self, folder: Path) -> _Shared:
        data, code, is_nobodys = list[Path](), list[Path](), True
        for path in self._entries(folder):
            if path.is_dir():
                if (within := self._shared_in(path)).is_nobodys:
                    data += within.data
                    code += within.code
                is_nobodys &= within.is_nobodys
            elif path.name in _RECORDS or is_java(path.name) or self._is_an_entrant(path):
                is_nobodys = False
            elif not (path.name.startswith(".") or path.name.lower().endswith(_OPAQUE)):
                is_code = CODE_ENDING.search(path.name) and not path.name.startswith("_")
                (code if is_code else data).append(path)
        return _Shared(data, code, is_nobodys)

    def _is_an_entrant(self, path: Path) -> bool:
        """Or a copy of one, under any ending."""
        text = self._text_of(path) if CODE_ENDING.search(path.name) else peek(path)
        return not path.name.startswith(("_", ".")) and bool(self.strategy.search(text))


def _text_of(path: Path) -> str:
    return read_file(path, None).text
