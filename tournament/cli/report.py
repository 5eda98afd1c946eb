"""`tournament report`, which writes a saved run as HTML."""

from pathlib import Path

import click

from tournament.cli import shared
from tournament.support.console import log, say
from tournament.support.errors import UsageError
from tournament.support.files import replacing
from tournament.support.text import counted


@click.command(short_help="Write a saved run as HTML, for the class or for each student.")
@click.argument("run", required=False)
@click.option(
    "--output",
    metavar="FILE",
    callback=shared.output_file(".html", ".htm"),
    help="The class's page to write.",
)
@click.option(
    "--each",
    metavar="DIR",
    help="Write a private page for each student in this folder, or in a .zip to upload.",
)
@click.option("--anonymous", is_flag=True, help="Use aliases on the class's page, for a projector.")
@shared.rank_by_option()
@shared.results_option
def report(
    run: str | None,
    output: Path | None,
    each: str | None,
    anonymous: bool,
    rank_by: str | None,
    results: Path,
) -> None:
    """Write a saved run, by default the latest, as pages that work offline.

    On a private page, classmates always go by their aliases.
    """
    if not (output or each):
        raise UsageError("Give --output FILE for the class's page, --each DIR for private ones.")
    if output and each and output.resolve().parent == Path(each).resolve():
        raise UsageError(f"{each} is for the students' own pages. Put --output somewhere else.")
    from tournament.records.anonymous import anonymised
    from tournament.records.folders import finished_run
    from tournament.records.loading import load
    from tournament.reports.feedback_zip import is_a_zip_name, write_zip
    from tournament.reports.handouts import write_pages
    from tournament.reports.page import page
    from tournament.runs.standings import ranked_by

    ranked = ranked_by(load(finished_run(results, run)), rank_by)
    if each:
        write = write_zip if is_a_zip_name(Path(each)) else write_pages
        written = write(ranked, Path(each))
        say(f"Wrote {counted(written, 'private page')} in {each}")
    if anonymous and not output:
        log.info(
            "Each has its own student's name. --anonymous is for the page that --output writes."
        )
    if output:
        html = page(anonymised(ranked, keep_decisions=True) if anonymous else ranked)
        with replacing(output) as file:
            file.write(html)
        say(f"Wrote {output}")
