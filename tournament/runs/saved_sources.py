"""Finds the source of each entrant of a saved run again, without running any."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tournament.entrants.catalogue import Catalogue
from tournament.entrants.parameters import split_parameters
from tournament.entrants.paths import TypedPaths
from tournament.plugins.installed import package_sources
from tournament.records.commands import typed_in
from tournament.records.results import Results
from tournament.records.rows import SavedEntrant
from tournament.submissions.own_work import OwnWork
from tournament.submissions.sources import Source
from tournament.support.errors import UsageError


class SavedSource(NamedTuple):
    """A source that a saved run may have entered, as it is today."""

    source: Source
    parameters: dict[str, object]  # Those that were typed after the path that leads to it.


class SavedSources:
    """Searches as the run did, since that settles whose a file is, and which others it may use."""

    def __init__(self, catalogue: Catalogue, run: Results) -> None:
        self._search = catalogue.search
        self._paths = TypedPaths(catalogue.search)
        if run.own_work is None:
            entered = self._typed_in(run.command)
        else:
            entered = self._handed_in(run.own_work)
        known_by_name = [*catalogue.local.sources, *package_sources()]
        self._found = entered + [SavedSource(source, {}) for source in known_by_name]

    def _typed_in(self, command: str) -> list[SavedSource]:
        found = []
        for text in typed_in(command).entrants:
            path, parameters = split_parameters(text)
            found += [SavedSource(source, parameters) for source in self._sources_at(path)]
        return found

    def _handed_in(self, pieces: Sequence[OwnWork]) -> list[SavedSource]:
        return [
            SavedSource(source, {})
            for piece in pieces
            for source in self._search.own_work(piece, Path.cwd()).sources
        ]

    def find(self, file: str, saved: SavedEntrant) -> SavedSource | None:
        """Return the entrant's source. A group's file has one for each member, so choose theirs."""
        candidates = [found for found in self._found if found.source.file == file]
        if not candidates:  # It was typed by its name in an earlier run, or the folder has moved.
            candidates = [SavedSource(source, {}) for source in self._sources_at(file)]

        def likeness(found: SavedSource) -> tuple[bool, bool]:
            return found.source.sha256 == saved.sha256, found.source.owner == saved.owner

        return max(candidates, key=likeness, default=None)

    def _sources_at(self, path: str) -> list[Source]:
        """List the sources at a path. If it has gone, that matters only to whoever was in it."""
        try:
            contents = self._paths.contents_of(path)
        except UsageError:
            return []
        return contents.sources if contents else []
