"""The table of routes, each with who may use it."""

import asyncio
import inspect
from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection, Mapping
from http import HTTPStatus
from typing import NamedTuple

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from tournament.server.database import CannotWrite
from tournament.server.guards import Guards
from tournament.server.pages import refusal_for
from tournament.server.people import Role
from tournament.server.refusals import Refusal, cannot_save, not_found
from tournament.server.routes import api, board, student, teacher, versions
from tournament.server.routes.visit import Visit
from tournament.server.signing_in import join, person_asking
from tournament.server.site import Site
from tournament.support.errors import UsageError, wording_for_browsers

ANYONE = frozenset(Role)
ENTERING = frozenset([Role.STUDENT, Role.PLAYER])
TEACHER = frozenset([Role.TEACHER])


class Way(NamedTuple):
    """A route. An `async` answer must be quick, and any other is given a thread."""

    method: str
    path: str
    roles: Collection[Role]
    answer: Callable[[Visit], Response | Awaitable[Response]]


WAYS = [
    Way("GET", "/", ANYONE, student.home),
    Way("POST", "/sign-out", ANYONE, student.sign_out),
    Way("POST", "/try", ENTERING, student.start_try),
    Way("GET", "/try", ENTERING, student.latest_try),
    Way("GET", "/try/game", ENTERING, student.game),
    Way("GET", "/progress", ENTERING, student.progress),
    Way("GET", "/report", ENTERING, student.report),
    Way("GET", "/versions/{id:int}", ENTERING | TEACHER, versions.show),
    Way("GET", "/versions/{id:int}/file", ENTERING | TEACHER, versions.download),
    Way("GET", "/versions/{id:int}/text", ENTERING, versions.text),
    Way("GET", "/board", ANYONE, board.whole_page),
    Way("GET", "/board/places", ANYONE, board.places),
    Way("GET", "/final", TEACHER | {Role.PROJECTOR}, board.final),
    Way("GET", "/teacher", TEACHER, teacher.home),
    Way("GET", "/teacher/class", TEACHER, teacher.whole_class),
    Way("GET", "/teacher/grades.csv", TEACHER, teacher.grades),
    Way("GET", "/teacher/links.csv", TEACHER, teacher.links),
    Way("POST", "/teacher/close", TEACHER, teacher.close),
    Way("POST", "/teacher/reopen", TEACHER, teacher.reopen),
    Way("GET", "/teacher/final", TEACHER, teacher.final_so_far),
    Way("POST", "/teacher/final", TEACHER, teacher.start_final),
    Way("POST", "/teacher/people/{number:int}/new-link", TEACHER, teacher.replace_link),
    Way("GET", "/teacher/students/{number:int}", TEACHER, teacher.one_student),
    Way("GET", "/teacher/students/{number:int}/report", TEACHER, teacher.report),
    Way("POST", "/teacher/students/{number:int}/extend", TEACHER, teacher.extend),
    Way("POST", "/teacher/students/{number:int}/remove", TEACHER, teacher.remove),
    Way("POST", "/teacher/students/{number:int}/restore", TEACHER, teacher.restore),
    Way("POST", "/api/submissions", ENTERING, api.submit),
    Way("GET", "/api/submissions/{id:int}", ANYONE, api.submission),
    Way("GET", "/api/standings", ANYONE, api.standings),
]


def app_for(site: Site) -> ASGIApp:
    async def by_link(request: Request) -> Response:
        return join(request, site)

    async def refuse(request: Request, error: Exception) -> Response:
        return refusal_for(request, _as_refusal(error))

    # Each person's requests take one thread at a time, so that nobody can take them all.
    locks: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
    routes = [Route("/join/{token}", by_link), *(_route(way, site, locks) for way in WAYS)]
    expected = (Refusal, HTTPException, UsageError, CannotWrite, OSError)
    app = Starlette(routes=routes, exception_handlers=dict.fromkeys(expected, refuse))
    app.router.redirect_slashes = False  # It would redirect to plain HTTP, behind a proxy.
    return Guards(app, site.address)


def _route(way: Way, site: Site, locks: Mapping[int, asyncio.Lock]) -> Route:
    async def endpoint(request: Request) -> Response:
        person = person_asking(request, site)
        if person.role not in way.roles:
            raise Refusal(HTTPStatus.FORBIDDEN, "Your link does not let you do that.")
        visit = Visit(request, site, person)
        with wording_for_browsers():
            if inspect.iscoroutinefunction(way.answer):
                response = await way.answer(visit)
            else:
                async with locks[person.number]:
                    response = await run_in_threadpool(way.answer, visit)
        assert isinstance(response, Response)
        return response

    return Route(way.path, endpoint, methods=[way.method])


def _as_refusal(error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case HTTPException(status_code=HTTPStatus.NOT_FOUND):
            return not_found()
        case HTTPException():
            return Refusal(HTTPStatus(error.status_code), f"{error.detail}.")
        case UsageError():
            return Refusal(HTTPStatus.BAD_REQUEST, str(error))
    return cannot_save()
