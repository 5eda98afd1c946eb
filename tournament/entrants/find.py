"""Turns what a user names (files, folders, zips, names, functions) into entrants."""

import glob
import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tournament.entrants.arrays import array_entrant, is_array
from tournament.entrants.entrant import Entrant
from tournament.entrants.names import Names
from tournament.entrants.notices import Notice
from tournament.entrants.parameters import split_parameters, with_parameters
from tournament.entrants.students import enrolled, one_each, without_importers
from tournament.entrants.suggest import entry_advice
from tournament.entrants.unknown import UnknownName
from tournament.messages.message import Worded
from tournament.options.options import Options
from tournament.plugins.installed import package_sources
from tournament.processes.pool import Pool
from tournament.submissions.downloads import may_be_handed_in
from tournament.submissions.roster import Roster
from tournament.submissions.search import Contents, Search, Skipped
from tournament.submissions.sources import (
    CODE_ENDING,
    Source,
    Student,
    as_shown,
    read_file,
    spelling,
)
from tournament.submissions.unpacking import is_zip
from tournament.support.console import log
from tournament.support.errors import UsageError, did_you_mean, flag
from tournament.support.text import listed

MAX_ENTRANTS = 10_000


class Found(NamedTuple):
    entrants: list[Entrant]  # Each once. Two may still have one name.
    notes: list[Notice]
    skipped: list[Skipped]
    sources: list[Source]  # All that were loaded, helpers too.
    missing: list[Student]  # On the roster, with no submission.

    def settled(self, helpers: Iterable[str] = ()) -> "Found":
        """Without the files that turn out to be helpers. Some show only once games are played."""
        used = set(helpers)
        return self._replace(
            entrants=[
                each
                for each in self.entrants
                if each.student or not (each.is_empty and each.source.path in used)
            ],
            skipped=[each for each in self.skipped if each.path not in used],
        )

    @property
    def notices(self) -> list[Notice]:
        entered = {source.path for source in self.sources}
        names = {each.source.student: each.name for each in self.entrants if each.student}
        skipped = [
            Notice(
                names.get(each.student) or spelling(Path(each.file).name),
                each.file,
                Worded(f"not entered: {each.why}."),
            )
            for each in self.skipped
            if each.path not in entered
        ]
        return list(dict.fromkeys([*self.notes, *skipped]))


def find(
    typed: Sequence[object],
    options: Options,
    pool: Pool,
    *,
    began_with: Collection[str] | None = None,
) -> Found:
    """With nothing typed: ./strategies, installed packages and the built-ins.

    A resumed run leaves out the files that it did not begin with.
    """
    students = Roster(options.roster) if options.roster else None
    names = Names(options, pool, options.file, students)
    entrants, skipped, paths = [], [], _Paths(names.search)
    sources: list[tuple[Source, dict[str, object]]] = []

    def add(contents: Contents, parameters: dict[str, object]) -> None:
        skipped.extend(contents.skipped)
        for source in contents.sources:
            if began_with is None or (source.file or source.name) in began_with:
                sources.append((source, parameters))
            else:
                log.info("Leaving out %s, which arrived after this run began.", source.file)

    if not typed:
        add(names.local, {})
        sources += [(source, {}) for source in package_sources()]
    repeats: Counter[int] = Counter()
    for each in typed:
        if is_array(each):
            entrants.append(array_entrant(each, options.rules, repeats[id(each)]))
            repeats[id(each)] += 1
            continue
        if not isinstance(each, str | os.PathLike):
            from tournament.plugins.objects import object_source

            sources.append((object_source(each), {}))
            continue
        name, parameters = split_parameters(os.fspath(each))
        if found := list(paths.named(name)):
            for contents in found:
                add(contents, parameters)
        else:
            entrants += [with_parameters(named, parameters) for named in names.named(name)]
    _check_size(len({source.student or source for source, _ in sources}) + len(entrants))
    loaded = [source for source, _ in sources] + [each.source for each in entrants]
    files = [e for e in names.offered_by([source for source, _ in sources]) if e.source.file]
    notes = [] if options.entry else entry_advice(files)
    for source, parameters in sources:
        entrants += [with_parameters(each, parameters) for each in names.offered_by([source])]
    entrants = [each.if_complete() for each in {e.identity: e for e in entrants}.values()]
    entrants, importing = without_importers(entrants, names.imports)
    entrants, passed_over = one_each(entrants, names.imports, names.search.strategy)
    entrants, unmatched, missing = enrolled(entrants, students) if students else (entrants, [], [])
    renamed = {each.source.student.name: each.name for each in entrants if each.source.student}
    passed_over = [each._replace(name=renamed[each.name]) for each in passed_over]
    notes += importing + passed_over + unmatched
    for each in entrants:
        if hidden := [path.name for path in names.hidden_from(each.source)]:
            notes.append(
                each.notice(Worded(f"names {listed(hidden)}, which the sandbox hides from it."))
            )
    if not typed:
        built_ins, replacing = names.built_ins_besides(entrants)
        entrants, notes = entrants + built_ins, notes + replacing
    _check_size(len(entrants))
    return Found(entrants, notes, skipped, loaded, missing).settled(names.helpers)


