import click

from tournament.cli import options
from tournament.entrants.settings import Settings
from tournament.reports.tables import emit
from tournament.support.console import say


@click.command("list", short_help="Show the strategies that `run` would enter.")
@click.argument("entrants", nargs=-1, metavar="[ENTRANT]...")
@options.format_option
@options.with_settings()
def listing(entrants: tuple[str, ...], form: str, settings: Settings) -> None:
    """Show the built-in strategies, those of installed plugins and those in ./strategies."""
    from tournament.entrants.roster import Roster
    from tournament.entrants.venue import Venue
    from tournament.reports.listing import list_output

    with Venue(settings) as venue:
        roster = Roster(venue, entrants)
        candidates = [each for each in roster.candidates() if not roster.is_helper(each)]
        for notice in roster.notices():
            say(f"Warning: {notice}")
    emit(list_output(candidates), form)
