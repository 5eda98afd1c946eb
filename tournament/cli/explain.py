"""`tournament explain`, which says what a strategy's mistakes cost."""

from pathlib import Path

import click

from tournament.cli import shared
from tournament.cli.options import with_options
from tournament.options.options import Options
from tournament.reports.output import emit


@click.command(short_help="Say what a strategy's mistakes cost.")
@click.argument("entrant")
@shared.games_option("Games to watch, if it is live.")
@shared.margin_option
@shared.seed_option
@shared.jobs_option
@shared.plot_option
@shared.format_option
@shared.results_option
@with_options()
def explain(entrant: str, plot: Path | None, form: str, results: Path, options: Options) -> None:
    """Measure ENTRANT against optimal play, and name its costliest mistakes."""
    from tournament.analysis.explain import explain_entrant
    from tournament.reports.analyses import explain_output

    explained = explain_entrant(entrant, results, options)
    emit(explain_output(explained), form)
    if plot:
        from tournament.reports import charts

        charts.save(charts.mistakes_chart(explained.name, explained.found), plot)