def find_one(typed: object, options: Options, pool: Pool, role: str) -> Entrant:
    found = find([typed], replace(options, file=None, roster=None), pool).entrants
    if len(found) != 1:
        names = [each.name for each in found]
        some = f": {listed(names if len(names) < 7 else [*names[:5], 'others'])}" if names else ""
        raise UsageError(f"{role} must be one strategy, but that names {len(found)}{some}.")
    return found[0]


def built_in(name: str, options: Options, pool: Pool) -> Entrant:
    """A yardstick, which no file of the user's replaces."""
    [entrant] = Names(options, pool).named(name, built_in=True)
    return entrant


def with_built_ins(found: Found, options: Options, pool: Pool) -> Found:
    built_ins, replacing = Names(options, pool).built_ins_besides(found.entrants)
    return found._replace(entrants=found.entrants + built_ins, notes=found.notes + replacing)


class _Paths:
    def __init__(self, search: Search) -> None:
        self._search = search
        self._all_in = cache(lambda path: search(path, as_shown(path)))

    def named(self, name: str) -> Iterator[Contents]:
        """Nothing, if it is no path. Windows' shells leave wildcards and `~` to each program."""
        path = Path(name if os.path.lexists(name) else os.path.expanduser(name))
        if name and (contents := self._at(path)):
            yield contents
        elif re.search(r"[*?]", name) and (matches := sorted(glob.glob(str(path), recursive=True))):
            yield from filter(None, map(self._at, map(Path, matches)))
        elif re.search(r"[/\\]|\.zip$", name) or CODE_ENDING.search(name):
            nearby = path.parent.iterdir() if os.path.isdir(path.parent) else []
            hint = did_you_mean(str(path), map(str, nearby))
            raise UnknownName(f"There is no file or folder {name!r}.{hint}", hint)

    def _at(self, path: Path) -> Contents | None:
        shown = as_shown(path)
        if os.path.isdir(path) or is_zip(path):
            if not (contents := self._all_in(path)).sources:
                why = "".join(f" {e.file} is skipped: {e.why}." for e in contents.skipped[:1])
                only = self._search.only
                kind = (
                    f"that match {flag('file')} {only}"
                    if only
                    else "(names ending in .py or .java)"
                )
                raise UsageError(f"{shown} holds no strategy files {kind}.{why}")
            return contents
        # A path that a run has printed may lead into a zip, or need its helpers' names restored.
        around = next(filter(is_zip, reversed(path.parents)), None)
        if around or (os.path.lexists(path) and may_be_handed_in(path.name)):
            within = [
                source
                for source in self._all_in(around or path.parent).sources
                if f"{source.file}/".startswith(f"{shown}/") and (around or source.student)
            ]
            if within:
                return Contents(within, [])
        if not os.path.lexists(path):
            return None
        student = self._search.student_in(path.parts[-2:][::-1])
        return Contents([replace(read_file(path, shown), student=student)], [])


def _check_size(entrants: int) -> None:
    if entrants > MAX_ENTRANTS:
        raise UsageError(f"A run can have {MAX_ENTRANTS:,} entrants; this one has {entrants:,}.")
