"""What a user has asked to enter, sorted into names, arrays and sources. None of it is run."""

import os
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tournament.entrants.arrays import array_entrant, is_array
from tournament.entrants.catalogue import Catalogue
from tournament.entrants.entrant import Entrant
from tournament.entrants.parameters import join_parameters, split_parameters
from tournament.entrants.paths import TypedPaths
from tournament.entrants.recall import Recall
from tournament.entrants.resubmissions import LatestWork
from tournament.pig.rules import Rules
from tournament.plugins.installed import package_sources
from tournament.submissions.own_work import ClassWork
from tournament.submissions.search import Contents, Skipped
from tournament.submissions.sources import Source
from tournament.support.console import log
from tournament.support.errors import UsageError
from tournament.support.text import listed

Parameters = Mapping[str, object]


class TypedName(NamedTuple):
    name: str
    parameters: Parameters


class SourceToLoad(NamedTuple):
    source: Source
    parameters: Parameters


@dataclass
class Request:
    """What the user asked for, before any of it is loaded."""

    singles: list[TypedName | Entrant] = field(default_factory=list)  # Names, and arrays.
    sources: list[SourceToLoad] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    # Names that can only be from an earlier run, each with the error to give if they are not.
    recalls: list[tuple[Recall, UsageError]] = field(default_factory=list)

    def add(self, contents: Contents, parameters: Parameters) -> None:
        self.sources += [SourceToLoad(source, parameters) for source in contents.sources]
        self.skipped += contents.skipped

    def only(self, latest: LatestWork) -> "Request":
        """Leaves out the work that a later download replaces."""
        sources = [
            SourceToLoad(latest.with_other_ids(source), parameters)
            for source, parameters in self.sources
            if latest.counts(source)
        ]
        skipped = [file for file in self.skipped if latest.counts(file)]
        return replace(self, sources=sources, skipped=skipped)

    def size(self) -> int:
        """Counts a student once, whatever their files, and so anything that is typed twice."""
        names = {
            join_parameters(*single) for single in self.singles if isinstance(single, TypedName)
        }
        arrays = [single for single in self.singles if isinstance(single, Entrant)]
        sources = {
            source.owner or (source, join_parameters("", parameters))
            for source, parameters in self.sources
        }
        return len(names) + len(arrays) + len(sources)


def gather(
    typed: Sequence[object], catalogue: Catalogue, rules: Rules, began_with: Collection[str] | None
) -> Request:
    """Sorts out what each typed item is. With none, it takes ./strategies and the packages."""
    request = Request()
    if not typed:
        request.add(_without_latecomers(catalogue.local, began_with), {})
        request.add(Contents([*package_sources()]), {})
    paths = TypedPaths(catalogue.search)
    times_given: Counter[int] = Counter()
    for as_typed in typed:
        item = _file_meant(as_typed, paths, catalogue) or as_typed
        if isinstance(item, Recall) and (error := _why_unknown(item.typed, paths, catalogue)):
            request.recalls.append((item, error))
        elif isinstance(item, ClassWork):
            for work in item.pieces:
                request.add(catalogue.search.own_work(work, item.folder, item.copies.get(work)), {})
        elif is_array(item):
            request.singles.append(array_entrant(item, rules, times_given[id(item)]))
            times_given[id(item)] += 1
        elif isinstance(item, str | os.PathLike | Recall):
            text = item.typed if isinstance(item, Recall) else os.fspath(item)
            name, parameters = split_parameters(text)
            if contents := paths.contents_of(name):
                request.add(_without_latecomers(contents, began_with), parameters)
            else:
                request.singles.append(TypedName(name, parameters))
        else:
            from tournament.plugins.objects import object_source  # It is slow to import.

            request.add(Contents([object_source(item)]), {})
    return request


def _file_meant(item: object, paths: TypedPaths, catalogue: Catalogue) -> str | None:
    """Mends a path that lacks its folder or its ending, unless it means something as it is."""
    if not isinstance(item, str | Recall):
        return None
    name, parameters = split_parameters(str(item))
    files = paths.near(name)
    is_in_latest_run = isinstance(item, Recall) and item.meanings()
    if not files or is_in_latest_run or not _why_unknown(str(item), paths, catalogue):
        return None
    if len(files) > 1:
        raise UsageError(f"{name!r} could be {listed(files, 'or')}. Type one of those.")
    log.info("Taking %s to mean %s.", name, files[0])
    return join_parameters(files[0], parameters)


def _why_unknown(typed: str, paths: TypedPaths, catalogue: Catalogue) -> UsageError | None:
    """Returns None if it is a path, or the name of a strategy."""
    name, _ = split_parameters(typed)
    try:
        if not paths.contents_of(name):
            catalogue.named(name)
    except UsageError as error:
        return error
    return None


def _without_latecomers(contents: Contents, began_with: Collection[str] | None) -> Contents:
    if began_with is None:
        return contents
    sources = []
    for source in contents.sources:
        if (source.file or source.name) in began_with:
            sources.append(source)
        else:
            log.info("Leaving out %s, which arrived after this run began.", source.file)
    return Contents(sources, contents.skipped)
