"""Whose each of a run's warnings is, and how much of what was said a student may read."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from tournament.entrants.notices import Notice, Rejection
from tournament.messages.finding import RosterProblem, WorkLeftOut
from tournament.messages.message import Worded
from tournament.messages.run_warnings import PlaysIdentically, StoppedInPairing
from tournament.records.frames import rows_of
from tournament.records.results import Results
from tournament.records.rows import Standing
from tournament.submissions.sources import Student, new_student

WITHHELD = "one that may name a classmate is not shown here. Ask your teacher."
A_CLASSMATES_FILE = "a classmate's file"


class Caution(NamedTuple):
    """A warning, as an entrant's panel shows it."""

    message: str
    file: str | None = None


class _Entered(NamedTuple):
    """An entrant that was ranked or rejected."""

    name: str
    file: str | None
    owner: str | None


class Remarks:
    """A run's warnings, sorted by the entrant that each is about."""

    def __init__(self, run: Results) -> None:
        entered = _entered_in(run)
        self._files = {entrant.name: entrant.file for entrant in entered if entrant.file}
        # A student's warnings may be about any of their files, and under any of their names.
        by_owner = {entrant.owner: entrant.name for entrant in entered if entrant.owner}
        nobodys = {(entrant.name, entrant.file) for entrant in entered if not entrant.owner}
        self._notices: defaultdict[str, list[Notice]] = defaultdict(list)
        for notice in run.notices:
            if notice.owner in by_owner:
                self._notices[by_owner[notice.owner]].append(notice)
            elif (notice.name, notice.file) in nobodys:
                self._notices[notice.name].append(notice)
        self._left_out = [notice for notice in run.notices if notice.kind == WorkLeftOut.kind]

    def about(self, name: str) -> list[Notice]:
        return self._notices[name]

    def roster_doubts(self, name: str) -> list[str]:
        """Return the ways in which an entrant's student differs from the roster."""
        return [notice.message for notice in self.about(name) if notice.kind == RosterProblem.kind]

    def why_left_out(self, student: Student) -> tuple[str, ...]:
        """Say why a student is missing though they submitted work, if they did."""
        key = new_student(student.name, student.id).key  # A saved run has none for the missing.
        return tuple(notice.message for notice in self._left_out if notice.owner == key)

    def for_the_teacher(self, name: str) -> list[Caution]:
        """Return an entrant's warnings, but for two that its panel works out from the figures.

        A run gives each of those to only one of the entrants concerned, and a page tells them all.
        """
        return [
            Caution(notice.message, notice.file)
            for notice in self.about(name)
            if notice.kind not in (PlaysIdentically.kind, StoppedInPairing.kind)
        ]

    def for_the_student(self, name: str) -> list[Caution]:
        """Return an entrant's warnings, with one line in place of all those that name others."""
        # Their page counts the stopped games itself, without naming the opponent.
        notices = [notice for notice in self.about(name) if notice.kind != StoppedInPairing.kind]
        shown = [
            Caution(self.without_classmates(name, notice.message), notice.file)
            for notice in notices
            if not notice.what.others()
        ]
        if len(shown) < len(notices):
            shown.append(Caution(WITHHELD))
        return shown

    def rejection_for_the_student(self, rejection: Rejection) -> Rejection:
        """Blank the classmates' files in a reason, which the student cannot do without."""
        reason = _blanked(rejection.reason, rejection.cause.others())
        return rejection._replace(cause=Worded(self.without_classmates(rejection.name, reason)))

    def without_classmates(self, name: str, text: str) -> str:
        """Blank every other entrant's file in a text about this one.

        A message cannot always declare these: it may quote an error in Python's own words, or give
        a line in a helper without knowing that the helper is somebody's strategy.
        """
        own_file = self._files.get(name, "")
        paths = []
        for file in self._files.values():
            if file != own_file:
                paths.append(file)
                folder, file_name = posixpath.split(file)
                if folder == posixpath.dirname(own_file):
                    paths.append(file_name)
        return _blanked(text, paths)


def _entered_in(run: Results) -> list[_Entered]:
    owners = {entrant.name: entrant.owner for entrant in run.entrants}
    entered = [
        _Entered(row.name, row.file, owners[row.name]) for row in rows_of(run.standings, Standing)
    ]
    for rejection in run.rejections:
        owner = rejection.student.key if rejection.student else None
        entered.append(_Entered(rejection.name, rejection.file, owner))
    return entered


def _blanked(text: str, paths: Iterable[str]) -> str:
    """Replace each path where it stands whole: "ann.py" is not in "joann.py"."""
    for path in paths:
        if path in text:
            text = re.sub(rf"(?<![\w.-]){re.escape(path)}(?!\w)", A_CLASSMATES_FILE, text)
    return text
