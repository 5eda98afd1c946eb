"""`tournament play`, which plays a game at the keyboard."""

from collections.abc import Sequence
from pathlib import Path

import click

from tournament.cli import shared
from tournament.cli.help import Command
from tournament.cli.options import fill_seats, with_options, with_seats_for
from tournament.options.options import Options
from tournament.pig.dice import rolls
from tournament.scenarios.keyboard import GOAL, play_at_keyboard


@click.command(
    cls=Command,
    short_help="Play a game at the keyboard.",
    everyday=["--vs", "--hints", "--goal"],
    examples={
        "Play against a friend": "tournament play",
        "Play against strategies/mine.py, with advice": "tournament play --vs mine --hints",
    },
)
@click.option(
    "--vs",
    multiple=True,
    metavar="ENTRANT",
    help="Play this strategy, instead of a human. Repeat it for more.",
)
@click.option("--hints", is_flag=True, help="Show the chance to win after each choice.")
@shared.faces_option
@shared.seed_option
@with_options(default_goal=GOAL, any_players=True)
def play(vs: tuple[str, ...], hints: bool, faces: list[str] | None, options: Options) -> None:
    """Play one game of Pig: humans, or a human against strategies.

    If --players leaves seats over, copies of the last strategy fill them.
    """
    options = with_seats_for(1 + len(vs), options)
    computers: Sequence[object] = ()
    if vs:
        from tournament.runs.latest_names import by_latest_names

        typed = fill_seats(vs, options.rules.players - 1)
        computers, options = by_latest_names(typed, Path(shared.RESULTS_FOLDER), options)
    dice = rolls(options.rules.roll, options.seed, faces or ())
    play_at_keyboard(options, dice, computers, hints=hints)
