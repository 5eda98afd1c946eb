"""`tournament scenario dice`, which compares rolled totals with their exact chances."""

from pathlib import Path

import click

from tournament.cli import shared
from tournament.cli.help import Command
from tournament.reports.output import emit
from tournament.support.seeds import seed_or_random

ROLLS = 100_000


@click.command(
    cls=Command,
    short_help="How often each total of some dice comes up.",
    examples={"Compare two dice with one": "tournament scenario dice 2d6 d12"},
)
@click.argument("words", nargs=-1, metavar="[DICE]...")
@shared.number_option("--rolls", "Rolls of each set of dice.", ROLLS)
@shared.seed_option
@shared.plot_option
@shared.format_option
def dice(
    words: tuple[str, ...], rolls: int, seed: int | None, plot: Path | None, form: str
) -> None:
    """Roll dice many times, and compare each total's share with its exact chance.

    DICE is like d20, 2d6 or 3d4+d8. The default is 2d6, d6+d8 and d3+d4+d5.
    """
    from tournament.scenarios.dice import dice_output, parse_dice, roll_dice

    sets_of_dice = parse_dice(words)
    seed = seed_or_random(seed)
    experiments = roll_dice(sets_of_dice, rolls, seed)
    emit(dice_output(experiments, seed), form)
    if plot:
        from tournament.reports import charts

        groups = {experiment.dice: experiment.groups() for experiment in experiments}
        charts.save(charts.dice_chart(groups), plot)
