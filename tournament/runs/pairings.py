"""From a tally's counts to each pairing's figures."""

import numpy as np

from tournament.engine.compiling import Integers
from tournament.engine.margins import margin_of_blocks
from tournament.runs.schedule import Schedule
from tournament.runs.tally import Tally


def pairing_columns(schedule: Schedule, tally: Tally) -> dict[str, Integers]:
    """One row for each pairing whose players both lasted, from a's side."""
    failed = list(tally.faults)
    kept = ~(np.isin(schedule.a, failed) | np.isin(schedule.b, failed))
    counts, swapped = tally.counts[kept], schedule.swapped[kept, None]
    per_seat, games = counts["games"], 2 * counts["games"]
    losses = per_seat[:, None] - counts["wins"] - counts["draws"]
    wins = np.where(swapped, losses[:, ::-1], counts["wins"])
    draws = np.where(swapped, counts["draws"][:, ::-1], counts["draws"])
    exact = np.where(swapped, 1 - counts["exact"][:, ::-1], counts["exact"])
    rate, margin = exact.mean(axis=1), np.zeros(len(counts))
    live = np.isnan(rate)
    rate[live] = (wins[live].sum(axis=1) + draws[live].sum(axis=1) / 2) / games[live]
    unswapped = counts["wins"][live].sum(axis=1) + counts["draws"][live].sum(axis=1) / 2
    margin[live] = margin_of_blocks(
        unswapped, games[live], counts["blocks"][live], counts["squares"][live]
    )
    names = np.array([player.name for player in schedule.players], object)
    return {
        "a": names[schedule.a[kept]],
        "b": names[schedule.b[kept]],
        "win_rate": rate,
        "margin": margin,
        "games": games,
        "wins": wins.sum(axis=1),
        "draws": draws.sum(axis=1),
        "games_first": per_seat,
        "wins_first": wins[:, 0],
        "draws_first": draws[:, 0],
        "exact_first": exact[:, 0],
        "exact_second": exact[:, 1],
    }
