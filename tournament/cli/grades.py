"""`tournament grades`, which prints a row for each student, for a gradebook."""

from pathlib import Path

import click

from tournament.cli import shared
from tournament.reports.grading.scale import EXAMPLE, Scale
from tournament.reports.output import emit
from tournament.support.errors import UsageError


@click.command(short_help="Print a row for each student, for a gradebook.")
@click.argument("run", required=False)
@click.option(
    "--scale",
    metavar="30:5,46:8,49:10",
    help='Give points for "Vs optimal", along straight lines between these PERCENT:POINTS.',
)
@click.option("--late-penalty", metavar="PERCENT", help="Take this share off late work's points.")
@shared.rank_by_option()
@shared.format_option
@shared.results_option
def grades(
    run: str | None,
    scale: str | None,
    late_penalty: str | None,
    rank_by: str | None,
    form: str,
    results: Path,
) -> None:
    """Say how each student did in a saved run, by default the latest: ranked, rejected or missing.

    If the run had no students, there is a row for each entrant.
    """
    if late_penalty is not None and scale is None:
        raise UsageError(f"--late-penalty needs points to take off. Add --scale {EXAMPLE}, say.")
    its_scale = None if scale is None else Scale.parse(scale, late_penalty)
    from tournament.records.folders import finished_run
    from tournament.records.loading import load
    from tournament.reports.grading.grade import grades_in
    from tournament.reports.grading.listing import grades_output
    from tournament.runs.standings import ranked_by

    saved = ranked_by(load(finished_run(results, run)), rank_by)
    emit(grades_output(saved, grades_in(saved, its_scale), has_points=bool(its_scale)), form)
