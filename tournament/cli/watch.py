from pathlib import Path

import click

from tournament.cli import shared
from tournament.runs.options import Options


@click.command(short_help="Show one game, with what the strategies print.")
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@click.argument("more", nargs=-1, metavar="[C]...")
@shared.seed_option
@shared.results_option
@shared.with_options(any_players=True)
def watch(first: str, second: str, more: tuple[str, ...], results: Path, options: Options) -> None:
    """Show one game between A and B, roll by roll, with what they print. A moves first.

    Up to six can play. If --players leaves seats over, copies of the last fill them.
    """
    from tournament.scenarios.watching import watch

    entrants, options = shared.seat([first, second, *more], options)
    watch(entrants, results, options)
