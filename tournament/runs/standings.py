"""From pairings to ranks."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from tournament.entrants.entrant import Entrant

ROUNDING = 1e-12  # Exact figures closer than this are equal.


def from_each_side(pairings: pd.DataFrame) -> pd.DataFrame:
    """Each pairing twice, once for each player, with its best estimate from each seat."""
    p = pairings
    points, points_first = p.wins + p.draws / 2, p.wins_first + p.draws_first / 2
    first = p.exact_first.fillna(points_first / p.games_first)
    second = p.exact_second.fillna((points - points_first) / (p.games - p.games_first))
    columns = ["name", "opponent", "win_rate", "first", "second", "points", "games", "margin"]
    views = [
        (p.a, p.b, p.win_rate, first, second, points, p.games, p.margin),
        (p.b, p.a, 1 - p.win_rate, 1 - second, 1 - first, p.games - points, p.games, p.margin),
    ]
    sides = [pd.DataFrame(dict(zip(columns, view, strict=True))) for view in views]
    return pd.concat(sides, ignore_index=True)


def standings_table(
    pairings: pd.DataFrame,
    entrants: Sequence[Entrant],
    keys: Mapping[str, str],
    vs_optimal: Mapping[str, float],
) -> tuple[pd.DataFrame, list[list[str]]]:
    """The standings, best first; and the groups of entrants that play identically."""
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
            "file": pd.Series([e.candidate.source.file for e in entrants], names, object),
            "description": [entrant.candidate.description for entrant in entrants],
            "win_rate": means.win_rate,
            "margin": squares.reindex(names, fill_value=0.0) ** 0.5 / opponents,
            "simulated": sums.points / sums.games,
            "vs_optimal": [vs_optimal.get(name, np.nan) for name in names],
            "first": means["first"],
            "second": means["second"],
            "pairings_won": sums.won,
            "pairings": opponents,
            "live": [entrant.solvable is None for entrant in entrants],
        },
        index=names,
    )
    twins = _twins(entrants, live)
    return _ranked(table, twins), twins


def _twins(entrants: Sequence[Entrant], live_sides: pd.DataFrame) -> list[list[str]]:
    """Equal tables; or live entrants that rehearsed alike, had equal results, and drew level."""
    alike: dict[str, list[Entrant]] = {}
    for entrant in entrants:
        alike.setdefault(entrant.key, []).append(entrant)
    groups: dict[tuple[object, ...], list[str]] = {}
    for key, members in alike.items():
        for entrant in members if len(members) > 1 else ():
            results: list[float] = []
            if not entrant.solvable:
                own = live_sides[live_sides.name == entrant.name].sort_values("opponent")
                results = own[own.key != key].points.tolist()
                mutual = own[own.key == key]
                if ((mutual.win_rate - 0.5).abs() > 2.5 * mutual.margin).any():
                    continue
            groups.setdefault((key, *results), []).append(entrant.name)
    return [names for names in groups.values() if len(names) > 1]


def _ranked(table: pd.DataFrame, twins: list[list[str]]) -> pd.DataFrame:
    merit = table.win_rate.copy()
    for names in twins:  # Live twins differ only by their luck against each other.
        merit[names] = merit[names].mean()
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
