"""From pairings to ranks."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from tournament.entrants.entrant import Notice, Verdict
from tournament.support.text import listed

ROUNDING = 1e-12  # Exact figures closer than this are equal.


def from_each_side(pairings: pd.DataFrame) -> pd.DataFrame:
    """Each pairing twice, once for each player, with its best estimate from each seat."""
    p = pairings
    points, points_first = p.wins + p.draws / 2, p.wins_first + p.draws_first / 2
    # Runs from before luck was taken out of live games have only the games that were won.
    first = p.exact_first.fillna(p.get("live_first", points_first / p.games_first))
    second = p.exact_second.fillna(p.get("live_second", (points - points_first) / p.games_first))
    columns = ["name", "opponent", "win_rate", "first", "second", "points", "games", "margin"]
    views = [
        (p.a, p.b, p.win_rate, first, second, points, p.games, p.margin),
        (p.b, p.a, 1 - p.win_rate, 1 - second, 1 - first, p.games - points, p.games, p.margin),
    ]
    sides = [pd.DataFrame(dict(zip(columns, view, strict=True))) for view in views]
    return pd.concat(sides, ignore_index=True)


def standings_table(
    pairings: pd.DataFrame,
    vs_optimal: pd.DataFrame,
    entrants: Sequence[Verdict],
    players: Sequence[Verdict],
) -> pd.DataFrame:
    """The standings, best first. The `players` include the baseline."""
    keys, vs_optimal = {each.name: each.key for each in players}, vs_optimal.set_index("a")
    sides = from_each_side(pairings)
    sides["won"] = sides.win_rate > 0.5 + ROUNDING
    names = [entrant.name for entrant in entrants]
    by_name = sides.groupby("name")
    means = by_name[["win_rate", "first", "second"]].mean().loc[names]
    sums = by_name[["points", "games", "won"]].sum().loc[names]
    opponents = by_name.size().loc[names]
    live = sides[sides.margin > 0].assign(key=lambda rows: rows.opponent.map(keys))
    # Opponents that play alike meet the same dice, so their errors add up rather than cancel.
    squares = (live.groupby(["name", "key"]).margin.sum() ** 2).groupby("name").sum()
    table = pd.DataFrame(
        {
            "name": names,
            "file": pd.Series([e.entrant.source.file for e in entrants], names, object),
            "description": [each.entrant.description for each in entrants],
            "win_rate": means.win_rate,
            "margin": squares.reindex(names, fill_value=0.0) ** 0.5 / opponents,
            "simulated": sums.points / sums.games,
            "vs_optimal": vs_optimal.win_rate.reindex(names),
            "first": means["first"],
            "second": means["second"],
            "pairings_won": sums.won,
            "pairings": opponents,
            "live": [bool(each.live) for each in entrants],
        },
        index=names,
    )
    table = _ranked(table, [each.key if each.tables else each.name for each in entrants])
    return table.assign(vs_optimal_margin=vs_optimal.margin.reindex(table.name).to_numpy())


def lookalikes(entrants: Sequence[Verdict]) -> list[Notice]:
    """Only equal tables are known to play identically. Live entrants can only be copies."""
    groups: defaultdict[object, list[Verdict]] = defaultdict(list)
    for each in entrants:
        groups[each.key, each.live and each.entrant.source.sha256].append(each)
    return [
        first.entrant.notice(
            f"has the same code as {listed([each.name for each in others])}."
            if first.live
            else f"plays identically to {listed([each.name for each in others])}, "
            "so they share a rank."
        )
        for first, *others in groups.values()
        if others
    ]


def _ranked(table: pd.DataFrame, kinds: list[str]) -> pd.DataFrame:
    merit = table.win_rate.groupby(np.array(kinds)).transform("mean")
    descending = np.sort(merit.to_numpy())[::-1]
    ranks = 1 + np.searchsorted(-descending, -(merit.to_numpy() + ROUNDING))
    table.insert(0, "rank", ranks)
    table = table.sort_values("rank", kind="stable", ignore_index=True)
    # A rank is uncertain if the entrant's interval meets that of one ranked elsewhere.
    rank, rate, margin = (table[column].to_numpy() for column in ("rank", "win_rate", "margin"))
    table["rank_uncertain"] = [
        bool(((abs(rate - rate[n]) < margin + margin[n]) & (rank != rank[n])).any())
        for n in range(len(table))
    ]
    return table
