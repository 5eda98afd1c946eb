"""Keeps a contest's zips unpacked, so that a large one costs its author's turn and no update."""

import time
import weakref
from collections.abc import Iterable, Mapping

from tournament.processes.scratch import Scratch
from tournament.submissions.own_work import KeptCopy, OwnWork

LIFETIME_SECONDS = 24 * 60 * 60  # A system may clear away temporary files that are days old.

Copies = Mapping[OwnWork, KeptCopy]


class KeptCopies:
    """Holds the copies of the latest update, and that of each student's newest piece.

    Any other copy lasts only while a run is using it.
    """

    def __init__(self) -> None:
        self._entered: Copies = {}
        self._newest: dict[str, Copies] = {}  # By the student's key.

    def of(self, pieces: Iterable[OwnWork]) -> Copies:
        """Return a copy for each zip among the pieces. A new one is filled when it is searched."""
        zips = [work for work in pieces if work.file.lower().endswith(".zip") and not work.problem]
        return {work: self._kept(work) or _empty_copy() for work in zips}

    def note_examined(self, work: OwnWork, copies: Copies) -> None:
        self._newest[work.student.key] = copies

    def note_entered(self, copies: Copies) -> None:
        self._entered = copies

    def clear(self) -> None:
        self._entered, self._newest = {}, {}

    def _kept(self, work: OwnWork) -> KeptCopy | None:
        for copies in (self._entered, self._newest.get(work.student.key, {})):
            copy = copies.get(work)
            if copy and copy.contents and time.time() < copy.made_at + LIFETIME_SECONDS:
                return copy
        return None


def _empty_copy() -> KeptCopy:
    """Make a copy whose files are removed once nothing refers to it."""
    scratch = Scratch()
    copy = KeptCopy(scratch.new_folder, time.time())
    weakref.finalize(copy, scratch.close)
    return copy
