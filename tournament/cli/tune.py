"""`tournament tune`, which searches a strategy's parameters."""

import os
from pathlib import Path

import click

from tournament.analysis.search import BUDGET
from tournament.cli import shared
from tournament.cli.help import Command
from tournament.cli.options import with_options
from tournament.options.options import Options
from tournament.reports.output import emit
from tournament.support.console import say
from tournament.support.errors import UsageError
from tournament.support.usual_folders import results_folder


@click.command(
    cls=Command,
    short_help="Search a strategy's parameters.",
    everyday=["--against", "--plot"],
    examples={
        "Find the best turn total at which to hold": "tournament tune hold-at-20 limit=15..30"
    },
)
@click.argument("entrant")
@click.argument("ranges", nargs=-1, required=True, metavar="NAME=LOW..HIGH...")
@shared.against_option
@shared.baseline_option("The same as one --against.")
@shared.number_option("--budget", "The most trials.", BUDGET)
@shared.games_option("Games per trial, if its win rate cannot be calculated.")
@shared.margin_option
@shared.seed_option
@shared.jobs_option
@shared.plot_option
@shared.format_option
@with_options()
def tune(
    entrant: str,
    ranges: tuple[str, ...],
    against: tuple[str, ...],
    baseline: str | None,
    budget: int,
    plot: Path | None,
    form: str,
    options: Options,
) -> None:
    """Find the parameters with which ENTRANT does best against one rival, or a field of them.

    A range is limit=10..40, limit=10..40:5 (in steps of 5), chance=0.1..0.9 or style=bold,timid.
    """
    if entrant.partition("=")[0].isidentifier() and "=" in entrant and not os.path.lexists(entrant):
        raise UsageError(f"The strategy comes first, as in `tournament tune mine {entrant}`.")
    from tournament.analysis.ranges import axes_from_text
    from tournament.analysis.tune import tune_entrant
    from tournament.reports.analyses import tune_output
    from tournament.runs.latest_names import by_latest_names

    results = results_folder()
    if against and not shared.was_typed("baseline"):  # That one is from tournament.toml.
        baseline = None
    if baseline and not shared.was_typed("against"):
        against = ()
    named, options = by_latest_names([entrant, baseline, *against], results, options)
    typed, opponent, *rivals = named
    tuning = tune_entrant(typed, axes_from_text(ranges), opponent, rivals, budget, options)
    emit(tune_output(tuning), form)
    if form in ("json", "csv"):  # These have no room for a sentence.
        for doubt in tuning.doubts:
            say(doubt)
    if plot:
        from tournament.reports import charts

        charts.save(charts.tuning_chart(tuning), plot)
