"""Keeps each student's latest work, when they are in several downloads or folders."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from tournament.entrants.entrant import Entrant
from tournament.entrants.notices import Notice
from tournament.messages.finding import EarlierWorkReplaced, NamesakeReplaced
from tournament.messages.message import Message
from tournament.submissions.roster import Roster
from tournament.submissions.roster_file import Row
from tournament.submissions.search import Skipped
from tournament.submissions.sources import Origin, Source, Student

_COPY_MARK = re.compile(r" ?\((\d{1,4})\)")  # A browser saves a second a.zip as a (1).zip.


@dataclass(eq=False)
class _Work:
    """What one student has in one download."""

    student: Student
    origin: Origin
    sources: list[Source]
    row: Row | None = None


class _Place(NamedTuple):
    """Where a download comes among the others. The highest is the latest."""

    named: int
    copy: int


class LatestWork:
    """Takes sources in the order in which the user named them."""

    def __init__(self, sources: Sequence[Source], roster: Roster | None) -> None:
        self.replaced_sources: list[Source] = []
        self._replaced: set[tuple[str | None, Origin | None]] = set()
        self._other_ids: dict[str, tuple[str, ...]] = {}
        self._messages: dict[str, Message] = {}
        works = _works_in(sources)
        self._places = _places_of([work.origin.folder for work in works])
        if len({work.origin for work in works}) < 2:
            return
        if roster:
            _find_rows(works, roster)
        for theirs in _by_person(works, roster):
            self._keep_latest(theirs)

    def counts(self, file: Source | Skipped) -> bool:
        return (file.owner, file.origin) not in self._replaced

    def with_other_ids(self, source: Source) -> Source:
        """Keeps what one download showed of who its student is, for when all are matched as one."""
        if not source.student or source.student.key not in self._other_ids:
            return source
        other_ids = self._other_ids[source.student.key]
        return replace(source, student=source.student._replace(other_ids=other_ids))

    def notices_for(self, entrants: Sequence[Entrant]) -> list[Notice]:
        return [
            entrant.notice(self._messages[entrant.student.key])
            for entrant in entrants
            if entrant.student and entrant.student.key in self._messages
        ]

    def _keep_latest(self, works: list[_Work]) -> None:
        works = sorted(works, key=lambda work: self._places[work.origin.folder])
        if all(work.origin.order_is_time for work in works):
            works.sort(key=lambda work: max(source.order for source in work.sources))
        latest = works[-1]
        key = latest.student.key
        if latest.row:
            self._other_ids[key] = latest.row.lasting_ids
        earlier = [work for work in works if work.origin.folder != latest.origin.folder]
        for work in earlier:
            self._replaced.add((work.student.key, work.origin))
            self.replaced_sources += work.sources
        if not latest.row and any(work.student.id != latest.student.id for work in earlier):
            self._messages[key] = NamesakeReplaced(_folders_of(earlier))
        elif different := [work for work in earlier if _code_of(work) != _code_of(latest)]:
            self._messages[key] = EarlierWorkReplaced(_folders_of(different))


def _works_in(sources: Sequence[Source]) -> list[_Work]:
    works: dict[tuple[str, Origin], _Work] = {}
    for source in sources:
        if source.student and source.origin:
            new = _Work(source.student, source.origin, [])
            works.setdefault((source.student.key, source.origin), new).sources.append(source)
    return list(works.values())


def _places_of(folders: list[str]) -> dict[str, _Place]:
    """A shell's `*.zip` puts `a (1).zip` before `a.zip`, though it is the later."""
    firsts: dict[str, int] = {}
    places = {}
    for folder in dict.fromkeys(folders):
        first = firsts.setdefault(_COPY_MARK.sub("", folder), len(firsts))
        places[folder] = _Place(first, max(map(int, _COPY_MARK.findall(folder)), default=0))
    return places


def _find_rows(works: list[_Work], roster: Roster) -> None:
    """Ids of one kind are judged together. Two in one download cannot both have one row."""
    by_kind_of_id = defaultdict(list)
    for work in works:
        origin = work.origin
        by_kind_of_id[origin.system if origin.has_lasting_ids else origin].append(work)
    for alike in by_kind_of_id.values():
        rows = roster.claims([work.student for work in alike])
        for work in alike:
            work.row = rows.get(work.student.key)
    for work in works:
        namesakes = roster.with_name(work.student.name)
        if not work.row and not work.origin.has_lasting_ids and len(namesakes) == 1:
            [work.row] = namesakes  # The roster's numbers are those of another assignment.
    claims = Counter((work.row, work.origin.folder) for work in works)
    for work in works:
        if claims[work.row, work.origin.folder] > 1:
            work.row = None


def _by_person(works: list[_Work], roster: Roster | None) -> list[list[_Work]]:
    names_that_last = _names_that_last(works)

    def person_behind(work: _Work) -> Hashable:
        """Returns the surest sign of whose work it is, which is equal for all of one person's."""
        student, origin = work.student, work.origin
        if work.row:
            return work.row
        if origin.has_lasting_ids and student.id:
            return origin.system, student.id
        if student.name in names_that_last and not (roster and roster.with_name(student.name)):
            return origin.system, student.name, None
        return student.key

    by_person = defaultdict(list)
    for work in works:
        by_person[person_behind(work)].append(work)
    return list(by_person.values())


def _names_that_last(works: list[_Work]) -> set[str]:
    """Where ids do not last, finds the names that seem to be one student's in every download.

    Two downloads that share few names are two classes, in which a shared name is a namesake.
    """
    names: defaultdict[Origin, Counter[str]] = defaultdict(Counter)
    for work in works:
        if not work.origin.has_lasting_ids:
            names[work.origin][work.student.name] += 1
    origins = defaultdict(list)
    for origin, counts in names.items():
        for name in counts:
            origins[name].append(origin)

    @cache
    def are_one_class(first: Origin, second: Origin) -> bool:
        smaller = min(len(names[first]), len(names[second]))
        return len(names[first].keys() & names[second].keys()) >= smaller / 2

    return {
        name
        for name, theirs in origins.items()
        if all(names[origin][name] == 1 for origin in theirs)
        and all(are_one_class(*pair) for pair in pairwise(theirs))
    }


def _code_of(work: _Work) -> set[str]:
    return {source.sha256 for source in work.sources}


def _folders_of(works: list[_Work]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(work.origin.folder for work in works))
