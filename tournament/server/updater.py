"""Keeps the saved run and the leaderboard in step with the submissions, on a thread of its own.

It is told only that something has changed, and reads the rest from the database. So whatever
stops it, whether a full disk or a kill, the next update makes all well again.
"""

import shutil
import threading
import time
from collections.abc import Callable, Mapping
from contextvars import copy_context
from dataclasses import replace
from pathlib import Path

from tournament.entrants.notices import Notice
from tournament.messages.faults import FoundEarlier
from tournament.messages.finding import RemovedByTheTeacher, SetAsideByTheServer
from tournament.records.folders import latest_finished
from tournament.records.frames import rows_of
from tournament.records.results import Results, students_in
from tournament.records.rows import Standing
from tournament.runs.against import WinRate
from tournament.runs.contest import RESULTS_FOLDER, Contest
from tournament.server.board import Board
from tournament.server.closing import Closing
from tournament.server.closing_run import CLOSING_RUN, ClosingRun
from tournament.server.database import Database
from tournament.server.people import People, Person
from tournament.server.storing import check_room_to_work
from tournament.server.versions import Failure, Outcome, State, Version, Versions, entries_among
from tournament.submissions.own_work import OwnWork
from tournament.support.console import log
from tournament.support.errors import TournamentError

GATHER_SECONDS = 10  # The longest that an update waits for other submissions to be examined.
GLANCE_SECONDS = 0.02  # Between looks at something that should be ready in a moment.
RETRY_SECONDS = 5
SHORTEST_SLEEP_SECONDS = 1
LONGEST_SLEEP_SECONDS = 60  # A laptop's timers stand still while its lid is shut.

Entries = Mapping[OwnWork, Version]


