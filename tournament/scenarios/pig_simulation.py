"""Part 3 of the Pig scenario: how well the computer's strategy does."""

from dataclasses import replace

from tournament.analysis.habits import habits
from tournament.engine.margins import margin_of_rate
from tournament.entrants.examine import examine, required
from tournament.entrants.find import built_in, find_one
from tournament.entrants.notices import Rejection
from tournament.options.options import Options
from tournament.pig.rules import turn_limit
from tournament.processes.pool import Pool
from tournament.reports.output import Block, Output, Table
from tournament.runs.play import against
from tournament.support.errors import TournamentError, flag
from tournament.support.text import counted, percent

BASELINES = ("coin-flip", "roll-3-times", "hold-at-15", "optimal")
LIVE_GAMES = 20_000


def simulation(typed: str, options: Options) -> Output:
    records, rows = [], []
    with Pool(options.limits) as pool:
        outcome = examine(find_one(typed, options, pool, flag("vs")), options, pool)
        entrant = required(outcome, warn=True)
        # This part is about the games that are played, so each opponent gets equally many.
        options = replace(options, games=options.games or (LIVE_GAMES if entrant.live else None))
        for name in BASELINES:
            baseline = required(examine(built_in(name, options, pool), options, pool))
            [pairing] = against(baseline, [entrant], options, pool)
            if isinstance(pairing, Rejection):
                raise TournamentError(str(pairing))
            found, games = habits(entrant, baseline, options, pool), pairing["games"]
            first = (pairing["wins_first"] + pairing["draws_first"] / 2) / (games / 2)
            second = (pairing["wins"] + pairing["draws"] / 2) / (games / 2) - first
            rates = {"first": first, "second": second, "simulated": (first + second) / 2}
            records.append(
                {
                    "opponent": name,
                    **rates,
                    **{key: pairing[key] for key in ("win_rate", "margin", "games", "draws")},
                    **found._asdict(),
                }
            )
            margin = margin_of_rate(rates["simulated"] * games, games)  # Of the rate that is shown.
            certainty = f"±{100 * margin:.2f}" if entrant.live else percent(pairing["win_rate"])
            rows.append(
                [name, *map(percent, rates.values()), certainty, *(f"{n:,.2f}" for n in found)]
            )
    headers = [
        "Opponent",
        "First",
        "Second",
        "Both",
        "Exact" if entrant.tabulated else "Margin",
        "Points",
        "Turns",
    ]
    blocks: list[Block] = [
        f"{options.rules}: {entrant.name} in {counted(games, 'game')} against each "
        f"opponent, seed {options.seed}",
        Table(headers, rows),
        "First, Second and Both are its win rates by seat. Points is its mean points per turn, "
        "and Turns its mean turns per game.",
    ]
    if any(record["draws"] for record in records):
        blocks.append(
            f"Some games were stopped at {turn_limit(options.rules):,} turns, and count half."
        )
    return Output(
        blocks, records, {"name": entrant.name, "seed": options.seed, "opponents": records}
    )
