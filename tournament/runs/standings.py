"""From pairings, or larger tables, to ranks."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np
import pandas as pd

from tournament.entrants.entrant import Verdict
from tournament.entrants.naming import natural_order
from tournament.options.options import check_ranking
from tournament.records.results import Results, digests_for_two
from tournament.support.errors import TournamentError, flag

Figures: TypeAlias = "pd.Series[float]"

ROUNDING = 1e-12  # Exact figures closer than this are equal.


def from_each_side(pairings: pd.DataFrame) -> pd.DataFrame:
    """Each pairing twice, once for each player, with its best estimate from each seat."""
    p = pairings
    points, points_first = p.wins + p.draws / 2, p.wins_first + p.draws_first / 2
    # Runs from before luck was taken out of live games have only the games that were won.
    first = p.exact_first.fillna(p.live_first).fillna(points_first / p.games_first)
    second = p.exact_second.fillna(p.live_second).fillna((points - points_first) / p.games_first)
    columns = ["name", "opponent", "win_rate", "first", "second", "points", "games", "margin"]
    views = [
        (p.a, p.b, p.win_rate, first, second, points, p.games, p.margin),
        (p.b, p.a, 1 - p.win_rate, 1 - second, 1 - first, p.games - points, p.games, p.margin),
    ]
    sides = [pd.DataFrame(dict(zip(columns, view, strict=True))) for view in views]
    return pd.concat(sides, ignore_index=True)


def averaged(sides: pd.DataFrame) -> pd.DataFrame:
    """Each name's figures over its rows. Rows of one `key` were played with the same dice."""
    by_name = sides.groupby("name")
    sums, inexact = by_name[["points", "games"]].sum(), sides[sides.margin > 0]
    # The errors of those add up rather than cancel.
    squares = (inexact.groupby(["name", "key"]).margin.sum() ** 2).groupby("name").sum()
    means = by_name[["win_rate", "first", "second"]].mean()
    return means.assign(
        margin=squares.reindex(means.index, fill_value=0.0) ** 0.5 / by_name.size(),
        simulated=sums.points / sums.games,
    )


def over_pairings(pairings: pd.DataFrame, players: Sequence[Verdict]) -> pd.DataFrame:
    """The figures for the standings, by name. The `players` include the baseline."""
    sides, keys = from_each_side(pairings), {each.name: each.key for each in players}
    won = (sides.win_rate > 0.5 + ROUNDING).groupby(sides.name)
    figures = averaged(sides.assign(key=sides.opponent.map(keys)))
    return figures.assign(pairings_won=won.sum(), pairings=won.size())


def standings_table(
    figures: pd.DataFrame, vs_optimal: pd.DataFrame, entrants: Sequence[Verdict]
) -> pd.DataFrame:
    """The standings, best first."""
    names, vs_optimal = [entrant.name for entrant in entrants], vs_optimal.set_index("a")
    figures = figures.loc[names]
    table = pd.DataFrame(
        {
            "name": names,
            "file": pd.Series([e.entrant.source.file for e in entrants], names, object),
            "description": [each.entrant.description for each in entrants],
            **{key: figures[key] for key in ("win_rate", "margin", "simulated")},
            "vs_optimal": vs_optimal.win_rate.reindex(names),
            **{key: figures[key] for key in ("first", "second", "pairings_won", "pairings")},
            "live": [bool(each.live) for each in entrants],
        },
        index=names,
    )
    table = table.assign(
        rank_uncertain=False,
        vs_optimal_margin=vs_optimal.margin.reindex(names),
        student=pd.Series(
            [s and s.row() for e in entrants for s in [e.entrant.student]], names, object
        ),
    )
    kinds = [each.key if each.tabulated else each.name for each in entrants]
    return _ranked(table, kinds, table.win_rate, table.margin, table.margin)


def ranked_by(run: Results, measure: str | None) -> Results:
    """The same run, with its standings in that order. None leaves it as it is."""
    if measure in (None, run.rank_by):
        return run
    check_ranking(str(measure), run.rules)
    table = run.standings.drop(columns="rank")
    table = table.iloc[sorted(range(len(table)), key=lambda n: natural_order(table.name[n]))]
    merit, below, above = table.win_rate, table.margin, table.margin
    if measure == "vs-optimal":
        if table.vs_optimal.isna().all():
            raise TournamentError(f'{flag("rank-by")}: this run has no "Vs optimal".')
        merit = table.vs_optimal.fillna(-1)  # Those that have none come last.
        below = above = table.vs_optimal_margin.fillna(0)
    elif measure == "won":  # Halved, the win rate settles ties and nothing else.
        sides = from_each_side(run.pairings)
        close = sides[abs(sides.win_rate - 0.5) < sides.margin]
        merit, is_won = table.pairings_won + merit / 2, close.win_rate > 0.5 + ROUNDING
        below, above = (
            table.margin / 2 + table.name.map(close.name[kind].value_counts()).fillna(0)
            for kind in (is_won, ~is_won)
        )
    digests = {each.name: each.decisions for each in run.entrants}
    digests = digests_for_two(run) if measure == "vs-optimal" else digests
    kinds = {name: digest or name for name, digest in digests.items()}
    table = _ranked(table, table.name.map(kinds).tolist(), merit, below, above)
    return replace(run, standings=table, rank_by=str(measure))


def _ranked(
    table: pd.DataFrame, kinds: list[str], merit: Figures, below: Figures, above: Figures
) -> pd.DataFrame:
    """Those of one kind share a rank. The true merit may lie so far `below` and `above`."""
    shared = merit.groupby(np.array(kinds)).transform("mean").to_numpy()
    rank = 1 + np.searchsorted(np.sort(-shared), -(shared + ROUNDING))
    # A rank is uncertain if the entrant's interval meets that of one ranked elsewhere.
    low, high = (merit - below).to_numpy(), (merit + above).to_numpy()
    table = table.assign(
        rank_uncertain=[
            bool(((low < high[n]) & (low[n] < high) & (rank != rank[n])).any())
            for n in range(len(table))
        ]
    )
    table.insert(0, "rank", rank)
    return table.sort_values("rank", kind="stable", ignore_index=True)
