from pathlib import Path

import click

from tournament.cli import shared
from tournament.options.options import Options


@click.command(short_help="Show one game, with what the strategies print.")
@click.argument("entrants", nargs=-1, required=True, metavar="A [B]...")
@shared.seed_option
@shared.results_option
@shared.with_options(any_players=True)
def watch(entrants: tuple[str, ...], results: Path, options: Options) -> None:
    """Show one game between A and B, roll by roll, with what they print. A moves first.

    Up to six can play. Copies of the last fill any seats that are left over.
    """
    from tournament.scenarios.watching import watch

    seated, options = shared.seat(entrants, options)
    watch(seated, results, options)
