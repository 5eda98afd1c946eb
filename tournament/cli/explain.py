"""`tournament explain`, which says what to change in a strategy, and what its mistakes cost."""

from pathlib import Path

import click

from tournament.cli import shared
from tournament.cli.help import Command
from tournament.cli.options import with_options
from tournament.options.options import Options
from tournament.reports.output import emit
from tournament.support.errors import TournamentError


@click.command(
    cls=Command,
    short_help="Give tips for a strategy, and say what its mistakes cost.",
    everyday=["--against", "--plot"],
    examples={
        "Get tips for strategies/mine.py": "tournament explain mine",
        "Get tips for beating one rival": "tournament explain mine --against hold-at-20",
    },
)
@click.argument("entrant")
@shared.against_option
@shared.games_option("Games to play, if its win rate cannot be calculated.")
@shared.margin_option
@shared.seed_option
@shared.jobs_option
@shared.plot_option
@shared.format_option
@shared.results_option
@with_options()
def explain(
    entrant: str,
    against: tuple[str, ...],
    plot: Path | None,
    form: str,
    results: Path,
    options: Options,
) -> None:
    """Give up to three lines that make ENTRANT win more, and name its costliest mistakes."""
    from tournament.analysis.explain import explain_entrant
    from tournament.reports.analyses import explain_output

    explained = explain_entrant(entrant, against, results, options)
    emit(explain_output(explained), form)
    if plot:
        if not explained.found:
            raise TournamentError(f"There are no mistakes to draw against {explained.against}.")
        from tournament.reports import charts

        charts.save(charts.mistakes_chart(explained.name, explained.found, explained.against), plot)
