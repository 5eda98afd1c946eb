from pathlib import Path

import click

from tournament.cli import shared


@click.command(short_help="Print a saved run again.")
@click.argument("run", required=False)
@shared.matrix_option
@shared.format_option
@shared.results_option
def show(run: str | None, matrix: bool, form: str, results: Path) -> None:
    """Print a saved run again. RUN is its folder or the folder's name; by default, the latest."""
    from tournament.reports.standings import print_run
    from tournament.runs.folders import finished_run
    from tournament.runs.saving import load

    path = finished_run(results, run)
    print_run(load(path), form, matrix, path.parent)
