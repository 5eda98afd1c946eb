"""Puts the parts of a running contest together. None of them knows of pages or routes.

A submission goes from uploads.py to submitting.py, waits its turn in fair_queue.py, and then joins
the others in updater.py, which saves a run and publishes it as a board.py.
"""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

import pandas as pd

from tournament.processes.sandbox import Sandbox
from tournament.runs.contest import Contest
from tournament.server.address import Address
from tournament.server.closing import Closing
from tournament.server.database import Database
from tournament.server.fair_queue import FairQueue
from tournament.server.finals import Finals
from tournament.server.folder import (
    LINKS,
    claimed,
    lasting_options,
    lasting_secret,
    write_if_changed,
)
from tournament.server.measuring import Yardsticks
from tournament.server.people import People, Role
from tournament.server.quotas import Rate
from tournament.server.settings import Settings
from tournament.server.submitting import Submitting
from tournament.server.trying import Tries
from tournament.server.updater import Updater
from tournament.server.uploads import Uploads
from tournament.server.versions import Versions
from tournament.submissions.roster_file import read_roster
from tournament.submissions.sources import Student
from tournament.support.errors import TournamentError, UsageError, flag, wording_for_browsers
from tournament.support.spreadsheets import to_csv

STOP_SECONDS = 2  # How long a job or an update has to finish, once the server stops.


class Site:
    """All that a route may use."""

    def __init__(
        self, settings: Settings, address: Address, database: Database, roster: list[Student] | None
    ) -> None:
        folder, options = settings.folder, lasting_options(database, settings)
        self.settings = settings
        self.address = address
        self.rules = options.rules
        self.id = lasting_secret(database, "id")[:8]  # Tells its cookies from another contest's.
        self.people = People(database, roster)
        self.versions = Versions(database)
        self.closing = Closing(database, settings.deadline)
        self.uploads = Uploads(settings.quotas)
        self.try_rate = Rate(settings.quotas.tries_a_minute, "try")

        yardsticks = Yardsticks(folder, options)
        self._contest = contest = Contest(folder, options)
        self._queue = queue = FairQueue(places=max(2, options.jobs or os.cpu_count() or 1))
        self.tries = Tries(folder, yardsticks, queue, settings.tips)
        self.finals = Finals(folder, yardsticks, queue)
        self.updater = Updater(
            folder, contest, database, self.people, self.closing, self._is_examining
        )
        self.submitting = Submitting(
            settings, contest, yardsticks, self.versions, self.closing, queue, self.updater.wake
        )

    def _is_examining(self) -> bool:
        """The updater asks through this, since it and `submitting` each need the other."""
        return self.submitting.is_examining()

    def start(self) -> None:
        self.write_links()
        self.submitting.resume(self.people)
        self.updater.start(sandbox=self.settings.options.sandbox)

    def close(self) -> None:
        self.submitting.stop()
        self.tries.close()
        self.updater.stop(STOP_SECONDS)
        self._queue.close(STOP_SECONDS)
        self._contest.close()

    def links_csv(self) -> bytes:
        rows = [
            [each.student.name, each.student.id, each.token, self.address.link(each.token)]
            for each in self.people.entering
        ]
        return to_csv(pd.DataFrame(rows, columns=["name", "id", "token", "link"])).encode()

    def write_links(self) -> None:
        if not self.settings.is_playground:
            write_if_changed(self.settings.folder / LINKS, self.links_csv())

    def link_of(self, role: Role) -> str:
        return self.address.link(self.people.the(role).token)


@contextmanager
def opened(settings: Settings, address: Address) -> Iterator[Site]:
    """Start or resume a contest. Most reasons to refuse are found before any file is made."""
    options = settings.options
    is_shared = not (settings.is_playground and address.is_for_this_machine_only)
    settings = replace(
        settings,
        folder=settings.folder.resolve(),
        options=replace(options, sandbox=options.sandbox or is_shared),
        tips=settings.tips or settings.is_playground,
    )
    roster = _students_on(options.roster) if options.roster else None
    _check_off_the_classpath(settings)
    if settings.options.sandbox:
        _check_sandbox(settings, is_chosen=options.sandbox)
    with claimed(settings) as database:
        with wording_for_browsers():  # The site's threads copy this context.
            site = Site(settings, address, database, roster)
        site.start()
        with closing(site):
            yield site


def _students_on(roster: str) -> list[Student]:
    students = [row.student for row in read_roster(roster)]
    [(student, times)] = Counter(students).most_common(1)
    if times > 1:
        raise UsageError(f"{flag('roster')}: {student.name} is listed twice, with the same id.")
    return students


def _check_off_the_classpath(settings: Settings) -> None:
    """Every entrant may use the code that lies there."""
    for place in settings.options.classpath_places:
        if settings.folder.is_relative_to(os.path.realpath(place)):
            raise UsageError(
                f"{flag('classpath')} {place} holds the data folder, where the submissions go. "
                f"Give {flag('data')} a folder outside it."
            )


def _check_sandbox(settings: Settings, *, is_chosen: bool) -> None:
    private = [str(settings.folder), os.getcwd()]
    if settings.options.roster:
        private.append(settings.options.roster)
    try:
        with closing(Sandbox()) as sandbox:
            for path in private:
                sandbox.check_hides(os.path.realpath(path))
    except TournamentError as error:
        if not is_chosen:
            error.add_note("A server that other people can reach always uses the sandbox.")
        raise
