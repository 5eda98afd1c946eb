"""From the totals of pairings to win rates and their margins, as run.json lists them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tournament.engine.mistakes import Mistake
from tournament.engine.ndarrays import Booleans, Floats, Integers, Records
from tournament.entrants.entrant import Verdict
from tournament.entrants.notices import Rejection
from tournament.records.checkpoint import NO_CHECKPOINT, Checkpoint
from tournament.records.reuse import Reuse
from tournament.records.totals import Totals
from tournament.runs.live_games import dependence_of_each
from tournament.runs.pairing_schedule import PairingSchedule
from tournament.runs.play import note_warnings, play, survivors
from tournament.runs.sums import live_margins
from tournament.runs.workers import Workers

# Names, counts or rates, with an item for each pairing. A DataFrame would have `check` load pandas.
Columns = dict[str, NDArray[Any]]

FIRST, SECOND = 0, 1  # The seats.


class PairingsOutcome(NamedTuple):
    lasted: list[Verdict]
    failed: list[Rejection]
    pairings: Columns  # Between those that lasted.
    against_optimal: Columns
    mistakes: dict[str, list[Mistake]]  # Those that live entrants made against optimal play.


def play_pairings(
    schedule: PairingSchedule,
    workers: Workers,
    checkpoint: Checkpoint = NO_CHECKPOINT,
    reuse: Reuse | None = None,
    *,
    quiet: bool = False,
) -> PairingsOutcome:
    """Play the schedule. If an entrant fails, only its own pairings are lost."""
    totals = play(schedule, workers, checkpoint, reuse, quiet=quiet)
    note_warnings(schedule, totals)
    lasted, failed = survivors(schedule, totals)
    pairings = schedule.still_counting(totals)
    is_listed = pairings < schedule.listed_count
    judged = sorted(totals.mistakes.keys() - totals.faults.keys())
    return PairingsOutcome(
        lasted=lasted,
        failed=failed,
        pairings=pairing_columns(schedule, totals, pairings[is_listed]),
        against_optimal=pairing_columns(schedule, totals, pairings[~is_listed]),
        mistakes={schedule.players[number].name: totals.mistakes[number] for number in judged},
    )


def pairing_columns(schedule: PairingSchedule, totals: Totals, pairings: Integers) -> Columns:
    """Work out the figures of these pairings, each from the side of its player `a`."""
    sums = totals.sums[pairings]
    is_live = schedule.is_live[pairings]
    games_per_seat = sums["games"]

    # These are at [pairing, seat]. When side 0 moves first, side 1 moves second.
    is_swapped = schedule.is_swapped[pairings, None]
    draws = sums["stopped"] + sums["tied"]
    losses = games_per_seat[:, None] - sums["wins"] - draws
    wins = np.where(is_swapped, losses[:, ::-1], sums["wins"])
    draws = np.where(is_swapped, draws[:, ::-1], draws)
    rates = _rates_of_side_0(sums, is_live)
    rates = np.where(is_swapped, 1 - rates[:, ::-1], rates)
    exact_rates = np.where(is_live[:, None], np.nan, rates)
    live_rates = np.where(is_live[:, None], rates, np.nan)

    margins = np.zeros(len(pairings))
    dependence = dependence_of_each(schedule.players)[schedule.pairs[pairings[is_live]]]
    margins[is_live] = live_margins(sums[is_live], dependence.max(axis=1))

    names = np.array([player.name for player in schedule.players], object)
    return {
        "a": names[schedule.pairs[pairings, 0]],
        "b": names[schedule.pairs[pairings, 1]],
        "win_rate": rates.mean(axis=1),
        "margin": margins,
        "games": 2 * games_per_seat,
        "wins": wins.sum(axis=1),
        "draws": draws.sum(axis=1),
        "games_first": games_per_seat,
        "wins_first": wins[:, FIRST],
        "draws_first": draws[:, FIRST],
        "exact_first": exact_rates[:, FIRST],
        "exact_second": exact_rates[:, SECOND],
        "live_first": live_rates[:, FIRST],
        "live_second": live_rates[:, SECOND],
        "stopped": sums["stopped"].sum(axis=1),  # It is for warnings, and is not saved.
    }


def _rates_of_side_0(sums: Records, is_live: Booleans) -> Floats:
    """A live pairing's scores are sums over its games, and a solvable one's are rates already."""
    rates: Floats = sums["scores"].copy()
    rates[is_live] = (rates[is_live] / sums["games"][is_live, None]).clip(0, 1)
    return rates
