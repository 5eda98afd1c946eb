"""Part 3 of the Pig scenario: how well the computer's strategy does."""

from tournament.analysis.habits import habits
from tournament.analysis.matches import against
from tournament.entrants.admission import admit_built_in, admit_one
from tournament.entrants.entrant import Rejection
from tournament.entrants.settings import Settings
from tournament.entrants.venue import Venue
from tournament.pig.rules import turn_limit
from tournament.reports.tables import Block, Output, Table
from tournament.support.errors import TournamentError, flag
from tournament.support.text import counted, percent

BASELINES = ("coin-flip", "roll-3-times", "hold-at-15", "optimal")


def simulation(spec: str, settings: Settings) -> Output:
    records, rows = [], []
    with Venue(settings) as venue:
        entrant = admit_one(spec, venue, flag("vs"))
        for name in BASELINES:
            baseline = admit_built_in(name, venue)
            [match] = against(baseline, [entrant], venue)
            if isinstance(match, Rejection):
                raise TournamentError(str(match))
            if not baseline.solvable:
                raise TournamentError(
                    f"{name} cannot be a baseline in {settings.rules}: {baseline.why_live}."
                )
            found, games = habits(entrant, baseline.solvable, venue), match.games
            first, second = match.played_first, match.played_second
            rates = {"first": first, "second": second, "simulated": (first + second) / 2}
            records.append(
                {
                    "opponent": name,
                    **rates,
                    **{
                        key: getattr(match, key) for key in ("win_rate", "margin", "games", "draws")
                    },
                    **found._asdict(),
                }
            )
            certainty = f"±{100 * match.margin:.2f}" if match.margin else percent(match.win_rate)
            rows.append(
                [name, *map(percent, rates.values()), certainty, *(f"{n:,.2f}" for n in found)]
            )
    headers = [
        "Opponent",
        "First",
        "Second",
        "Both",
        "Exact" if entrant.solvable else "Margin",
        "Points",
        "Turns",
    ]
    blocks: list[Block] = [
        f"{settings.rules}: {entrant.name} in {counted(games, 'game')} against each "
        f"opponent, seed {settings.seed}",
        Table(headers, rows),
        "First, Second and Both are its win rates by seat. Points is its mean points per turn, "
        "and Turns its mean turns per game.",
    ]
    if any(record["draws"] for record in records):
        blocks.append(
            f"Some games were stopped at {turn_limit(settings.rules):,} turns, and count half."
        )
    return Output(
        blocks, records, {"name": entrant.name, "seed": settings.seed, "opponents": records}
    )
