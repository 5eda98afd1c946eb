"""Finds what a typed path leads to: a file, a folder, a zip, a file in a zip, or a pattern."""

import glob
import os
import re
from difflib import get_close_matches
from functools import cache
from pathlib import Path, PureWindowsPath

from tournament.entrants.unknown import UnknownName
from tournament.submissions.downloads import may_be_handed_in
from tournament.submissions.search import Contents, Search
from tournament.submissions.sources import Source, as_shown
from tournament.submissions.zips import is_zip
from tournament.support.errors import UsageError, flag
from tournament.support.text import listed
from tournament.support.usual_folders import STRATEGIES, strategies_folder

_WILDCARD = re.compile(r"[*?]")
_SEPARATOR = re.compile(r"[/\\]")
_WITHIN_STRATEGIES = re.compile(rf"^(\.[/\\])?{STRATEGIES}[/\\]")


class TypedPaths:
    """It searches each folder or zip once, however many paths lead into it."""

    def __init__(self, search: Search) -> None:
        self._search = search
        self._all_in = cache(self._search_in)

    def contents_of(self, typed: str) -> Contents | None:
        """Returns None if it is no path, and so may be a strategy's name."""
        if not typed:
            return None
        # Windows' shells leave `~` and wildcards to each program.
        path = Path(typed if os.path.lexists(typed) else os.path.expanduser(typed))
        if contents := self._at(path):
            return contents
        if _WILDCARD.search(typed) and (contents := self._matching(path)):
            return contents
        if self._is_meant_as_a_path(typed):
            suggestion = self._suggestion_for(path)
            raise UnknownName(f"There is no file or folder {typed!r}.", suggestion)
        return None

    def near(self, typed: str) -> list[str]:
        """Lists the files that a path would lead to with its ending, or from another folder."""
        if not typed or os.path.lexists(typed):
            return []
        endings = [ending for each in self._search.file_types.all for ending in each.endings]
        among_strategies = strategies_folder() / _WITHIN_STRATEGIES.sub("", typed)
        for place in (typed, among_strategies.as_posix()):
            files = [place + ending for ending in ["", *endings, ".zip"]]
            if found := list(filter(os.path.isfile, files)):
                return found
        return []

    def _suggestion_for(self, path: Path) -> str:
        """Compares the names alone, since a folder or an ending in common makes any two alike."""
        nearby: dict[str, Path] = {}
        for folder in (strategies_folder(), path.parent):
            for file in sorted(folder.iterdir()) if os.path.isdir(folder) else []:
                if file.suffix == path.suffix or file.stem.casefold() not in nearby:
                    nearby[file.stem.casefold()] = file
        wanted = PureWindowsPath(path).stem.casefold()  # It takes either kind of slash.
        nearest = get_close_matches(wanted, nearby, n=1)
        return f" Did you mean {str(nearby[nearest[0]])!r}?" if nearest else ""

    def _is_meant_as_a_path(self, typed: str) -> bool:
        has_an_ending = typed.endswith(".zip") or self._search.file_types.is_code(typed)
        return has_an_ending or bool(_SEPARATOR.search(typed))

    def _matching(self, pattern: Path) -> Contents | None:
        contents = Contents()
        for match in sorted(glob.glob(str(pattern), recursive=True)):
            contents.extend(self._at(Path(match)) or Contents())
        return contents if contents.sources else None

    def _at(self, path: Path) -> Contents | None:
        if os.path.isdir(path) or is_zip(path):
            return self._whole(path)
        if sources := self._within_a_zip(path) or self._within_a_download(path):
            return Contents(sources)
        if os.path.lexists(path):
            return Contents([self._search.one_file(path, as_shown(path))])
        return None

    def _whole(self, path: Path) -> Contents:
        contents = self._all_in(path)
        if contents.sources:
            return contents
        if self._search.only:
            wanted = f"that match {flag('file')} {self._search.only}"
        else:
            wanted = f"(names ending in {listed(self._search.file_types.usual_endings, 'or')})"
        complaint = f"{as_shown(path)} holds no strategy files {wanted}."
        if contents.skipped:
            complaint += f" {contents.skipped[0].file} is skipped: {contents.skipped[0].why}"
        raise UsageError(complaint)

    def _within_a_zip(self, path: Path) -> list[Source]:
        """A path that a run has printed may lead into a zip."""
        zips = [parent for parent in path.parents if is_zip(parent)]
        return self._under(path, zips[-1]) if zips else []

    def _within_a_download(self, path: Path) -> list[Source]:
        """One file of a download needs its helpers, with their own names restored."""
        if not (os.path.lexists(path) and may_be_handed_in(path.name)):
            return []
        return [source for source in self._under(path, path.parent) if source.student]

    def _under(self, path: Path, around: Path) -> list[Source]:
        start = f"{as_shown(path)}/"
        return [s for s in self._all_in(around).sources if f"{s.file}/".startswith(start)]

    def _search_in(self, path: Path) -> Contents:
        return self._search.all_in(path, as_shown(path))
