import click

from tournament.cli import shared
from tournament.pig.dice import rolls
from tournament.runs.options import Options
from tournament.scenarios.game import GOAL, human_game


@click.command(short_help="Play a game at the keyboard.")
@click.option("--vs", metavar="ENTRANT", help="Play this strategy, instead of another human.")
@click.option("--hints", is_flag=True, help="Show the chance to win after each choice.")
@shared.faces_option
@shared.seed_option
@shared.with_options(default_goal=GOAL)
def play(vs: str | None, hints: bool, faces: list[str] | None, options: Options) -> None:
    """Play one game of Pig: two humans, or a human against a strategy."""
    human_game(options, rolls(options.rules.roll, options.seed, faces or ()), vs, hints=hints)
