import click

from tournament.cli import shared
from tournament.options.options import Options
from tournament.reports.output import emit


@click.command("list", short_help="Show the strategies that `run` would enter.")
@click.argument("entrants", nargs=-1, metavar="[ENTRANT]...")
@shared.format_option
@shared.with_options(any_players=True)
def listing(entrants: tuple[str, ...], form: str, options: Options) -> None:
    """Show the built-in strategies, those of installed plugins and those in ./strategies."""
    from tournament.analysis.listing import listed
    from tournament.reports.entrant_list import list_output
    from tournament.reports.warnings import warn_of

    found = listed(entrants, options)
    warn_of(found.notices)
    emit(list_output(found.entrants), form)
