"""What the class sees: the leaderboard, and the final."""

import math
from http import HTTPStatus

from markupsafe import Markup
from starlette.responses import HTMLResponse, Response

from tournament.server.pages import page, part
from tournament.server.refusals import Refusal
from tournament.server.routes.visit import Visit

_PLACES_THAT_FIT = {1: 12, 2: 32, 3: 66}  # On a projector, by the number of columns.
_MOST_COLUMNS = 4  # Whatever does not fit in these is scrolled to.


async def whole_page(visit: Visit) -> Response:
    return page("board.html", site=visit.site, person=visit.person, places=_places(visit))


async def places(visit: Visit) -> Response:
    return HTMLResponse(_places(visit))


def _places(visit: Visit) -> Markup:
    board = visit.site.updater.board
    everyone = board.places if board else []
    enough = [columns for columns, fit in _PLACES_THAT_FIT.items() if len(everyone) <= fit]
    columns = min(enough, default=_MOST_COLUMNS)
    rows = max(1, math.ceil(len(everyone) / columns))
    return part(
        "places.html",
        site=visit.site,
        person=visit.person,
        board=board,
        own=board.place_of(visit.person.student) if board else None,
        columns=[everyone[start : start + rows] for start in range(0, len(everyone), rows)],
    )


def final(visit: Visit) -> Response:
    path = visit.site.finals.page
    if not path.is_file():
        raise Refusal(HTTPStatus.NOT_FOUND, "The final has not been played yet.")
    return HTMLResponse(path.read_bytes())
