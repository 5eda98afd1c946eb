"""`tournament explain`, which says what to change in a strategy, and what its mistakes cost."""

from pathlib import Path

import click

from tournament.cli import shared
from tournament.cli.options import with_options
from tournament.options.options import Options
from tournament.reports.output import emit
from tournament.support.errors import TournamentError


@click.command(short_help="Give tips for a strategy, and say what its mistakes cost.")
@click.argument("entrant")
@shared.against_option
@shared.games_option("Games to watch, if it is live.")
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
