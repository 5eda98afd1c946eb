import click

from tournament.cli import shared
from tournament.options.options import Options
from tournament.pig.dice import rolls
from tournament.scenarios.game import GOAL, human_game


@click.command(short_help="Play a game at the keyboard.")
@click.option(
    "--vs",
    multiple=True,
    metavar="ENTRANT",
    help="Play this strategy, instead of a human. Repeat it for more.",
)
@click.option("--hints", is_flag=True, help="Show the chance to win after each choice.")
@shared.faces_option
@shared.seed_option
@shared.with_options(default_goal=GOAL, any_players=True)
def play(vs: tuple[str, ...], hints: bool, faces: list[str] | None, options: Options) -> None:
    """Play one game of Pig: humans, or a human against strategies.

    If --players leaves seats over, copies of the last strategy fill them.
    """
    rivals, options = shared.seat(vs, options, humans=1)
    human_game(options, rolls(options.rules.roll, options.seed, faces or ()), rivals, hints=hints)
