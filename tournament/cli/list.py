"""`tournament list`, which shows the strategies that `run` would enter."""

import click

from tournament.cli import shared
from tournament.cli.options import with_options
from tournament.options.options import Options
from tournament.reports.output import emit


@click.command("list", short_help="Show the strategies that `run` would enter.")
@click.argument("entrants", nargs=-1, metavar="[ENTRANT]...")
@shared.format_option
@with_options(any_players=True)
def list_entrants(entrants: tuple[str, ...], form: str, options: Options) -> None:
    """Show the built-in strategies, those of installed plugins and those in ./strategies."""
    from tournament.entrants.find import find
    from tournament.processes.pool import Pool
    from tournament.reports.entrant_list import list_output
    from tournament.reports.warnings import warn_of

    with Pool(options.limits) as pool:
        lineup = find(entrants, options, pool)
    warn_of(lineup.notices)
    emit(list_output(lineup.entrants), form)
