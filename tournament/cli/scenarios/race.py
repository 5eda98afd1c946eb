"""`tournament scenario race`, which simulates, solves or replays Alice's race against Bob."""

from pathlib import Path

import click

from tournament.cli import shared
from tournament.cli.help import Command
from tournament.reports.output import emit
from tournament.scenarios.race import RaceResult, race_output, replay_output, simulate_races
from tournament.scenarios.race_odds import Race
from tournament.support.errors import UsageError, whole_number
from tournament.support.seeds import seed_or_random

GAMES = 1_000_000
MAX_GAMES = 10**10
MAX_SIDES = 100
MAX_REPEATS = 50


@click.command(
    cls=Command,
    short_help="Alice needs every face; Bob needs one face four times.",
    everyday=["--games", "--exact", "--sides", "--repeats"],
    examples={"Calculate each one's chance to win": "tournament scenario race --exact"},
)
@shared.number_option("--games", "Races to simulate.", GAMES)
@shared.number_option("--sides", f"The die's sides, 2 to {MAX_SIDES}.", Race().sides)
@shared.number_option(
    "--repeats", f"How often Bob needs one face, 1 to {MAX_REPEATS}.", Race().repeats
)
@click.option("--exact", is_flag=True, help="Calculate instead of simulating.")
@shared.faces_option
@shared.seed_option
@shared.plot_option
@shared.format_option
def race(
    games: int,
    sides: int,
    repeats: int,
    exact: bool,
    faces: list[str] | None,
    seed: int | None,
    plot: Path | None,
    form: str,
) -> None:
    """Alice and Bob roll one die.

    Alice wins once every face has appeared; Bob wins once any face has appeared four times.
    """
    rules = Race(
        sides=whole_number("--sides", sides, 2, MAX_SIDES),
        repeats=whole_number("--repeats", repeats, 1, MAX_REPEATS),
    )
    games = whole_number("--games", games, 1, MAX_GAMES)
    seed = seed_or_random(seed)
    if faces is not None:
        if exact or plot:
            raise UsageError("--faces replays one race, so it cannot go with --exact or --plot.")
        emit(replay_output(rules, faces), form)
        return
    result = RaceResult(rules) if exact else simulate_races(rules, games, seed)
    emit(race_output(result, form), form)
    if plot:
        from tournament.reports import charts

        charts.save(charts.race_chart(result.course, float(result.exact_alice)), plot)
