"""`tournament show`, which prints a saved run again."""

from pathlib import Path

import click

from tournament.cli import shared
from tournament.cli.help import Command


@click.command(
    cls=Command,
    short_help="Print a saved run again.",
    everyday=["--matrix", "--anonymous"],
    examples={
        "Print the latest run, and who beat whom": "tournament show --matrix",
        "Print it for a spreadsheet": "tournament show --format csv",
    },
)
@click.argument("run", required=False)
@shared.rank_by_option()
@click.option("--anonymous", is_flag=True, help="Use aliases, and leave out whatever tells who.")
@shared.matrix_option
@shared.format_option
@shared.results_option
def show(
    run: str | None, rank_by: str | None, anonymous: bool, matrix: bool, form: str, results: Path
) -> None:
    """Print a saved run again. RUN is its folder or the folder's name; by default, the latest."""
    from tournament.records.anonymous import anonymised
    from tournament.records.folders import finished_run
    from tournament.records.loading import load
    from tournament.reports.terminal import print_run
    from tournament.runs.standings import ranked_by

    path = finished_run(results, run)
    ranked = ranked_by(load(path), rank_by)
    if anonymous:
        print_run(anonymised(ranked), form, matrix, folder=None)
    else:
        print_run(ranked, form, matrix, path.parent)
