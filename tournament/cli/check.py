import click

from tournament.cli import shared
from tournament.reports.tables import emit
from tournament.runs.options import Options
from tournament.support.console import say


@click.command(short_help="Say whether strategies can play, and how well.")
@click.argument("entrants", nargs=-1, required=True, metavar="ENTRANT...")
@shared.margin_option
@shared.seed_option
@shared.jobs_option
@shared.format_option
@shared.with_options()
def check(entrants: tuple[str, ...], form: str, options: Options) -> int:
    """Validate each ENTRANT, and measure it against hold-at-20.

    The exit status is 1 if any cannot play.
    """
    from tournament.analysis.check import check
    from tournament.reports.analyses import check_output

    checked = check(entrants, options)
    for warning in checked.warnings:
        say(f"Warning: {warning}")
    emit(check_output(checked), form)
    return 1 if checked.rejected else 0
