from pathlib import Path

import click

from tournament.cli import shared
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
@shared.with_options()
def explain(entrant: str, plot: Path | None, form: str, results: Path, options: Options) -> None:
    """Measure ENTRANT against optimal play, and name its costliest mistakes."""
    from tournament.analysis.explain import explain
    from tournament.options.keywords import Playing, keywords_of
    from tournament.reports.analyses import explain_output

    explained = explain(entrant, results=results, **keywords_of(options, Playing))
    emit(explain_output(explained), form)
    if plot:
        from tournament.reports import charts

        charts.save(charts.mistakes_chart(explained.name, explained.found), plot)
