"""`tournament scenario dice`."""

from pathlib import Path

import click

from tournament.cli import shared
from tournament.reports.output import emit


@click.command(short_help="How often each total of some dice comes up.")
@click.argument("written", nargs=-1, metavar="[DICE]...")
@shared.number_option("--rolls", "Rolls of each set of dice.", 100_000)
@shared.seed_option
@shared.plot_option
@shared.format_option
def dice(
    written: tuple[str, ...], rolls: int, seed: int | None, plot: Path | None, form: str
) -> None:
    """Roll dice many times, and compare each total's share with its exact chance.

    DICE is like d20, 2d6 or 3d4+d8. The default is 2d6, d6+d8 and d3+d4+d5.
    """
    from tournament.scenarios.dice import roll_dice

    output, experiments = roll_dice(written, rolls, seed)
    emit(output, form)
    if plot:
        from tournament.reports import charts

        charts.save(charts.dice_chart({each.dice: each.groups() for each in experiments}), plot)
