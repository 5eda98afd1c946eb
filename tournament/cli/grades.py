"""`tournament grades`, which prints a row for each student, and can fill in a gradebook."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from tournament.cli import shared
from tournament.cli.help import Command
from tournament.reports.grading.scale import EXAMPLE, Scale
from tournament.reports.output import emit
from tournament.support.errors import UsageError

if TYPE_CHECKING:
    from tournament.reports.grading.filling import Filling


@click.command(
    cls=Command,
    short_help="Print a row for each student, or fill in a gradebook.",
    everyday=["--scale", "--late-penalty", "--fill", "--column", "--output"],
    examples={
        "5 points for 30% vs optimal, 10 for 49%": "tournament grades --scale 30:5,49:10",
        "Put those points in a copy of your gradebook": (
            "tournament grades --scale 30:5,49:10 --fill book.csv --output filled.csv"
        ),
    },
)
@click.argument("run", required=False)
@click.option(
    "--scale",
    "pairs",
    metavar=EXAMPLE,
    help='Give points for "Vs optimal", along straight lines between these PERCENT:POINTS.',
)
@click.option("--late-penalty", metavar="PERCENT", help="Take this share off late work's points.")
@click.option("--fill", type=Path, metavar="FILE", help="Your gradebook, exported as CSV.")
@click.option("--column", metavar="HEADING", help="Its column for the points, if several could be.")
@click.option(
    "--output",
    metavar="FILE",
    callback=shared.output_file(),
    help="The copy of it to write, with the points filled in.",
)
@shared.rank_by_option()
@shared.format_option
@shared.results_option
def grades(
    run: str | None,
    pairs: str | None,
    late_penalty: str | None,
    fill: Path | None,
    column: str | None,
    output: Path | None,
    rank_by: str | None,
    form: str,
    results: Path,
) -> None:
    """Say how each student did in a saved run, by default the latest: ranked, rejected or missing.

    If the run had no students, there is a row for each entrant.
    """
    scale = None if pairs is None else Scale.parse(pairs, late_penalty)
    for flag, value in [("--late-penalty", late_penalty), ("--fill", fill)]:
        if value is not None and not scale:
            raise UsageError(f"{flag} needs points. Add --scale, as in --scale {EXAMPLE}.")
    filling = _filling(fill, column, output)
    from tournament.records.folders import finished_run
    from tournament.records.loading import load
    from tournament.reports.grading.grade import grades_in
    from tournament.reports.grading.listing import grades_output
    from tournament.runs.standings import ranked_by

    saved = ranked_by(load(finished_run(results, run)), rank_by)
    all_grades = grades_in(saved, scale)
    if filling and scale:
        filling.write([grade for grade in all_grades if grade.entrant not in saved.built_in], scale)
    emit(grades_output(saved, all_grades, has_points=bool(scale)), form)


def _filling(fill: Path | None, column: str | None, output: Path | None) -> "Filling | None":
    # An `output` in tournament.toml may well be meant for another command, such as `report`.
    has_output = shared.was_typed("output")
    if fill is None:
        if has_output or shared.was_typed("column"):
            raise UsageError(
                "--column and --output go with --fill, which names your gradebook. "
                "For a spreadsheet of its own, end the command with --format csv > grades.csv"
            )
        return None
    if not (output and has_output):
        raise UsageError("--fill never changes your file. Name a new one with --output.")
    from tournament.reports.grading.filling import Filling

    return Filling(fill, column, output)
