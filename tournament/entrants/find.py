"""Turns what a user names (files, folders, zips, names, functions, arrays) into entrants.

request.py gathers what was asked for, which runs no code. That is loaded here, and then narrowed
down to one entrant for each student. A name that is only known from the latest run's standings,
such as a student's, comes as a `Recall`, and is loaded last.
"""

import os
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from tournament.entrants.catalogue import Catalogue
from tournament.entrants.entrant import Entrant
from tournament.entrants.importers import without_importers
from tournament.entrants.lineup import Lineup
from tournament.entrants.loader import Build, Loader, build
from tournament.entrants.naming import told_apart
from tournament.entrants.notices import Notice
from tournament.entrants.parameters import split_parameters, with_parameters
from tournament.entrants.recall import Recall, meanings_of, with_advice
from tournament.entrants.request import Request, gather
from tournament.entrants.resubmissions import LatestWork
from tournament.entrants.students import enrolled, one_each
from tournament.entrants.suggest import entry_advice
from tournament.entrants.unknown import UnknownName
from tournament.messages.files import some_of
from tournament.messages.finding import NamesHiddenFiles
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.submissions.downloads import may_be_handed_in
from tournament.submissions.roster import Roster
from tournament.submissions.roster_file import read_roster
from tournament.submissions.search import Search
from tournament.submissions.zips import is_zip
from tournament.support.errors import UsageError, flag

MAX_ENTRANTS = 10_000


def find(
    typed: Sequence[object],
    options: Options,
    pool: Pool,
    *,
    began_with: Collection[str] | None = None,
    build: Build = build,
) -> Lineup:
    """With nothing typed, it finds ./strategies, installed packages and the built-ins.

    A resumed run leaves out the files that it did not begin with.
    """
    roster = Roster(read_roster(options.roster)) if options.roster else None
    # The size is checked as soon as each count is known, so that too many are refused quickly.
    catalogue = Catalogue(options, pool, options.file, roster, build)
    if len(typed) > MAX_ENTRANTS:
        _check_size(_separately_named(typed, catalogue.search))
    request = gather(typed, catalogue, options.rules, began_with)
    latest = LatestWork([source for source, _ in request.sources], roster)
    request = request.only(latest)
    _check_size(request.size())
    lineup = _one_for_each_student(_load(request, catalogue, options), catalogue.loader, latest)
    lineup = _with_recalled(lineup, request.recalls, options, pool)
    if roster:
        lineup = enrolled(lineup, roster)
    lineup = lineup._replace(notes=lineup.notes + _about_hidden_files(lineup, catalogue.loader))
    if not typed:
        lineup = _with_built_ins(lineup, catalogue)
    _check_size(len(lineup.entrants))
    return lineup.settled(catalogue.loader.helpers)


def find_one(
    typed: object, options: Options, pool: Pool, role: str, build: Build = build
) -> Entrant:
    """`role` is what an error calls the entrant, such as "--baseline"."""
    entrants = find([typed], replace(options, file=None, roster=None), pool, build=build).entrants
    if len(entrants) == 1:
        return entrants[0]
    names = tuple(entrant.name for entrant in entrants)
    which = f": {some_of(names)}" if names else ""
    raise UsageError(f"{role} must be one strategy, but that names {len(names)}{which}.")


def find_baseline(
    typed: object, lineup: Lineup, options: Options, pool: Pool, build: Build = build
) -> Entrant:
    """Finds a strategy or a file, or else one of the lineup, or else one of the latest run."""
    role = flag("baseline")
    if not isinstance(typed, str | Recall):
        return find_one(typed, options, pool, role, build)
    try:
        return find_one(str(typed), options, pool, role, build)
    except UnknownName as error:
        names = [entrant.name for entrant in told_apart(lineup.entrants)]
        meanings = meanings_of(str(typed), names)
        if len(meanings) == 1:
            [(name, parameters)] = meanings
            return with_parameters(lineup.entrants[names.index(name)], parameters)
        advised = with_advice(error, str(typed), names)
    if isinstance(typed, Recall) and not meanings and typed.meanings():
        return find_one(typed, options, pool, role)
    raise advised


