"""The routes for scripts. The student's page submits through them too."""

from functools import partial
from http import HTTPStatus

from starlette.concurrency import run_in_threadpool
from starlette.responses import JSONResponse, Response

from tournament.server.routes.visit import Visit
from tournament.server.versions import Version

REMOVED = "the teacher has removed it."


async def submit(visit: Visit) -> Response:
    request, site, person = visit
    check_wanted = partial(site.submitting.check_wanted, person)
    async with site.uploads.received(request, person.number, check_wanted) as upload:
        version = await run_in_threadpool(site.submitting.accept, person, upload)
    return JSONResponse({"id": version.id}, HTTPStatus.ACCEPTED)


async def submission(visit: Visit) -> Response:
    return JSONResponse(status_of(visit.version()))


def status_of(version: Version) -> dict[str, object]:
    """Describe a version. It is waiting until the standings have taken account of it."""
    if version.is_removed:
        return {"status": "rejected", "vs_optimal": None, "reason": REMOVED}
    if not version.is_published:
        return {"status": "waiting", "vs_optimal": None, "reason": None}
    if version.failure:
        return {"status": "rejected", "vs_optimal": None, "reason": str(version.failure)}
    return {"status": "ranked", "vs_optimal": version.vs_optimal, "reason": None}


async def standings(visit: Visit) -> Response:
    board = visit.site.updater.board
    keys = ("rank", "alias", "win_rate", "vs_optimal")
    rows = [{key: getattr(place, key) for key in keys} for place in board.places] if board else []
    return JSONResponse({"standings": rows})
