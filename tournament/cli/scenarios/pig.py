"""`tournament scenario pig`."""

import click

from tournament.cli import shared
from tournament.options.options import Options
from tournament.pig.dice import rolls
from tournament.reports.output import emit
from tournament.scenarios.game import GOAL, ask, human_game


@click.command(short_help="Pig in three parts: two humans, the computer, a simulation.")
@click.option("--part", type=click.Choice(["1", "2", "3"]), help="Run only this part.")
@click.option(
    "--vs", metavar="ENTRANT", help=f"The computer's strategy.  [default: hold-at-{GOAL // 2}]"
)
@shared.games_option("Games against each baseline in Part 3.")
@shared.faces_option
@shared.seed_option
@shared.jobs_option
@shared.format_option
@shared.with_options(default_goal=GOAL)
def pig(
    part: str | None, vs: str | None, faces: list[str] | None, form: str, options: Options
) -> None:
    """Two humans play Pig; a human plays the computer; the computer's strategy is simulated."""
    dice = rolls(options.rules.roll, options.seed, faces or ())
    if vs is None:
        # In a short game the best play is never to hold, which would show no decisions.
        vs = f"hold-at-{min(20, max(1, options.rules.goal // 2))}"
    elif part in (None, "1"):
        from tournament.scenarios.computer import computer

        with computer(vs, options):  # Find a wrong name now, not after a whole game.
            pass
    for number in [part] if part else "123":
        if number != "1" and not part:
            ask(f"\nPress enter to continue to Part {number}..")
        if number == "3":
            from tournament.scenarios.pig_simulation import simulation

            emit(simulation(vs, options), form)
        else:
            human_game(options, dice, [vs] if number == "2" else [])
