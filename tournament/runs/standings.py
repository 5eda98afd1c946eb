"""Averages each entrant's pairings or tables into a row of the standings, and ranks the rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from tournament.engine.ndarrays import Integers
from tournament.entrants.entrant import Verdict
from tournament.entrants.naming import natural_order
from tournament.options.options import check_ranking
from tournament.records.conversions import student_row
from tournament.records.results import Results, digests_for_two
from tournament.records.rows import ROUNDING
from tournament.support.errors import TournamentError, flag

Figures: TypeAlias = "pd.Series[float]"


class Merit(NamedTuple):
    """What each row is ranked by, and how far below and above that its true value may lie."""

    estimate: Figures
    below: Figures
    above: Figures


def from_each_side(pairings: pd.DataFrame) -> pd.DataFrame:
    """List each pairing twice, once as each of its entrants sees it."""
    points = pairings.wins + pairings.draws / 2
    points_first = pairings.wins_first + pairings.draws_first / 2
    # Runs from before luck was taken out of live games have only the games that were won.
    live_first = pairings.live_first.fillna(points_first / pairings.games_first)
    live_second = pairings.live_second.fillna((points - points_first) / pairings.games_first)
    from_a = pd.DataFrame(
        {
            "name": pairings.a,
            "opponent": pairings.b,
            "win_rate": pairings.win_rate,
            "first": pairings.exact_first.fillna(live_first),
            "second": pairings.exact_second.fillna(live_second),
            "points": points,
            "games": pairings.games,
            "margin": pairings.margin,
        }
    )
    from_b = from_a.assign(
        name=pairings.b,
        opponent=pairings.a,
        win_rate=1 - pairings.win_rate,
        first=1 - from_a["second"],
        second=1 - from_a["first"],
        points=pairings.games - points,
    )
    return pd.concat([from_a, from_b], ignore_index=True)


def averaged(sides: pd.DataFrame) -> pd.DataFrame:
    """Average each name's rows. Rows with equal values of `dice` were played with the same dice."""
    by_name = sides.groupby("name")
    means = by_name[["win_rate", "first", "second"]].mean()
    totals = by_name[["points", "games"]].sum()
    # Errors from the same dice add up. Those from different dice add in quadrature.
    margins_by_dice = sides[sides.margin > 0].groupby(["name", "dice"]).margin.sum()
    squares = (margins_by_dice**2).groupby("name").sum().reindex(means.index, fill_value=0.0)
    return means.assign(
        margin=squares**0.5 / by_name.size(), simulated=totals.points / totals.games
    )


def over_pairings(pairings: pd.DataFrame, keys: dict[str, str]) -> pd.DataFrame:
    """Work out each entrant's figures, by name. Opponents with equal `keys` bring the same dice."""
    sides = from_each_side(pairings)
    figures = averaged(sides.assign(dice=sides.opponent.map(keys)))
    won = _is_won(sides).groupby(sides.name)
    return figures.assign(pairings_won=won.sum(), pairings=won.size())


def standings_of(
    entrants: Sequence[Verdict], figures: pd.DataFrame, against_optimal: pd.DataFrame
) -> pd.DataFrame:
    """Make the standings, by win rate, from figures by name and the pairings with optimal play."""
    names = [verdict.name for verdict in entrants]
    files = [verdict.entrant.source.file for verdict in entrants]
    figures = figures.loc[names]
    vs_optimal = against_optimal.set_index("a").reindex(names)
    rows = pd.DataFrame(
        {
            "name": names,
            "file": pd.Series(files, names, object),
            "description": [verdict.entrant.description for verdict in entrants],
            "win_rate": figures.win_rate,
            "margin": figures.margin,
            "simulated": figures.simulated,
            "vs_optimal": vs_optimal.win_rate,
            "first": figures["first"],
            "second": figures["second"],
            "pairings_won": figures.pairings_won,
            "pairings": figures.pairings,
            "live": [verdict.live is not None for verdict in entrants],
            "rank_uncertain": False,
            "vs_optimal_margin": vs_optimal.margin,
            "student": pd.Series([_student_of(verdict) for verdict in entrants], names, object),
            "previous_rank": pd.Series([None] * len(names), names, object),
        },
        index=names,
    )
    digests = {verdict.name: verdict.key for verdict in entrants if verdict.tabulated}
    return ranked(rows, _by_win_rate(rows), digests)


