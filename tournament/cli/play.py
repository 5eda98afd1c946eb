import click

from tournament.cli import options
from tournament.entrants.settings import Settings
from tournament.pig.dice import rolls
from tournament.scenarios.game import GOAL, human_game


@click.command(short_help="Play a game at the keyboard.")
@click.option("--vs", metavar="ENTRANT", help="Play this strategy, instead of another human.")
@click.option("--hints", is_flag=True, help="Show the chance to win after each choice.")
@options.faces_option
@options.seed_option
@options.with_settings(default_goal=GOAL)
def play(vs: str | None, hints: bool, faces: list[str] | None, settings: Settings) -> None:
    """Play one game of Pig: two humans, or a human against a strategy."""
    human_game(settings, rolls(settings.rules.roll, settings.seed, faces or ()), vs, hints=hints)
