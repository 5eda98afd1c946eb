"""Turns what a user names (files, folders, zips, names, functions) into candidates."""

import os
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from tournament.entrants.catalogue import Catalogue
from tournament.entrants.entrant import Candidate, Entrant, Notice, Rejection
from tournament.entrants.settings import MAX_ENTRANTS
from tournament.entrants.specs import split_spec, with_settings
from tournament.entrants.venue import Venue
from tournament.pig.strategy import ARGUMENTS, FUNCTION_NAME, Entry, likely_argument
from tournament.players.messages import Fault
from tournament.plugins.folders import Found, Skipped, unpack
from tournament.plugins.sources import PYTHON_ENDING, Source, as_shown, read_file, spelling
from tournament.support.console import say
from tournament.support.errors import UsageError, did_you_mean
from tournament.support.text import counted, listed


class Roster:
    """Creating one finds the files, which is quick; `candidates` then loads them.

    With `only`, any other file is left out: a resumed run keeps the field that it began with.
    """

    def __init__(
        self,
        venue: Venue,
        entrants: Sequence[object],
        catalogue: Catalogue | None = None,
        only: Collection[str] | None = None,
    ) -> None:
        self.catalogue = catalogue or Catalogue(venue)
        self.notes: list[Notice] = []
        self._venue, self._only = venue, only
        self._is_default = not entrants
        self._skipped: list[Skipped] = []
        self._named: list[Candidate] = []
        self._sources: list[tuple[Source, Mapping[str, object]]] = []
        if self._is_default:
            self._add_found(self.catalogue.local, {})
            self._sources += [(source, {}) for source in self.catalogue.installed]
        for entrant in entrants:
            self._add(entrant)
        _check_size(len(self._sources) + len(self._named))

    @property
    def sources(self) -> list[Source]:
        return [source for source, _ in self._sources] + [each.source for each in self._named]

    def _add(self, entrant: object) -> None:
        if not isinstance(entrant, str | os.PathLike):
            from tournament.plugins.objects import object_source

            self._sources.append((object_source(entrant), {}))
            return
        name, settings = split_spec(os.fspath(entrant))
        path = Path(name)
        if name and os.path.isdir(path):
            self._add_folder(path, as_shown(path), settings)
        elif os.path.isfile(path) and path.suffix.lower() == ".zip":
            scratch = self._venue.scratch_folder()
            unpack(path, scratch)
            self._add_folder(scratch, as_shown(path), settings)
        elif name and os.path.lexists(path):
            self._sources.append((read_file(path, as_shown(path)), settings))
        elif re.search(r"[/\\]|\.zip$", name) or PYTHON_ENDING.search(name):
            nearby = path.parent.iterdir() if os.path.isdir(path.parent) else []
            hint = did_you_mean(str(path), map(str, nearby))
            raise UsageError(f"There is no file or folder {name!r}.{hint}")
        else:
            self._named += [with_settings(each, settings) for each in self.catalogue.named(name)]

    def _add_folder(self, folder: Path, shown: str, settings: Mapping[str, object]) -> None:
        found = self.catalogue.search(folder, shown)
        if not found.sources:
            why = "".join(f" {each.file} is skipped: {each.why}." for each in found.skipped[:1])
            raise UsageError(f"{shown} holds no strategy files (names ending in .py).{why}")
        self._add_found(found, settings)

    def _add_found(self, found: Found, settings: Mapping[str, object]) -> None:
        self._skipped += found.skipped
        for source in found.sources:
            if self._only is None or source.file in self._only:
                self._sources.append((source, settings))
            else:
                say(f"Leaving out {source.file}, which arrived after this run began.")

    def candidates(self) -> list[Candidate]:
        """Everything offered, each once. A source that failed to load is one candidate."""
        self.catalogue.candidates([source for source, _ in self._sources])
        found = self._named + [
            with_settings(candidate, settings)
            for source, settings in self._sources
            for candidate in self.catalogue.candidates([source])
        ]
        found = list({candidate.identity: candidate for candidate in found}.values())
        if self._is_default:
            found += self.built_ins_besides(found)
        _check_size(len(found))
        return found

    def built_ins_besides(self, own: Sequence[Candidate]) -> list[Candidate]:
        built_ins, notes = self.catalogue.remaining_built_ins(own)
        self.notes += notes
        return built_ins

    def only_candidate(self, role: str) -> Candidate:
        found = [each for each in self.candidates() if not self.is_helper(each)]
        if len(found) != 1:
            names = [each.name for each in found]
            some = (
                f": {listed(names if len(names) < 7 else [*names[:5], 'others'])}" if names else ""
            )
            raise UsageError(f"{role} must be one strategy, but that names {len(found)}{some}.")
        return found[0]

    def note_helpers(self, outcomes: Sequence[Entrant | Rejection]) -> None:
        """Some helpers are imported only in play, so they show only once entrants are examined."""
        for outcome in outcomes:
            self.catalogue.helpers.update(outcome.helpers if isinstance(outcome, Entrant) else ())

    def is_helper(self, candidate: Candidate) -> bool:
        """Whether it holds no strategy because its job is to be imported by one."""
        fault = candidate.offer
        # A line is given where something looks like a misnamed or misplaced strategy.
        is_empty = isinstance(fault, Fault) and fault.functions is not None and not fault.line
        return is_empty and candidate.source.path in self.catalogue.helpers

    def notices(self) -> list[Notice]:
        """Call this last: only by then is it known which skipped files are helpers."""
        entered = {source.path for source in self.sources} | self.catalogue.helpers
        skipped = [
            Notice(spelling(Path(each.file).name), each.file, f"not entered: {each.why}.")
            for each in self._skipped
            if each.path not in entered
        ]
        advice = [Notice("--entry", None, text)] if (text := self._entry_advice()) else []
        return list(dict.fromkeys([*advice, *self.notes, *skipped]))

    def _entry_advice(self) -> str:
        """Suggest --entry if no file has `should_roll`, but most share another function."""
        files = self.catalogue.candidates([source for source, _ in self._sources if source.file])
        faults = [each.offer for each in files if isinstance(each.offer, Fault)]
        defined = [item for fault in faults for item in (fault.functions or {}).items() if item[1]]
        if self._venue.settings.entry or len(faults) < len(files) or not defined:
            return ""
        [(name, count)] = Counter(name for name, _ in defined).most_common(1)
        [(theirs, _)] = Counter(args for each, args in defined if each == name).most_common(1)
        if count <= len(files) / 2:
            return ""
        return (
            f"no file has {FUNCTION_NAME}, but {Entry(name, theirs)} is in "
            f"{counted(count, 'file')}. "
            f'Try --entry "{Entry(name, _guess_arguments(theirs))}", '
            "after checking the order of the arguments."
        )


def _guess_arguments(theirs: Sequence[str]) -> tuple[str, ...]:
    guesses = tuple(likely_argument(name) or "score" for name in theirs)
    return guesses if len(set(guesses)) == len(guesses) else ARGUMENTS[: len(theirs)]


def _check_size(entrants: int) -> None:
    if entrants > MAX_ENTRANTS:
        raise UsageError(f"A run can have {MAX_ENTRANTS:,} entrants; this one has {entrants:,}.")
