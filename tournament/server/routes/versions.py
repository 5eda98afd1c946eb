"""One submission, for its author or the teacher to read."""

from starlette.responses import Response

from tournament.server.listings import listings_of
from tournament.server.pages import page
from tournament.server.refusals import not_found
from tournament.server.routes.visit import Visit, attachment
from tournament.support.decoding import decode


def show(visit: Visit) -> Response:
    site, version = visit.site, visit.version()
    return page(
        "version.html",
        site=site,
        person=visit.person,
        author=site.people.numbered(version.person),
        version=version,
        number=[each.id for each in site.versions.of(version.person)].index(version.id) + 1,
        listings=listings_of(site.settings.folder / version.file),
    )


def download(visit: Visit) -> Response:
    return attachment(_as_sent(visit), visit.version().name)


def text(visit: Visit) -> Response:
    """Give a version's text to the editor, which takes only UTF-8."""
    return attachment(decode(_as_sent(visit)).encode(errors="replace"), visit.version().name)


def _as_sent(visit: Visit) -> bytes:
    path = visit.site.settings.folder / visit.version().file
    if not path.is_file():
        raise not_found()
    return path.read_bytes()
