"""`tournament scenario pig`."""

import click

from tournament.cli import options
from tournament.entrants.settings import Settings
from tournament.pig.dice import rolls
from tournament.reports.tables import emit
from tournament.scenarios.game import GOAL, ask, human_game


@click.command(short_help="Pig in three parts: two humans, the computer, a simulation.")
@click.option("--part", type=click.Choice(["1", "2", "3"]), help="Run only this part.")
@click.option(
    "--vs", metavar="ENTRANT", help=f"The computer's strategy.  [default: hold-at-{GOAL // 2}]"
)
@options.games_option("Games against each baseline in Part 3.")
@options.faces_option
@options.seed_option
@options.jobs_option
@options.format_option
@options.with_settings(default_goal=GOAL)
def pig(
    part: str | None, vs: str | None, faces: list[str] | None, form: str, settings: Settings
) -> None:
    """Two humans play Pig; a human plays the computer; the computer's strategy is simulated."""
    dice = rolls(settings.rules.roll, settings.seed, faces or ())
    if vs is None:
        # In a short game the best play is never to hold, which would show no decisions.
        vs = f"hold-at-{min(20, max(1, settings.rules.goal // 2))}"
    elif part in (None, "1"):
        from tournament.scenarios.computer import computer

        with computer(vs, settings):  # Find a wrong name now, not after a whole game.
            pass
    for number in [part] if part else "123":
        if number != "1" and not part:
            ask(f"\nPress enter to continue to Part {number}..")
        if number == "3":
            from tournament.scenarios.pig_simulation import simulation

            emit(simulation(vs, settings), form)
        else:
            human_game(settings, dice, vs if number == "2" else None)
