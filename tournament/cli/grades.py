"""`tournament grades`, which prints a row for each student, for a gradebook."""

from pathlib import Path

import click

from tournament.cli import shared
from tournament.reports.output import emit


@click.command(short_help="Print a row for each student, for a gradebook.")
@click.argument("run", required=False)
@shared.rank_by_option()
@shared.format_option
@shared.results_option
def grades(run: str | None, rank_by: str | None, form: str, results: Path) -> None:
    """Say how each student did in a saved run, by default the latest: ranked, rejected or missing.

    If the run had no students, there is a row for each entrant.
    """
    from tournament.records.folders import finished_run
    from tournament.records.loading import load
    from tournament.reports.grades import grades_output
    from tournament.runs.standings import ranked_by

    saved = load(finished_run(results, run))
    emit(grades_output(ranked_by(saved, rank_by)), form)
