"""One request by somebody who is signed in, and what several routes need of it."""

from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import Response

from tournament.server.board import Board
from tournament.server.people import Person, Role
from tournament.server.refusals import Refusal, not_found
from tournament.server.site import Site
from tournament.server.versions import Version

_LARGEST_ID = 2**63 - 1  # SQLite's.


class Visit(NamedTuple):
    request: Request
    site: Site
    person: Person

    def version(self) -> Version:
        """Return the one that the path names, which only its author and the teacher may see."""
        id = self.request.path_params["id"]
        version = self.site.versions.with_id(id) if id <= _LARGEST_ID else None
        if version and (version.person == self.person.number or self.person.role == Role.TEACHER):
            return version
        raise not_found()

    def board(self) -> Board:
        if board := self.site.updater.board:
            return board
        reason = "The standings are being worked out. Try again in a moment."
        raise Refusal(HTTPStatus.SERVICE_UNAVAILABLE, reason, retry_after=2)


def done(status: HTTPStatus = HTTPStatus.NO_CONTENT) -> Response:
    return Response(status_code=status)


def attachment(data: bytes, name: str, media_type: str = "application/octet-stream") -> Response:
    """A browser saves it, and never shows it as a page of ours."""
    disposition = f"attachment; filename*=UTF-8''{quote(name)}"
    return Response(data, media_type=media_type, headers={"Content-Disposition": disposition})
