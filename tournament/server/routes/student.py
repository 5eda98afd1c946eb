"""The student's page: the rules, the editor, their latest try, and where they stand."""

from functools import partial
from http import HTTPStatus
from typing import NamedTuple

from markupsafe import Markup
from starlette.concurrency import run_in_threadpool
from starlette.responses import HTMLResponse, RedirectResponse, Response

from tournament.languages.calls import rules_in_words
from tournament.languages.registry import LANGUAGES
from tournament.server.board import BoardRow
from tournament.server.folder import TRIES
from tournament.server.pages import page, part
from tournament.server.refusals import Refusal
from tournament.server.routes.visit import Visit, done
from tournament.server.signing_in import home_of, signed_out
from tournament.server.storing import store
from tournament.server.versions import Version, entries_among
from tournament.submissions.own_work import OwnWork
from tournament.support.decoding import decode
from tournament.support.errors import TournamentError

LEADERS = 5
NEIGHBOURS = 1  # On each side of a student who is not among the leaders.
STARTER_NAME = "strategy"


class EditorFile(NamedTuple):
    """What the editor offers for one language."""

    language: str
    file: str
    starter: str
    text: str  # Their latest submission under that name, or else the starter.


async def home(visit: Visit) -> Response:
    _, site, person = visit
    if home_of(person) != "/":
        return RedirectResponse(home_of(person), HTTPStatus.SEE_OTHER)
    versions = site.versions.of(person.number)
    return page(
        "student.html",
        ["colouring.js", "editor.js", "student.js"],
        site=site,
        person=person,
        rules_in_words=rules_in_words(site.rules),
        editor_files=_editor_files(visit, versions),
        latest_try=_latest_try(visit),
        progress=_progress(visit, versions),
    )


def _editor_files(visit: Visit, versions: list[Version]) -> list[EditorFile]:
    settings = visit.site.settings
    by_name = {each.name: each for each in versions if each.size <= settings.quotas.small_bytes}
    files = []
    for language in LANGUAGES:
        try:
            starter = language.starter(STARTER_NAME, settings.options.entry, visit.site.rules)
        except TournamentError:  # The course's entry cannot be written in this language.
            continue
        file, text = starter.stem + language.endings[0], starter.text
        if file in by_name and (path := settings.folder / by_name[file].file).is_file():
            text = decode(path.read_bytes())
        files.append(EditorFile(language.name, file, starter.text, text))
    return files


async def sign_out(visit: Visit) -> Response:
    return signed_out(done(), visit.site)


async def start_try(visit: Visit) -> Response:
    request, site, person = visit
    folder, quotas = site.settings.folder, site.settings.quotas
    check_wanted = partial(site.try_rate.check, person.number)
    async with site.uploads.received(request, person.number, check_wanted) as upload:
        site.try_rate.count(person.number)
        file = await run_in_threadpool(store, upload, folder, TRIES, quotas, must_last=False)
    await run_in_threadpool(site.tries.start, person.number, OwnWork(person.student, file))
    return done(HTTPStatus.ACCEPTED)


async def latest_try(visit: Visit) -> Response:
    return HTMLResponse(_latest_try(visit))


def _latest_try(visit: Visit) -> Markup:
    return part("try.html", tryout=visit.site.tries.latest_of(visit.person.number), site=visit.site)


async def game(visit: Visit) -> Response:
    tryout = visit.site.tries.latest_of(visit.person.number)
    if not (tryout and tryout.packed_game):
        raise Refusal(HTTPStatus.NOT_FOUND, "There is no game to watch yet. Press Try first.")
    return HTMLResponse(tryout.game)


async def progress(visit: Visit) -> Response:
    return HTMLResponse(_progress(visit, visit.site.versions.of(visit.person.number)))


def _progress(visit: Visit, versions: list[Version]) -> Markup:
    _, site, person = visit
    board = site.updater.board
    place = board.place_of(person.student) if board else None
    return part(
        "progress.html",
        site=site,
        person=person,
        versions=versions,
        entry=entries_among(versions).get(person.number),
        board=board,
        place=place,
        stretches=leaders_and_neighbours(board.places if board else [], place),
    )


def leaders_and_neighbours(places: list[BoardRow], own: BoardRow | None) -> list[list[BoardRow]]:
    """Return the rows to show: one stretch of the leaderboard, or two if there is a gap."""
    index = places.index(own) if own else 0
    start, end = index - NEIGHBOURS, index + NEIGHBOURS + 1
    if start <= LEADERS:
        return [places[: max(LEADERS, end)]]
    return [places[:LEADERS], places[start:end]]


def report(visit: Visit) -> Response:
    return HTMLResponse(visit.board().private_page(visit.person.student))
