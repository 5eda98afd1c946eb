"""Turns what a user names (files, folders, zips, names, functions) into entrants."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from tournament.entrants.entrant import Entrant, Notice
from tournament.entrants.names import Names
from tournament.entrants.parameters import split_parameters, with_parameters
from tournament.pig.strategy import ARGUMENTS, FUNCTION_NAME, Entry, likely_argument
from tournament.players.launcher import Launcher
from tournament.players.protocol import Fault
from tournament.plugins.folders import Contents, Skipped, unpack
from tournament.plugins.installed import package_sources
from tournament.plugins.sources import PYTHON_ENDING, Source, as_shown, read_file, spelling
from tournament.support.console import log
from tournament.support.errors import UsageError, did_you_mean
from tournament.support.text import counted, listed

MAX_ENTRANTS = 10_000


class Found(NamedTuple):
    entrants: list[Entrant]  # Each once. Two may still have one name.
    notes: list[Notice]
    skipped: list[Skipped]
    sources: list[Source]  # All that were loaded, helpers too.

    def settled(self, helpers: Iterable[str] = ()) -> "Found":
        """Without the files that turn out to be helpers. Some show only once games are played."""
        used = set(helpers)

        def is_helper(entrant: Entrant) -> bool:
            # A line is given where something looks like a misnamed or misplaced strategy.
            fault = entrant.offer
            is_empty = isinstance(fault, Fault) and fault.functions is not None and not fault.line
            return is_empty and entrant.source.path in used

        return self._replace(
            entrants=[each for each in self.entrants if not is_helper(each)],
            skipped=[each for each in self.skipped if each.path not in used],
        )

    @property
    def notices(self) -> list[Notice]:
        entered = {source.path for source in self.sources}
        skipped = [
            Notice(spelling(Path(each.file).name), each.file, f"not entered: {each.why}.")
            for each in self.skipped
            if each.path not in entered
        ]
        return list(dict.fromkeys([*self.notes, *skipped]))


def find(
    typed: Sequence[object],
    launcher: Launcher,
    jobs: int | None = None,
    only: Collection[str] | None = None,
) -> Found:
    """With nothing typed: ./strategies, installed packages and the built-ins.

    With `only`, other files in folders are left out: a resumed run keeps those that it began with.
    """
    names, entrants, skipped = Names(launcher, jobs), [], []
    sources: list[tuple[Source, dict[str, object]]] = []

    def add(contents: Contents, parameters: dict[str, object]) -> None:
        skipped.extend(contents.skipped)
        for source in contents.sources:
            if only is None or source.file in only:
                sources.append((source, parameters))
            else:
                log.info("Leaving out %s, which arrived after this run began.", source.file)

    if not typed:
        add(names.local, {})
        sources += [(source, {}) for source in package_sources()]
    for each in typed:
        if not isinstance(each, str | os.PathLike):
            from tournament.plugins.objects import object_source

            sources.append((object_source(each), {}))
            continue
        name, parameters = split_parameters(os.fspath(each))
        path = Path(name)
        if name and (
            os.path.isdir(path) or (path.suffix.lower() == ".zip" and os.path.isfile(path))
        ):
            add(_contents(path, names, launcher), parameters)
        elif name and os.path.lexists(path):
            sources.append((read_file(path, as_shown(path)), parameters))
        elif re.search(r"[/\\]|\.zip$", name) or PYTHON_ENDING.search(name):
            nearby = path.parent.iterdir() if os.path.isdir(path.parent) else []
            hint = did_you_mean(str(path), map(str, nearby))
            raise UsageError(f"There is no file or folder {name!r}.{hint}")
        else:
            entrants += [with_parameters(named, parameters) for named in names.named(name)]
    _check_size(len(sources) + len(entrants))
    loaded = [source for source, _ in sources] + [each.source for each in entrants]
    files = [e for e in names.offered_by([source for source, _ in sources]) if e.source.file]
    notes = [] if launcher.entry else _entry_advice(files)
    for source, parameters in sources:
        entrants += [with_parameters(each, parameters) for each in names.offered_by([source])]
    entrants = list({each.identity: each for each in entrants}.values())
    if not typed:
        built_ins, replacing = names.built_ins_besides(entrants)
        entrants, notes = entrants + built_ins, notes + replacing
    _check_size(len(entrants))
    return Found(entrants, notes, skipped, loaded).settled(names.helpers)


def find_one(typed: object, launcher: Launcher, role: str) -> Entrant:
    found = find([typed], launcher).entrants
    if len(found) != 1:
        names = [each.name for each in found]
        some = f": {listed(names if len(names) < 7 else [*names[:5], 'others'])}" if names else ""
        raise UsageError(f"{role} must be one strategy, but that names {len(found)}{some}.")
    return found[0]


def built_in(name: str, launcher: Launcher) -> Entrant:
    """A yardstick, which no file of the user's replaces."""
    [entrant] = Names(launcher, None).named(name, built_in=True)
    return entrant


def with_built_ins(found: Found, launcher: Launcher, jobs: int | None) -> Found:
    built_ins, replacing = Names(launcher, jobs).built_ins_besides(found.entrants)
    return found._replace(entrants=found.entrants + built_ins, notes=found.notes + replacing)


def _contents(path: Path, names: Names, launcher: Launcher) -> Contents:
    folder, shown = path, as_shown(path)
    if not os.path.isdir(path):
        unpack(path, folder := launcher.scratch_folder())
    contents = names.search(folder, shown)
    if not contents.sources:
        why = "".join(f" {each.file} is skipped: {each.why}." for each in contents.skipped[:1])
        raise UsageError(f"{shown} holds no strategy files (names ending in .py).{why}")
    return contents


def _entry_advice(files: Sequence[Entrant]) -> list[Notice]:
    """Suggest --entry if no file has `should_roll`, but most share another function."""
    faults = [each.offer for each in files if isinstance(each.offer, Fault)]
    defined = [item for fault in faults for item in (fault.functions or {}).items() if item[1]]
    if len(faults) < len(files) or not defined:
        return []
    [(name, count)] = Counter(name for name, _ in defined).most_common(1)
    [(theirs, _)] = Counter(args for each, args in defined if each == name).most_common(1)
    guesses = tuple(likely_argument(argument) or "score" for argument in theirs)
    ours = guesses if len(set(guesses)) == len(guesses) else ARGUMENTS[: len(theirs)]
    advice = (
        f"no file has {FUNCTION_NAME}, but {Entry(name, theirs)} is in {counted(count, 'file')}. "
        f'Try --entry "{Entry(name, ours)}", after checking the order of the arguments.'
    )
    return [Notice("--entry", None, advice)] if count > len(files) / 2 else []


def _check_size(entrants: int) -> None:
    if entrants > MAX_ENTRANTS:
        raise UsageError(f"A run can have {MAX_ENTRANTS:,} entrants; this one has {entrants:,}.")
