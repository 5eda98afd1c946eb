"""`tournament report`, which writes a saved run as HTML."""

import os
from contextlib import chdir
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tournament.cli import config, shared
from tournament.cli.help import Command
from tournament.support.console import log, say
from tournament.support.errors import UsageError
from tournament.support.files import replacing
from tournament.support.text import counted

if TYPE_CHECKING:
    from tournament.records.results import Results
    from tournament.reports.panels import Tips

NO_ANONYMOUS_TIPS = "An anonymous page has no tips, since they use the names in a student's code."


@click.command(
    cls=Command,
    short_help="Write a saved run as HTML, for the class or for each student.",
    everyday=["--output", "--each", "--anonymous", "--tips"],
    examples={
        "Write a page for the projector": "tournament report --output class.html --anonymous",
        "Write a private page for each student": "tournament report --each pages",
    },
)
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
@click.option("--tips", is_flag=True, help="Add tips. This runs the entrants' files again.")
@shared.rank_by_option()
@shared.results_option
def report(
    run: str | None,
    output: Path | None,
    each: str | None,
    anonymous: bool,
    tips: bool,
    rank_by: str | None,
    results: Path,
) -> None:
    """Write a saved run, by default the latest, as pages that work offline.

    On a private page, classmates always go by their aliases.
    """
    if not (output or each):
        raise UsageError(
            "Give --output FILE for one page, or --each DIR for a private page for each student. "
            "For example: tournament report --output results.html"
        )
    if output and each and output.resolve().parent == Path(each).resolve():
        raise UsageError(f"{each} is for the students' own pages. Put --output somewhere else.")
    if tips and anonymous and not each:
        raise UsageError(NO_ANONYMOUS_TIPS)
    from tournament.records.anonymous import anonymised
    from tournament.records.folders import finished_run
    from tournament.records.loading import load
    from tournament.reports.feedback_zip import is_a_zip_name, write_zip
    from tournament.reports.handouts import write_pages
    from tournament.reports.page import page
    from tournament.runs.standings import ranked_by

    run_file = finished_run(results, run)
    ranked = ranked_by(load(run_file), rank_by)
    advice = _tips_for(ranked, run_file) if tips else {}
    if each:
        write = write_zip if is_a_zip_name(Path(each)) else write_pages
        written = write(ranked, Path(each), advice)
        say(f"Wrote {counted(written, 'private page')} in {each}")
    if anonymous and not output:
        log.info(
            "Each has its own student's name. --anonymous is for the page that --output writes."
        )
    if output:
        if anonymous and tips:
            log.info(NO_ANONYMOUS_TIPS)
        html = page(anonymised(ranked, keep_decisions=True)) if anonymous else page(ranked, advice)
        with replacing(output) as file:
            file.write(html)
        say(f"Wrote {output}")


def _tips_for(run: "Results", run_file: Path) -> "Tips":
    from tournament.analysis.class_tips import tips_for_run
    from tournament.runs.saved_options import options_of, working_folder_of

    private = [os.path.abspath(file) for file in config.current().private_files]
    options = options_of(run, private=private)
    with chdir(working_folder_of(run, run_file)):
        return tips_for_run(run, options)
