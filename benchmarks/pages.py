"""The class's page and the private ones, beside the run that they report."""

from benchmarks.entrants import write_class, write_crowd
from benchmarks.timing import at_most, command


def pages(yardsticks, scratch):
    def measure(entrants, *options):
        """The run's seconds, the usage of `--each`, and the page's megabytes."""
        place = {"folder": entrants.parent}
        ran = command("run", entrants, "--jobs", 2, *options, **place)
        command("report", "--output", "page.html", **place)  # It may have to compile, too.
        each = command("report", "--each", "pages", **place)
        return ran.seconds, each, (entrants.parent / "page.html").stat().st_size / 1e6

    ran, each, _ = measure(write_class(scratch / "90/class"))
    work = f"Private pages for the class of 90 ({each.seconds:.0f} s), beside its run"
    yield at_most(work, each.seconds / ran, 1, "×")
    (_, few, small), (ran, many, large) = (
        measure(write_crowd(scratch / f"{count}/class", count), "--exact") for count in (100, 1000)
    )
    yield at_most("The class's page for 100 entrants that all play differently", small, 1.5, "MB")
    yield at_most("The same for 1,000", large, 15, "MB")
    work = f"Private pages for 1,000 ({many.seconds:.0f} s), beside their `--exact` run"
    yield at_most(work, many.seconds / ran, 1, "×")
    per_pairing = many.seconds / 499_500 / (few.seconds / 4950)  # Each page lists all opponents.
    yield at_most("Their time per pairing, 1,000 entrants against 100", per_pairing, 1, "×")
    yield at_most("Their memory", many.megabytes, 1000, "MB")
