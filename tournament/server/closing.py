"""When the contest closes, and for whom it is still open."""

import time
from http import HTTPStatus

from tournament.server.database import Database
from tournament.server.people import Person
from tournament.server.refusals import Refusal


class Closing:
    """The contest closes at its deadline, or when the teacher closes it, whichever is first."""

    def __init__(self, database: Database, deadline: float | None) -> None:
        self.deadline = deadline
        self._database = database
        saved = database.fact("closed_at")
        self._closed_at = float(saved) if saved else None

    @property
    def moment(self) -> float | None:
        """When it closes or closed, or None if no end is in sight."""
        moments = [each for each in (self.deadline, self._closed_at) if each is not None]
        return min(moments, default=None)

    @property
    def is_closed(self) -> bool:
        return _has_passed(self.moment)

    @property
    def is_past_deadline(self) -> bool:
        return _has_passed(self.deadline)

    def moment_for(self, person: Person) -> float | None:
        moment = self.moment
        if moment is None or person.extended_until is None:
            return moment
        return max(moment, person.extended_until)

    def is_closed_for(self, person: Person) -> bool:
        return _has_passed(self.moment_for(person))

    def check_in_time(self, person: Person, arrived_at: float) -> None:
        moment = self.moment_for(person)
        if moment is not None and arrived_at >= moment:
            reason = "The contest has closed, so that was not entered. You can still use Try."
            raise Refusal(HTTPStatus.FORBIDDEN, reason)

    def close(self) -> None:
        self._set(self._closed_at or time.time())

    def reopen(self) -> None:
        self._set(None)

    def _set(self, closed_at: float | None) -> None:
        self._database.set_fact("closed_at", repr(closed_at) if closed_at else "")
        self._closed_at = closed_at


def _has_passed(moment: float | None) -> bool:
    return moment is not None and time.time() >= moment