class Updater:
    def __init__(
        self,
        folder: Path,
        contest: Contest,
        database: Database,
        people: People,
        closing: Closing,
        more_is_coming: Callable[[], bool],
    ) -> None:
        self.board: Board | None = None
        self.trouble = ""  # Why the last update failed, if it did.
        self._results = folder / RESULTS_FOLDER
        self._contest = contest
        self._closing_run = ClosingRun(self._results, database)
        self._versions = Versions(database)
        self._people = people
        self._closing = closing
        self._more_is_coming = more_is_coming
        # What the board was made from. It is None until the first update, which always plays.
        self._entered: set[OwnWork] | None = None
        self._left_out: list[Notice] = []
        self._saved_in = self._results  # The folder of the latest run, once there is one.
        self._wanted = threading.Event()
        self._is_updating = False
        self._is_stopping = False
        self._thread = threading.Thread(target=copy_context().run, args=(self._work,), daemon=True)

    def start(self, *, sandbox: bool) -> None:
        """Show the last run that was saved, and then bring it up to date."""
        try:
            latest = self._contest.latest()
        except TournamentError as error:
            log.warning("%s The standings are being worked out afresh.", error)
        else:
            if latest and latest.loaded_with.sandbox == sandbox:
                self.board = Board(latest)
        self.wake()
        self._thread.start()

    @property
    def is_behind(self) -> bool:
        """Whether there may be changes that the board does not show yet."""
        return self._wanted.is_set() or self._is_updating

    def wake(self) -> None:
        self._wanted.set()

    def stop(self, seconds: float) -> None:
        self._is_stopping = True
        self._wanted.set()
        self._thread.join(seconds)

    def _work(self) -> None:
        while True:
            self._wanted.wait(self._seconds_to_sleep())
            self._gather()
            self._is_updating = True  # This comes first, so that `is_behind` stays true.
            self._wanted.clear()
            if self._is_stopping:
                return
            try:
                self._update()
                self.trouble = ""
                self._is_updating = False
            except Exception as error:  # It counts as still updating, since the board is behind.
                self._report(error)

    def _seconds_to_sleep(self) -> float | None:
        """Say when to update even if nothing has changed: to try again, or at the closing."""
        if self.trouble:
            return RETRY_SECONDS
        moment = self._closing.moment
        if moment is None or self._closing_run.is_kept_for(moment):
            return None
        return min(max(moment - time.time(), SHORTEST_SLEEP_SECONDS), LONGEST_SLEEP_SECONDS)

    def _gather(self) -> None:
        """Let submissions that arrived together share one update."""
        until = time.monotonic() + GATHER_SECONDS
        while self._more_is_coming() and time.monotonic() < until and not self._is_stopping:
            time.sleep(GLANCE_SECONDS)

    def _report(self, error: Exception) -> None:
        trouble = str(error) if isinstance(error, TournamentError | OSError) else repr(error)
        if trouble != self.trouble and not self._is_stopping:
            log.warning("the leaderboard cannot be updated, and will be tried again: %s", trouble)
        self.trouble = trouble

    def _update(self) -> None:
        everything = [each for each in self._versions.all() if self._people.numbered(each.person)]
        examined = [version for version in everything if version.state != State.WAITING]
        left_out = left_out_among(examined, self._people.entering)
        if set(self._entries(examined)) != self._entered or left_out != self._left_out:
            run, entered = self._played(examined)
            self._publish(replace(run, notices=[*run.notices, *left_out]))
            self._entered, self._left_out = entered, left_out
        self._versions.mark_published(examined)
        moment = self._closing.moment
        if moment is not None and self._closing.is_closed:
            self._closing_run.keep(self._saved_in, moment, everything)

    def _entries(self, versions: list[Version]) -> Entries:
        """Return the work that counts for each person, with the version that it is."""
        by_person = entries_among(versions)
        return {
            _work_of(person, by_person[person.number]): by_person[person.number]
            for person in self._people.entering
            if person.number in by_person
        }

    def _played(self, versions: list[Version]) -> tuple[Results, set[OwnWork]]:
        """Play the entries. If one fails in a game, its author's last good one plays instead."""
        previous = self.board.run if self.board else None
        ids = {version.id for version in versions}  # Any that are newer wait for the next update.
        entries = self._entries(versions)
        while True:
            check_room_to_work()
            run = self._contest.update(previous, list(entries))
            check_room_to_work(run.rejections)
            if self._is_stopping:  # An entrant may have failed only because of that.
                raise TournamentError("The server is stopping.")
            self._versions.record(_outcomes_in(run, entries))
            played = set(entries)
            # Those that failed are now recorded as such, so earlier versions take their places.
            entries = self._entries([each for each in self._versions.all() if each.id in ids])
            if set(entries) == played:
                return run, played

    def _publish(self, run: Results) -> None:
        board = Board(run)
        earlier = latest_finished(self._results)
        self._saved_in = self._contest.save(run)
        self.board = board
        if earlier and earlier.name != CLOSING_RUN:
            shutil.rmtree(earlier, ignore_errors=True)


def left_out_among(examined: list[Version], people: list[Person]) -> list[Notice]:
    """Say why anybody who has submitted has no entry, since a run only calls them missing."""
    entries = entries_among(examined)
    latest = {version.person: version for version in examined}
    notices = []
    for person in people:
        if person.number in latest and person.number not in entries:
            is_removed = latest[person.number].is_removed
            why = RemovedByTheTeacher() if is_removed else SetAsideByTheServer()
            notices.append(Notice(person.student.name, None, why, person.student.key))
    return notices


def _work_of(person: Person, version: Version) -> OwnWork:
    """What was rejected is not run again, or one hang would delay every update."""
    problem = FoundEarlier(*version.failure) if version.failure else None
    return OwnWork(person.student, version.file, problem)


def _outcomes_in(run: Results, entries: Entries) -> dict[int, Outcome]:
    """Return how each entry that could play has done, by its version's id."""
    playing = {work.student.key: version for work, version in entries.items() if not work.problem}
    by_name = {name: playing.get(student.key) for name, student in students_in(run).items()}
    outcomes: dict[int, Outcome] = {}
    for row in rows_of(run.standings, Standing):
        if version := by_name.get(row.name):
            outcomes[version.id] = _vs_optimal(row)
    for rejection in run.rejections:
        if version := by_name.get(rejection.name):
            outcomes[version.id] = Failure.of(rejection, version.file)
    return outcomes


def _vs_optimal(row: Standing) -> WinRate | None:
    if row.vs_optimal is None:
        return None
    return WinRate(win_rate=row.vs_optimal, margin=row.vs_optimal_margin or 0.0)
