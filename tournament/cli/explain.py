from dataclasses import replace
from pathlib import Path

import click

from tournament.cli import options
from tournament.entrants.settings import LIVE_GAMES, Settings
from tournament.reports.tables import emit


@click.command(short_help="Say what a strategy's mistakes cost.")
@click.argument("entrant")
@options.games_option(f"Games to watch, if it is live.  [default: {LIVE_GAMES:,}]")
@options.seed_option
@options.jobs_option
@options.plot_option
@options.format_option
@options.with_settings()
def explain(entrant: str, plot: Path | None, form: str, settings: Settings) -> None:
    """Measure ENTRANT against optimal play, and name its costliest mistakes."""
    from tournament.analysis.explain import explain
    from tournament.entrants.admission import admit_one
    from tournament.entrants.venue import Venue
    from tournament.reports.analyses import explain_output

    with Venue(replace(settings, exact=True)) as venue:
        admitted = admit_one(entrant, venue, "The entrant to explain")
        found = explain(admitted, venue)
    emit(explain_output(admitted.name, found, settings), form)
    if plot:
        from tournament.reports import charts

        charts.save(charts.mistakes_chart(admitted.name, found), plot)
