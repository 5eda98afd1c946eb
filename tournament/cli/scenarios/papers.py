"""`tournament scenario papers`, which prints published figures beside ours."""

import click

from tournament.cli import shared
from tournament.cli.help import Command
from tournament.reports.output import emit


@click.command(
    cls=Command,
    short_help="Published results beside ours.",
    examples={"Recompute them all": "tournament scenario papers"},
)
@shared.format_option
def papers(form: str) -> int:
    """Recompute each published figure. The exit status is 1 if one that should match does not."""
    from tournament.scenarios.figures import figures_output
    from tournament.scenarios.published import published_figures

    figures = published_figures()
    emit(figures_output(figures), form)
    if any(figure.should_match and not figure.matches for figure in figures):
        return shared.FAILED
    return shared.DONE
