"""Fills in the server's templates, with the style and the escaping of the reports' pages."""

from collections.abc import Sequence
from datetime import datetime
from functools import cache
from http import HTTPStatus

import jinja2
from markupsafe import Markup, escape
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from tournament.reports.rendering import environment_with, render
from tournament.server.refusals import Refusal


def page(template: str, scripts: Sequence[str] = (), **content: object) -> HTMLResponse:
    scripts = ["server/live.js", *(f"server/{script}" for script in scripts)]
    return HTMLResponse(render(f"server/{template}", scripts, _environment(), **content))


def part(template: str, **content: object) -> Markup:
    """Return a part of a page. It goes into the page, and live.js then asks for it afresh."""
    html = _environment().get_template(f"server/{template}").render(**content)
    return Markup(html.encode(errors="replace").decode())


def refusal_for(request: Request, refusal: Refusal) -> Response:
    """A browser that wants a page gets one, and anything else gets JSON."""
    wants_a_page = "text/html" in request.headers.get("accept", "")
    response: Response
    if wants_a_page and not request.scope["path"].startswith("/api/"):
        response = page("refusal.html", refusal=refusal)
    else:
        response = JSONResponse({"error": refusal.reason})
    response.status_code = refusal.status
    if refusal.retry_after:
        response.headers["Retry-After"] = str(refusal.retry_after)
    if refusal.status == HTTPStatus.UNAUTHORIZED:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


@cache
def _environment() -> jinja2.Environment:
    own = jinja2.PrefixLoader({"server": jinja2.PackageLoader("tournament.server")})
    environment = environment_with(own)
    environment.filters.update(when=_when, verbatim=_verbatim)
    return environment


def _when(moment: float) -> Markup:
    """Write a moment in the server's time zone. live.js rewrites it in the reader's."""
    local = datetime.fromtimestamp(moment).astimezone()
    year = "" if local.year == datetime.now().year else f" {local.year}"
    words = f"{local:%a} {local.day} {local:%b}{year}, {local:%H:%M %Z}"
    return Markup('<time datetime="{}">{}</time>').format(local.isoformat("T", "seconds"), words)


def _verbatim(text: str) -> Markup:
    """Keep every character of a text that is to be edited."""
    return escape(text)
