from pathlib import Path

import click

from tournament.cli import shared
from tournament.support.console import say
from tournament.support.files import replacing


@click.command(short_help="Write a saved run as one HTML page.")
@click.argument("run", required=False)
@click.option(
    "--output",
    required=True,
    metavar="FILE",
    callback=shared.output_file((".html", ".htm")),
    help="The page to write.",
)
@shared.rank_by_option("as the run did")
@shared.results_option
def report(run: str | None, output: Path, rank_by: str | None, results: Path) -> None:
    """Write a saved run, by default the latest, as one page that works offline."""
    from tournament.reports.page import page
    from tournament.runs.folders import finished_run
    from tournament.runs.saving import load
    from tournament.runs.standings import ranked_by

    html = page(ranked_by(load(finished_run(results, run)), rank_by))
    with replacing(output) as file:
        file.write(html.encode(errors="replace"))
    say(f"Wrote {output}")