def built_in(name: str, options: Options, pool: Pool) -> Entrant:
    """Returns a yardstick, which no file of the user's replaces."""
    [entrant] = Catalogue(options, pool).built_in_named(name)
    return entrant


def with_built_ins(lineup: Lineup, options: Options, pool: Pool) -> Lineup:
    return _with_built_ins(lineup, Catalogue(options, pool))


def _with_recalled(
    lineup: Lineup, recalls: list[tuple[Recall, UsageError]], options: Options, pool: Pool
) -> Lineup:
    """Adds those that were named as in an earlier run, unless they have entered already."""

    def entrants_in(file: str) -> list[Entrant]:
        return find([file], replace(options, file=None, roster=None), pool).entrants

    entrants, sources = list(lineup.entrants), list(lineup.sources)
    files_named = {source.file for source in lineup.sources}
    names: set[str] = set()
    for recall, error in recalls:
        entrant = recall.entrant(error, entrants_in)
        has_entered = entrant.source.file in files_named and not entrant.parameters
        if not has_entered and entrant.name not in names:
            names.add(entrant.name)
            entrants.append(entrant)
            sources.append(entrant.source)
    return lineup._replace(entrants=entrants, sources=sources)


def _load(request: Request, catalogue: Catalogue, options: Options) -> Lineup:
    singles = []
    for single in request.singles:
        if isinstance(single, Entrant):
            singles.append(single)
        else:
            singles += [with_parameters(e, single.parameters) for e in catalogue.named(single.name)]
    sources = [source for source, _ in request.sources]
    # This loads them all side by side. The loader keeps them, so asking again below costs nothing.
    as_offered = catalogue.loader.entrants_in(sources)
    from_sources = [
        with_parameters(entrant, parameters)
        for source, parameters in request.sources
        for entrant in catalogue.loader.entrants_in([source])
    ]
    distinct = {entrant.identity: entrant for entrant in [*singles, *from_sources]}
    return Lineup(
        entrants=[entrant.if_complete() for entrant in distinct.values()],
        notes=[] if options.entry else entry_advice([e for e in as_offered if e.source.file]),
        skipped=request.skipped,
        sources=sources + [entrant.source for entrant in singles],
        missing=[],
    )


def _one_for_each_student(lineup: Lineup, loader: Loader, latest: LatestWork) -> Lineup:
    entrants, importing = without_importers(lineup.entrants, loader.imports, loader.file_types)
    entrants, passed_over = one_each(entrants, loader.imports, loader.file_types)
    return lineup._replace(
        entrants=entrants,
        notes=[*lineup.notes, *importing, *passed_over, *latest.notices_for(entrants)],
        sources=[*lineup.sources, *latest.replaced_sources],  # A resumed run needs these again.
    )


def _about_hidden_files(lineup: Lineup, loader: Loader) -> list[Notice]:
    return [
        entrant.notice(NamesHiddenFiles(tuple(path.name for path in hidden)))
        for entrant in lineup.entrants
        if (hidden := loader.hidden_from(entrant.source))
    ]


def _with_built_ins(lineup: Lineup, catalogue: Catalogue) -> Lineup:
    built_ins, replacing = catalogue.built_ins_besides(lineup.entrants)
    return lineup._replace(entrants=lineup.entrants + built_ins, notes=lineup.notes + replacing)


def _separately_named(typed: Sequence[object], search: Search) -> int:
    """Counts what was typed, without reading it. A download's files may be one student's."""
    items = [item.typed if isinstance(item, Recall) else item for item in typed]
    paths = {os.path.normpath(item) for item in items if isinstance(item, str | os.PathLike)}
    paths = {path for path in paths if not may_be_handed_in(os.path.basename(path))}
    if not search.roster:
        return len(paths)
    # Any number of files may be the same student's, and only its contents tell whose a folder is.
    owners = set()
    for typed_path in paths:
        path = Path(split_parameters(typed_path)[0])
        if student := search.student_at(path):
            owners.add(student.key)
        elif not (os.path.isdir(path) or is_zip(path)):
            owners.add(typed_path)
    return len(owners)


def _check_size(entrants: int) -> None:
    if entrants > MAX_ENTRANTS:
        raise UsageError(f"A run can have {MAX_ENTRANTS:,} entrants; this one has {entrants:,}.")
