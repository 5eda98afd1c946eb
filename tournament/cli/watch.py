"""`tournament watch`, which shows one game between strategies, roll by roll."""

from pathlib import Path

import click

from tournament.cli import shared
from tournament.cli.help import Command
from tournament.cli.options import fill_seats, with_options, with_seats_for
from tournament.options.options import Options


@click.command(
    cls=Command,
    short_help="Show one game, with what the strategies print.",
    everyday=["--seed", "--output"],
    examples={
        "See what strategies/mine.py does in one game": "tournament watch mine hold-at-20",
        "Write the game as a page": "tournament watch mine optimal --output game.html",
    },
)
@click.argument("entrants", nargs=-1, required=True, metavar="A [B]...")
@shared.page_option("Write it as a page that plays itself, instead.")
@shared.seed_option
@shared.results_option
@with_options(any_players=True)
def watch(entrants: tuple[str, ...], output: Path | None, results: Path, options: Options) -> None:
    """Show one game between A and B, roll by roll, with what they print. A moves first.

    Up to six can play. Copies of the last fill any seats that are left over.
    """
    from tournament.scenarios.commentary import show_game

    options = with_seats_for(len(entrants), options)
    show_game(fill_seats(entrants, options.rules.players), results, options, output)
