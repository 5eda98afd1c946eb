"""`tournament play`, which plays a game at the keyboard."""

import sys
from collections.abc import Sequence

import click

from tournament.cli import shared
from tournament.cli.help import Command
from tournament.cli.options import fill_seats, with_options, with_seats_for
from tournament.options.options import Options
from tournament.pig.dice import rolls
from tournament.scenarios.keyboard import GOAL, play_at_keyboard, until_they_quit
from tournament.support.console import say
from tournament.support.usual_folders import results_folder


@click.command(
    cls=Command,
    short_help="Play a game at the keyboard.",
    everyday=["--hints", "--goal"],
    examples={
        "Play against a friend": "tournament play",
        "Play against strategies/mine.py, with advice": "tournament play mine --hints",
    },
)
@click.argument("entrants", nargs=-1, metavar="[ENTRANT]...")
@click.option(
    "--vs",
    multiple=True,
    metavar="ENTRANT",
    help="The same as naming an ENTRANT.",
)
@click.option("--hints", is_flag=True, help="Show the chance to win after each choice.")
@shared.faces_option
@shared.seed_option
@with_options(default_goal=GOAL, any_players=True)
def play(
    entrants: tuple[str, ...],
    vs: tuple[str, ...],
    hints: bool,
    faces: list[str] | None,
    options: Options,
) -> None:
    """Play one game of Pig against each ENTRANT, or with none, against another person.

    Type r to roll, h to hold, or q to quit. If --players leaves seats over, copies of the last
    strategy fill them.
    """
    if entrants:
        vs = (*entrants, *vs) if shared.was_typed("vs") else entrants
    if len(entrants) > 1:
        say("You play too. `tournament watch` shows a game between strategies.")
    options = with_seats_for(1 + len(vs), options)
    computers: Sequence[object] = ()
    if vs:
        from tournament.runs.latest_names import by_latest_names

        typed = fill_seats(vs, options.rules.players - 1)
        computers, options = by_latest_names(typed, results_folder(), options)
    dice = rolls(options.rules.roll, options.seed, faces or ())
    if sys.stdin and sys.stdin.isatty():
        say("Type q to quit.")
    with until_they_quit():
        play_at_keyboard(options, dice, computers, hints=hints)
