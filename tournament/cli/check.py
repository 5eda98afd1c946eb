import click

from tournament.cli import shared
from tournament.options.options import Options
from tournament.reports.output import emit


@click.command(short_help="Say whether strategies can play, and how well.")
@click.argument("entrants", nargs=-1, required=True, metavar="ENTRANT...")
@click.option("--baseline", metavar="ENTRANT", help="The opponent.  [default: hold-at-20]")
@shared.margin_option
@shared.seed_option
@shared.jobs_option
@shared.format_option
@shared.with_options(any_players=True)
def check(entrants: tuple[str, ...], baseline: str | None, form: str, options: Options) -> int:
    """Validate each ENTRANT, and measure it against one opponent.

    The exit status is 1 if any cannot play.
    """
    from tournament.analysis.check import check
    from tournament.options.keywords import Playing, keywords_of
    from tournament.reports.analyses import check_output
    from tournament.reports.warnings import warn_of

    checked = check(
        entrants, baseline=baseline, players=options.rules.players, **keywords_of(options, Playing)
    )
    warn_of(checked.notices)
    emit(check_output(checked), form)
    return 1 if checked.rejected else 0
