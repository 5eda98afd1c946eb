"""One submission, for its author or the teacher to read."""

from starlette.responses import Response

from tournament.server.listings import listings_of
from tournament.server.pages import page
from tournament.server.refusals import not_found
from tournament.server.routes.visit import Visit, attachment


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
    version = visit.version()
    path = visit.site.settings.folder / version.file
    if not path.is_file():
        raise not_found()
    return attachment(path.read_bytes(), version.name)
