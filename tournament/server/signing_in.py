"""Who is asking. A link trades its token for a cookie, and a script sends its own each time."""

from http import HTTPStatus

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from tournament.server.people import Person, Role
from tournament.server.refusals import Refusal
from tournament.server.site import Site

COOKIE_SECONDS = 180 * 24 * 60 * 60

_HOMES = {Role.TEACHER: "/teacher", Role.PROJECTOR: "/board"}


def home_of(person: Person) -> str:
    return _HOMES.get(person.role, "/")


def person_asking(request: Request, site: Site) -> Person:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        tokens = [token.strip()]
    else:
        tokens = [request.cookies.get(name, "") for name in _cookies_of(site)]
    for token in tokens:
        if person := site.people.with_token(token):
            _check_own_page(request, person)
            return person
    raise Refusal(HTTPStatus.UNAUTHORIZED, "You are not signed in. Open your own link to come in.")


def _check_own_page(request: Request, person: Person) -> None:
    """A browser's tabs share one cookie, so each says for whom its page was drawn."""
    if request.headers.get("page-of") not in (None, str(person.number)):
        raise Refusal(
            HTTPStatus.UNAUTHORIZED,
            "Somebody else's link has been opened in this browser. Open your own again.",
        )


def join(request: Request, site: Site) -> Response:
    """The browser goes straight on, so the link stays out of its address bar."""
    person = site.people.with_token(request.path_params["token"])
    if not person:
        raise Refusal(
            HTTPStatus.UNAUTHORIZED,
            "That link does not work. Check that you have all of it, or ask for a new one.",
        )
    return signed_in(RedirectResponse(home_of(person), HTTPStatus.SEE_OTHER), person, site)


def signed_in(response: Response, person: Person, site: Site) -> Response:
    own, projectors = _cookies_of(site)
    response.set_cookie(
        projectors if person.role == Role.PROJECTOR else own,
        person.token,
        COOKIE_SECONDS,
        httponly=True,
        samesite="lax",  # A strict one would be lost on the way from a link in an email.
        secure=site.address.is_https,
    )
    return response


def signed_out(response: Response, site: Site) -> Response:
    for name in _cookies_of(site):
        response.delete_cookie(name, httponly=True, secure=site.address.is_https)
    return response


def _cookies_of(site: Site) -> tuple[str, str]:
    """The projector has its own, so that opening its link does not sign the teacher out."""
    return f"pig-{site.id}", f"pig-{site.id}-projector"