def _student_of(verdict: Verdict) -> Mapping[str, object] | None:
    student = verdict.entrant.student
    return student_row(student) if student else None


def ranked_by(run: Results, measure: str | None) -> Results:
    """Return the same run, with its standings ranked by that measure. None leaves it as it is."""
    if measure is None or measure == run.rank_by:
        return run
    check_ranking(measure, run.rules)
    # The earlier ranks were by the other measure, so they say nothing of who has moved in this.
    rows = _in_order_of_name(run.standings.drop(columns="rank").assign(previous_rank=None))
    digests = {entrant.name: entrant.decisions for entrant in run.entrants}
    if measure == "vs-optimal":
        merit = _by_vs_optimal(rows)
        digests = digests_for_two(run)
    elif measure == "won":
        merit = _by_pairings_won(rows, run.pairings)
    else:
        merit = _by_win_rate(rows)
    return replace(run, standings=ranked(rows, merit, digests), rank_by=measure)


def ranked(rows: pd.DataFrame, merit: Merit, digests: Mapping[str, str | None]) -> pd.DataFrame:
    """Give each row a rank, and put the best first. Names with equal `digests` share a rank."""
    twins = np.array([digests.get(name) or name for name in rows.name])
    shared = merit.estimate.groupby(twins).transform("mean").to_numpy()
    # A rank is one more than the number of rows that are better by more than rounding.
    ranks = 1 + np.searchsorted(np.sort(-shared), -(shared + ROUNDING))
    rows = rows.assign(rank_uncertain=_uncertain(ranks, merit))
    rows.insert(0, "rank", ranks)
    return rows.sort_values("rank", kind="stable", ignore_index=True)


def _uncertain(ranks: Integers, merit: Merit) -> list[bool]:
    """Say for each row whether its interval meets that of a row with another rank."""
    lows = (merit.estimate - merit.below).to_numpy()
    highs = (merit.estimate + merit.above).to_numpy()
    return [
        bool(((lows < high) & (low < highs) & (ranks != rank)).any())
        for low, high, rank in zip(lows, highs, ranks, strict=True)
    ]


def _in_order_of_name(rows: pd.DataFrame) -> pd.DataFrame:
    names = rows.name.tolist()
    return rows.iloc[sorted(range(len(names)), key=lambda row: natural_order(names[row]))]


def _by_win_rate(rows: pd.DataFrame) -> Merit:
    return Merit(rows.win_rate, rows.margin, rows.margin)


def _by_vs_optimal(rows: pd.DataFrame) -> Merit:
    if rows.vs_optimal.isna().all():
        raise TournamentError(f'{flag("rank-by")}: this run has no "Vs optimal".')
    estimate = rows.vs_optimal.fillna(-1)  # Those that have none come last.
    margin = rows.vs_optimal_margin.fillna(0)
    return Merit(estimate, margin, margin)


def _by_pairings_won(rows: pd.DataFrame, pairings: pd.DataFrame) -> Merit:
    """Rank by pairings won. Half the win rate is added, which is only enough to settle ties."""
    sides = from_each_side(pairings)
    close = sides[abs(sides.win_rate - 0.5) < sides.margin]
    narrow_wins = rows.name.map(close.name[_is_won(close)].value_counts()).fillna(0)
    narrow_losses = rows.name.map(close.name[~_is_won(close)].value_counts()).fillna(0)
    return Merit(
        estimate=rows.pairings_won + rows.win_rate / 2,
        below=rows.margin / 2 + narrow_wins,
        above=rows.margin / 2 + narrow_losses,
    )


def _is_won(sides: pd.DataFrame) -> "pd.Series[bool]":
    return sides.win_rate > 0.5 + ROUNDING
