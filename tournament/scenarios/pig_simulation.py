"""Part 3 of the Pig scenario: how well the computer's strategy does against a few others."""

from dataclasses import replace
from typing import NamedTuple

from tournament.analysis.habits import habits
from tournament.analysis.opponents import pairing_of
from tournament.engine.margins import margin_of_rate
from tournament.entrants.entrant import Verdict
from tournament.entrants.examine import examine, required
from tournament.entrants.find import built_in, find_one
from tournament.options.options import Options
from tournament.pig.rules import turn_limit
from tournament.processes.pool import Pool
from tournament.reports.output import Block, Output, Table
from tournament.support.errors import flag
from tournament.support.text import counted, percent

BASELINES = ("coin-flip", "roll-3-times", "hold-at-15", "optimal")
LIVE_GAMES = 20_000


class Measured(NamedTuple):
    """How the strategy did against one opponent, as the JSON has it."""

    opponent: str
    # These three are the shares of the games that it won: moving first, second, and in all.
    first: float
    second: float
    simulated: float
    win_rate: float  # This is exact if the strategy is solvable.
    margin: float
    games: int
    draws: int
    points_per_turn: float
    turns_per_game: float


def simulation(typed: object, options: Options) -> Output:
    """Play the strategy against each of the baselines."""
    with Pool(options.limits) as pool:
        entrant = find_one(typed, options, pool, flag("vs"))
        verdict = required(examine(entrant, options, pool), warn=True)
        if verdict.live and not options.games:
            # This part is about the games that are played, so each opponent gets equally many.
            options = replace(options, games=LIVE_GAMES)
        measured = [_measure(verdict, name, options, pool) for name in BASELINES]
    results = [result for result, _ in measured]
    records = [result._asdict() for result in results]
    data = {"name": verdict.name, "seed": options.seed, "opponents": records}
    blocks = _blocks(verdict, results, options)
    if any(stopped for _, stopped in measured):
        limit = turn_limit(options.rules)
        blocks.append(f"Some games were stopped at {limit:,} turns, and count half.")
    return Output(blocks, records, data)


def _measure(verdict: Verdict, name: str, options: Options, pool: Pool) -> tuple[Measured, int]:
    """Return how it did against one built-in, and how many games were stopped."""
    opponent = required(examine(built_in(name, options, pool), options, pool))
    pairing = pairing_of(verdict, opponent, options, pool)
    points_per_turn, turns_per_game = habits(verdict, opponent, options, pool)
    games_in_each_seat = pairing["games"] / 2
    first = (pairing["wins_first"] + pairing["draws_first"] / 2) / games_in_each_seat
    second = (pairing["wins"] + pairing["draws"] / 2) / games_in_each_seat - first
    measured = Measured(
        opponent=name,
        first=first,
        second=second,
        simulated=(first + second) / 2,
        win_rate=pairing["win_rate"],
        margin=pairing["margin"],
        games=pairing["games"],
        draws=pairing["draws"],
        points_per_turn=points_per_turn,
        turns_per_game=turns_per_game,
    )
    return measured, pairing["stopped"]


def _blocks(verdict: Verdict, results: list[Measured], options: Options) -> list[Block]:
    games = counted(results[-1].games, "game")
    certainty = "Margin" if verdict.live else "Exact"
    headers = ["Opponent", "First", "Second", "Both", certainty, "Points", "Turns"]
    return [
        f"{options.rules}: {verdict.name} in {games} against each opponent, seed {options.seed}",
        Table(headers, [_row(verdict, result) for result in results]),
        "First, Second and Both are its win rates by seat. Points is its mean points per turn, "
        "and Turns its mean turns per game.",
    ]


def _row(verdict: Verdict, result: Measured) -> list[str]:
    if verdict.live:
        # The rate that is shown counts wins, so its margin is wider than the pairing's.
        margin = margin_of_rate(result.simulated * result.games, result.games)
        certainty = f"±{100 * margin:.2f}"
    else:
        certainty = percent(result.win_rate)
    return [
        result.opponent,
        percent(result.first),
        percent(result.second),
        percent(result.simulated),
        certainty,
        f"{result.points_per_turn:,.2f}",
        f"{result.turns_per_game:,.2f}",
    ]
