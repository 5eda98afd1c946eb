"""`tournament list`, which shows the strategies that `run` would enter."""

import click

from tournament.cli import shared
from tournament.cli.help import Command
from tournament.cli.options import with_options
from tournament.options.options import Options
from tournament.reports.output import emit
from tournament.support.usual_folders import results_folder


@click.command(
    "list",
    cls=Command,
    short_help="Show the strategies that `run` would enter.",
    everyday=["--format"],
    examples={"See the names that other commands take": "tournament list"},
)
@click.argument("entrants", nargs=-1, metavar="[ENTRANT]...")
@shared.format_option
@with_options(any_players=True)
def list_entrants(entrants: tuple[str, ...], form: str, options: Options) -> None:
    """Show the built-in strategies, those of installed plugins and those in ./strategies."""
    from tournament.entrants.find import find
    from tournament.processes.pool import Pool
    from tournament.reports.entrant_list import list_output
    from tournament.reports.warnings import warn_of
    from tournament.runs.latest_names import by_latest_names

    typed, options = by_latest_names(entrants, results_folder(), options)
    with Pool(options.limits) as pool:
        lineup = find(typed, options, pool)
    warn_of(lineup.notices)
    emit(list_output(lineup.entrants), form)
