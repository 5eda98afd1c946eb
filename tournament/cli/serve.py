"""`tournament serve`, which runs a whole contest in the browser."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tournament.cli import shared
from tournament.cli.help import Command
from tournament.cli.interrupts import Interrupted
from tournament.cli.options import with_options
from tournament.options.options import Options
from tournament.support.console import log
from tournament.support.errors import TournamentError, whole_number
from tournament.support.text import printable

if TYPE_CHECKING:
    from tournament.server.site import Site

NEEDED = ("starlette", "uvicorn", "python_multipart")
MAX_PORT = 65_535
# A page waits this long for each thread that is busy scoring. Python's own 5 ms would show.
SECONDS_BETWEEN_THREADS = 0.0005


@click.command(
    cls=Command,
    short_help="Run a contest, or a playground, in the browser.",
    everyday=["--roster", "--url", "--deadline", "--tips", "--data", "--host", "--port"],
    examples={
        "Practise on your own machine": "tournament serve",
        "Run a class's contest, behind an HTTPS proxy": (
            "tournament serve --roster roster.csv --url https://pig.example.edu"
        ),
    },
)
@click.option("--roster", metavar="FILE", help="A CSV of the students, who get a link each.")
@click.option(
    "--data",
    type=Path,
    default="contest",
    metavar="DIR",
    help="Where the contest is kept.  [default: contest]",
)
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    metavar="ADDRESS",
    help="Where to listen. 0.0.0.0 is the whole network.",
)
@shared.number_option("--port", "The port to listen on.", 8000)
@click.option("--url", metavar="URL", help="The address that people use, which goes in the links.")
@click.option("--deadline", metavar="TIME", help="When submitting ends, as in 2031-03-01T17:00.")
@click.option("--tips", is_flag=True, help="Give a tip with each try. A playground always does.")
@shared.jobs_option
@with_options(any_players=True)
def serve(
    data: Path,
    host: str,
    port: int,
    url: str | None,
    deadline: str | None,
    tips: bool,
    options: Options,
) -> None:
    """Let people write, try and submit strategies in a browser, and keep a leaderboard.

    Without a roster it is a playground for one person. With one, or for any other machine to
    reach, it needs the sandbox. Ctrl-C stops it, and the same command goes on from there.
    """
    if not all(map(find_spec, NEEDED)):
        raise TournamentError(
            '`serve` needs a few more packages. Install them with: pip install ".[serve]" in '
            "pig-tournament's folder."
        )
    from tournament.server.address import Address, checked_url
    from tournament.server.serving import listening
    from tournament.server.settings import Settings, deadline_from

    port = whole_number("--port", port, 0, MAX_PORT)
    address = Address(host, port, None if url is None else checked_url(url))
    closes_at = None if deadline is None else deadline_from(deadline)
    settings = Settings(folder=data, options=options, deadline=closes_at, tips=tips)
    with _as_a_server(), listening(settings, address) as server:
        _print_links(server.site, data)
        try:
            server.run()
        except Interrupted as interruption:
            interruption.advice = ("Nothing is lost: the same command goes on from here.",)
            raise


def _print_links(site: "Site", data: Path) -> None:
    from tournament.server.folder import LINKS
    from tournament.server.people import Role

    if site.settings.is_playground:
        lines = [f"{site.rules}. Open this secret link: {site.link_of(Role.PLAYER)}"]
    else:
        lines = [
            f"{site.rules}, for a class of {len(site.people.entering):,}.",
            f"Teacher:   {site.link_of(Role.TEACHER)}",
            f"Projector: {site.link_of(Role.PROJECTOR)}",
            f"The students' links are in {data / LINKS}",
        ]
    if site.closing.deadline:  # The machine's time zone may not be the class's.
        deadline = datetime.fromtimestamp(site.closing.deadline).astimezone()
        lines.append(f"The deadline is {deadline:%a %d %b %Y, %H:%M:%S %Z}.")
    print(*map(printable, lines), "Ctrl-C stops the server.", sep="\n", flush=True)
    if site.closing.is_closed:
        log.warning("the contest has closed, so only those with more time can submit.")
    if site.address.is_for_this_machine_only and not site.settings.is_playground:
        log.warning("the links work only on this machine. For a network, see --host and --url.")
    if not (site.address.is_for_this_machine_only or site.address.is_https):
        log.warning("this is plain HTTP, so anybody who can watch the network can read the links.")


@contextmanager
def _as_a_server() -> Iterator[None]:
    """Set up the whole process. The library's hints are for commands, and its warnings repeat."""
    said: set[str] = set()

    def is_news(record: logging.LogRecord) -> bool:
        if record.levelno < logging.WARNING or record.getMessage() in said:
            return False
        said.add(record.getMessage())
        return True

    usual_seconds = sys.getswitchinterval()
    sys.setswitchinterval(SECONDS_BETWEEN_THREADS)
    log.addFilter(is_news)
    try:
        yield
    finally:
        log.removeFilter(is_news)
        sys.setswitchinterval(usual_seconds)
