"""What every request must pass before any route sees it, and what every answer carries."""

from http import HTTPStatus

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tournament.server.address import Address
from tournament.server.pages import refusal_for
from tournament.server.refusals import Refusal, not_found

# Each page also has a policy of its own, which lets only its own script run.
_HEADERS = {
    "Content-Security-Policy": (
        "frame-ancestors 'none'; base-uri 'none'; form-action 'self'; object-src 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_ONLY_READING = ("GET", "HEAD")
_LONGEST_PATH = 1_000  # Python refuses to read a number of thousands of digits.


class Guards:
    def __init__(self, app: ASGIApp, address: Address) -> None:
        self._app = app
        self._address = address

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        answer = self._app
        try:
            check_request(scope["method"], Headers(scope=scope), self._address)
            if len(scope["path"]) > _LONGEST_PATH:
                raise not_found()
        except Refusal as refusal:
            answer = refusal_for(Request(scope), refusal)
        await answer(scope, receive, send_with_headers)


def check_request(method: str, headers: Headers, address: Address) -> None:
    """Refuse what is meant for another host, and any change that another site's page asks for.

    A browser says where each such request comes from. A script says nothing, and has no cookie
    that another site could borrow.
    """
    origin = address.origin_for(headers.get("host", ""))
    if origin is None:
        raise Refusal(
            HTTPStatus.BAD_REQUEST,
            "This server does not go by that address. Use your link just as it was given. If you "
            "run the server, see --url.",
        )
    is_from_us = headers.get("sec-fetch-site", "same-origin") == "same-origin"
    if method not in _ONLY_READING and not (is_from_us and headers.get("origin", origin) == origin):
        raise Refusal(HTTPStatus.FORBIDDEN, "That request came from another site.")
