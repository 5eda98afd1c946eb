"""The class's page and the private ones, beside the run that they report."""

from typing import NamedTuple

from benchmarks.entrants import write_class, write_crowd
from benchmarks.timing import Usage, command, figure, pairings_among


class Measured(NamedTuple):
    run: Usage
    private_pages: Usage
    page_megabytes: float


def pages(yardsticks, scratch):
    usual = _measure(write_class(scratch / "90/class"))
    seconds = usual.private_pages.seconds
    work = f"Private pages for the class of 90 ({seconds:.0f} s), beside its run"
    yield figure(work, seconds / usual.run.seconds, "×")

    small = _measure(write_crowd(scratch / "100/class", 100), "--exact")
    large = _measure(write_crowd(scratch / "1000/class", 1000), "--exact")
    work = "The class's page for 100 entrants that all play differently"
    yield figure(work, small.page_megabytes, "MB")
    yield figure("The same for 1,000", large.page_megabytes, "MB")

    seconds = large.private_pages.seconds
    work = f"Private pages for 1,000 ({seconds:.0f} s), beside their `--exact` run"
    yield figure(work, seconds / large.run.seconds, "×")
    more_pairings = pairings_among(1000) / pairings_among(100)  # Each page lists all opponents.
    per_pairing = seconds / small.private_pages.seconds / more_pairings
    yield figure("Their time per pairing, 1,000 entrants against 100", per_pairing, "×")
    yield figure("Their memory", large.private_pages.megabytes, "MB")


def _measure(entrants, *options):
    folder = entrants.parent
    run = command("run", entrants, "--jobs", 2, *options, folder=folder)
    command("report", "--output", "page.html", folder=folder)  # It may have to compile, too.
    private_pages = command("report", "--each", "pages", folder=folder)
    return Measured(run, private_pages, (folder / "page.html").stat().st_size / 1e6)
