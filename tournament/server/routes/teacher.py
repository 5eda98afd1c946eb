"""The teacher's pages, and what their buttons do."""

import time
from collections import defaultdict
from http import HTTPStatus
from typing import NamedTuple

import pandas as pd
from markupsafe import Markup
from starlette.responses import HTMLResponse, Response

from tournament.reports.grading.grade import grades_in
from tournament.reports.grading.listing import grades_output
from tournament.reports.grading.scale import EXAMPLE, Scale
from tournament.server.board import Board, BoardRow
from tournament.server.pages import page, part
from tournament.server.people import Person, Role
from tournament.server.refusals import Refusal, not_found
from tournament.server.routes.visit import Visit, attachment, done
from tournament.server.signing_in import signed_in
from tournament.server.site import Site
from tournament.server.updater import GLANCE_SECONDS
from tournament.server.versions import Version, entries_among
from tournament.support.console import log
from tournament.support.errors import TournamentError, whole_number
from tournament.support.spreadsheets import to_csv

MAX_EXTRA_MINUTES = 366 * 24 * 60
SECONDS_TO_CATCH_UP = 20


class Record(NamedTuple):
    """All that the teacher sees of one student."""

    person: Person
    versions: list[Version]
    entry: Version | None
    place: BoardRow | None
    notes: tuple[str, ...]


def _record(site: Site, person: Person, versions: list[Version]) -> Record:
    board = site.updater.board
    return Record(
        person,
        versions,
        entry=entries_among(versions).get(person.number),
        place=board.place_of(person.student) if board else None,
        notes=board.notes.get(person.student.key, ()) if board else (),
    )


def home(visit: Visit) -> Response:
    site = visit.site
    return page(
        "teacher.html",
        site=site,
        person=visit.person,
        projector=site.people.the(Role.PROJECTOR),
        example_scale=EXAMPLE,
        whole_class=_whole_class(site),
        final=part("final.html", finals=site.finals),
    )


def whole_class(visit: Visit) -> Response:
    return HTMLResponse(_whole_class(visit.site))


def _whole_class(site: Site) -> Markup:
    versions_of = defaultdict(list)
    for version in site.versions.all():
        versions_of[version.person].append(version)
    records = [_record(site, person, versions_of[person.number]) for person in site.people.entering]
    return part("class.html", site=site, records=records, is_scoring=_is_scoring(site))


def _is_scoring(site: Site) -> bool:
    # A submission wakes the updater before it leaves the queue, so the queue is asked first.
    return site.submitting.has_waiting() or site.updater.is_behind


def _complete_board(visit: Visit) -> Board:
    """Wait for the last changes, or work sent just before closing would not count."""
    site = visit.site
    until = time.monotonic() + SECONDS_TO_CATCH_UP
    while _is_scoring(site):
        if site.updater.trouble or time.monotonic() > until:
            reason = "Some work has not been scored yet, and would be left out. Try again soon."
            raise Refusal(HTTPStatus.SERVICE_UNAVAILABLE, reason, retry_after=5)
        time.sleep(GLANCE_SECONDS)
    return visit.board()


def one_student(visit: Visit) -> Response:
    site, student = visit.site, _student_named(visit)
    record = _record(site, student, site.versions.of(student.number))
    return page("one_student.html", site=site, person=visit.person, record=record)


def report(visit: Visit) -> Response:
    return HTMLResponse(visit.board().private_page(_student_named(visit).student))


def grades(visit: Visit) -> Response:
    """These are the rows of `tournament grades --format csv`, for the latest run."""
    pairs = visit.request.query_params.get("scale", "").strip()
    scale = Scale.parse(pairs) if pairs else None
    run = _complete_board(visit).run
    records = grades_output(run, grades_in(run, scale), has_points=bool(scale)).records
    table = to_csv(pd.DataFrame(records, dtype=object))
    return attachment(table.encode(), "grades.csv", "text/csv")


def links(visit: Visit) -> Response:
    return attachment(visit.site.links_csv(), "links.csv", "text/csv")


def close(visit: Visit) -> Response:
    visit.site.closing.close()
    visit.site.updater.wake()
    return done()


def reopen(visit: Visit) -> Response:
    visit.site.closing.reopen()
    visit.site.updater.wake()
    return done()


def extend(visit: Visit) -> Response:
    """Give a student more minutes, from the closing or from now. 0 takes them back."""
    site, student = visit.site, _student_named(visit)
    minutes = whole_number("The minutes", _number(visit, "minutes"), 0, MAX_EXTRA_MINUTES)
    start = max(time.time(), site.closing.moment or 0)
    site.people.extend(student.number, start + 60 * minutes if minutes else None)
    return done()


def replace_link(visit: Visit) -> Response:
    """A teacher who replaces their own stays signed in, in this browser alone."""
    site = visit.site
    person = site.people.replace_token(_person_named(visit).number)
    try:
        site.write_links()
    except TournamentError as error:  # The link has been replaced all the same.
        log.warning("%s Download the links from the teacher's page.", error)
    return signed_in(done(), person, site) if person.role == Role.TEACHER else done()


def remove(visit: Visit) -> Response:
    return _set_removed(visit, True)


def restore(visit: Visit) -> Response:
    return _set_removed(visit, False)


def _set_removed(visit: Visit, is_removed: bool) -> Response:
    visit.site.versions.set_removed(_student_named(visit).number, is_removed)
    visit.site.updater.wake()
    return done()


def start_final(visit: Visit) -> Response:
    board = _complete_board(visit)
    if not board.entries:
        raise Refusal(HTTPStatus.CONFLICT, "A final needs entries, and there are none yet.")
    top, best_of = _number(visit, "top"), _number(visit, "best-of")
    with_names = "names" in visit.request.query_params
    visit.site.finals.start(board.run, top, best_of, with_names=with_names)
    return done(HTTPStatus.ACCEPTED)


async def final_so_far(visit: Visit) -> Response:
    return HTMLResponse(part("final.html", finals=visit.site.finals))


def _person_named(visit: Visit) -> Person:
    if person := visit.site.people.numbered(visit.request.path_params["number"]):
        return person
    raise not_found()


def _student_named(visit: Visit) -> Person:
    person = _person_named(visit)
    if person.role != Role.STUDENT:
        raise not_found()
    return person


def _number(visit: Visit, name: str) -> int:
    try:
        return int(visit.request.query_params.get(name, ""))
    except ValueError:
        raise Refusal(HTTPStatus.BAD_REQUEST, f"`{name}` must be a whole number.") from None
