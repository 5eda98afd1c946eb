"""Submit: a file is stored, acknowledged, examined in its author's turn, and then entered."""

import errno
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from tournament.entrants.entrant import Verdict
from tournament.entrants.notices import Rejection
from tournament.processes.pool import Pool
from tournament.runs.against import WinRate
from tournament.runs.contest import Contest
from tournament.server.closing import Closing
from tournament.server.database import CannotWrite
from tournament.server.fair_queue import FairQueue
from tournament.server.folder import SUBMISSIONS
from tournament.server.measuring import Yardsticks
from tournament.server.people import People, Person
from tournament.server.quotas import Rate
from tournament.server.settings import Settings
from tournament.server.storing import check_room_to_work, discard, store
from tournament.server.uploads import Upload
from tournament.server.versions import (
    Failure,
    Outcome,
    State,
    Version,
    Versions,
    to_examine_at_start,
)
from tournament.submissions.own_work import OwnWork
from tournament.support.console import log

RETRY_SECONDS = 5
OUR_FAULT = "the server failed while examining it. Send it again, and tell whoever runs the server."


@dataclass(frozen=True)
class _Line:
    """A person's submissions have a line of their own in the queue, apart from their tries."""

    person: int


def _is_a_line(owner: object) -> bool:
    return isinstance(owner, _Line)


class Submitting:
    def __init__(
        self,
        settings: Settings,
        contest: Contest,
        yardsticks: Yardsticks,
        versions: Versions,
        closing: Closing,
        queue: FairQueue,
        on_examined: Callable[[], None],
    ) -> None:
        self._folder = settings.folder
        self._quotas = settings.quotas
        self._contest = contest
        self._yardsticks = yardsticks
        self._versions = versions
        self._closing = closing
        self._queue = queue
        self._on_examined = on_examined
        self._rate = Rate(settings.quotas.submissions_a_minute, "submit")
        self._locks: defaultdict[int, threading.Lock] = defaultdict(threading.Lock)
        self._stopping = threading.Event()

    def resume(self, people: People) -> None:
        """Queue whatever was still waiting when the server last stopped.

        Those that would count if they had not failed are examined again, as a limit or what is
        installed may differ.
        """
        for person in people.entering:
            for version in to_examine_at_start(self._versions.of(person.number)):
                self._enqueue(person, version)

    def stop(self) -> None:
        self._stopping.set()

    def is_examining(self) -> bool:
        """Say whether another submission should be ready in a moment."""
        return self._queue.has_quick_work(_is_a_line)

    def has_waiting(self) -> bool:
        return self._queue.has_work(_is_a_line)

    def check_wanted(self, person: Person) -> None:
        """Refuse for any reason that does not depend on the file."""
        self._closing.check_in_time(person, time.time())
        self._check_pace(person)

    def _check_pace(self, person: Person) -> None:
        self._rate.check(person.number)
        states = [version.state for version in self._versions.of(person.number)]
        self._quotas.check_waiting(states.count(State.WAITING))

    def accept(self, person: Person, upload: Upload) -> Version:
        """Store a submission and queue it. Once this returns, it cannot be lost."""
        self._closing.check_in_time(person, upload.arrived_at)
        with self._locks[person.number]:
            sizes = [version.size for version in self._versions.of(person.number)]
            self._quotas.check_storage(upload.size, sizes)
            self._check_pace(person)
            file = store(upload, self._folder, SUBMISSIONS, self._quotas, must_last=True)
            try:
                version = self._versions.add(person.number, file, upload.size, upload.arrived_at)
            except CannotWrite:
                discard(self._folder, file)
                raise
            self._rate.count(person.number)
            self._enqueue(person, version)
        return version

    def _enqueue(self, person: Person, version: Version) -> None:
        self._queue.add(_Line(person.number), partial(self._examine, person, version))

    def _examine(self, person: Person, version: Version) -> None:
        """Examine a version, waiting out any trouble with the machine, such as a full disk."""
        while not self._stopping.is_set():
            try:
                self._settle(OwnWork(person.student, version.file), version.id)
            except (OSError, CannotWrite) as error:
                log.warning("submission %s has to wait: %s", version.id, error)
                self._stopping.wait(RETRY_SECONDS)
            else:
                self._on_examined()
                return

    def _settle(self, work: OwnWork, id: int) -> None:
        """Record how a version does. Raises OSError if a full disk may be to blame."""
        check_room_to_work()
        try:
            outcome = self._measured(work)
        except Exception as error:
            if isinstance(error, OSError) and error.errno == errno.ENOSPC:
                raise
            check_room_to_work()
            if not self._stopping.is_set():
                log.error("Error: submission %s, %s, is set aside: %r", id, work.file, error)
                self._versions.set_aside(id, OUR_FAULT)
        else:
            if not self._stopping.is_set():  # It may have failed only because of that.
                self._versions.record({id: outcome})

    def _measured(self, work: OwnWork) -> Outcome:
        """Examine a piece of work, and measure it against optimal play."""
        verdict = self._contest.examine(work)
        if isinstance(verdict, Rejection):
            check_room_to_work([verdict])
            return Failure.of(verdict, work.file)
        rate = self._vs_optimal(work, verdict)
        if isinstance(rate, Rejection):
            return Failure.of(rate, work.file)
        # Its games with the class are played in its author's turn, to spare the shared update.
        may_be_slow = verdict.live and self._yardsticks.options.rules.players == 2
        if may_be_slow and (rejection := self._contest.play_ahead(work)):
            check_room_to_work([rejection])
            return Failure.of(rejection, work.file)
        return rate

    def _vs_optimal(self, work: OwnWork, verdict: Verdict) -> WinRate | Rejection | None:
        yardsticks = self._yardsticks
        limits = yardsticks.options.limits
        if not verdict.live and yardsticks.options.rules.players == 2:
            # Its decisions are known, so none of its code runs, and no sandbox need be started.
            with Pool(limits._replace(sandbox=False)) as pool:
                return yardsticks.vs_optimal(verdict, pool)
        with Pool(limits) as pool:
            loaded = replace(verdict, entrant=yardsticks.load(work, pool))
            return yardsticks.vs_optimal(yardsticks.between_two(loaded, pool), pool)
