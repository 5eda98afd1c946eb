"""`tournament scenario pig`, which is the classic assignment in its three parts."""

import click

from tournament.cli import shared
from tournament.cli.help import Command
from tournament.cli.options import with_options
from tournament.options.options import Options
from tournament.pig.dice import rolls
from tournament.reports.output import emit
from tournament.scenarios.keyboard import GOAL, ask, play_at_keyboard, until_they_quit
from tournament.support.usual_folders import results_folder

TWO_HUMANS = "1"
AGAINST_THE_COMPUTER = "2"
SIMULATION = "3"
PARTS = [TWO_HUMANS, AGAINST_THE_COMPUTER, SIMULATION]

USUAL_LIMIT = 20
WORD_FOR_HOLD = "stop"  # The exercise gives its dialogue line for line.


@click.command(
    cls=Command,
    short_help="Pig in three parts: two humans, the computer, a simulation.",
    everyday=["--part", "--vs"],
    examples={"Play against the computer only": "tournament scenario pig --part 2"},
)
@click.option("--part", type=click.Choice(PARTS), help="Run only this part.")
@click.option(
    "--vs", metavar="ENTRANT", help=f"The computer's strategy.  [default: hold-at-{GOAL // 2}]"
)
@shared.games_option("Games against each baseline in Part 3.")
@shared.faces_option
@shared.seed_option
@shared.jobs_option
@shared.format_option
@with_options(default_goal=GOAL)
def pig(
    part: str | None, vs: str | None, faces: list[str] | None, form: str, options: Options
) -> None:
    """Two humans play Pig; a human plays the computer; the computer's strategy is simulated."""
    dice = rolls(options.rules.roll, options.seed, faces or ())
    parts = [part] if part else PARTS
    strategy: object = _default_strategy(options.rules.goal)
    if vs is not None:
        from tournament.runs.latest_names import by_latest_names

        [strategy], options = by_latest_names([vs], results_folder(), options)
        if TWO_HUMANS in parts:
            _check_can_play(strategy, options)  # Find a wrong name now, not after a whole game.
    with until_they_quit():
        for number in parts:
            if number != parts[0]:
                ask(f"\nPress enter to continue to Part {number}..")
            if number == TWO_HUMANS:
                play_at_keyboard(options, dice, computers=[], word_for_hold=WORD_FOR_HOLD)
            elif number == AGAINST_THE_COMPUTER:
                play_at_keyboard(options, dice, computers=[strategy], word_for_hold=WORD_FOR_HOLD)
            else:
                from tournament.scenarios.pig_simulation import simulation

                emit(simulation(strategy, options), form)


def _default_strategy(goal: int) -> str:
    """Hold halfway in a short game, where the best play never holds and so shows no decisions."""
    halfway = max(1, goal // 2)
    return f"hold-at-{min(USUAL_LIMIT, halfway)}"


def _check_can_play(typed: object, options: Options) -> None:
    from tournament.scenarios.computer import computer

    with computer(typed, options):
        pass
