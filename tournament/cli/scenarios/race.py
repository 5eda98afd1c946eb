"""`tournament scenario race`."""

from pathlib import Path
from typing import Any

import click

from tournament.cli import shared
from tournament.reports.output import emit
from tournament.scenarios.race import GAMES, MAX_REPEATS, MAX_SIDES, run_race


@click.command(short_help="Alice needs every face; Bob needs one face four times.")
@shared.number_option("--games", "Races to simulate.", GAMES)
@shared.number_option("--sides", f"The die's sides, 2 to {MAX_SIDES}.", 6)
@shared.number_option("--repeats", f"How often Bob needs one face, 1 to {MAX_REPEATS}.", 4)
@click.option("--exact", is_flag=True, help="Calculate instead of simulating.")
@shared.faces_option
@shared.seed_option
@shared.plot_option
@shared.format_option
def race(plot: Path | None, form: str, **given: Any) -> None:
    """Alice and Bob roll one die.

    Alice wins once every face has appeared; Bob wins once any face has appeared four times.
    """
    output, course, exact = run_race(form, bool(plot), **given)
    emit(output, form)
    if plot:
        from tournament.reports import charts

        charts.save(charts.race_chart(course, exact), plot)
