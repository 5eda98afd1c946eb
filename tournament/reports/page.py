"""A saved run as one self-contained HTML page, for the whole class."""

import numpy as np
import pandas as pd

from tournament.records.results import Results
from tournament.reports.columns import Standings
from tournament.reports.panels import plays_of, seats_in, stopped_in, twins_in
from tournament.reports.paths import with_short_paths
from tournament.reports.remarks import Remarks
from tournament.reports.rendering import packed, render
from tournament.reports.standings import contest
from tournament.runs.standings import from_each_side

MAX_IN_HEAT_MAP = 100
MAX_ANALYSED = 1_000  # At a goal of 100. The work grows with its cube, so larger goals get fewer.
MIN_ANALYSED = 10
REACHES = (1, 2, 4, 6, 8, 10, 14, 20, 30, 40, 50)  # Of the heat map's scale, in points from 50%.


def page(saved: Results) -> bytes:
    run = with_short_paths(saved)
    names = run.standings.name.tolist()
    most = max(MIN_ANALYSED, int(MAX_ANALYSED * min(1, 100 / run.rules.goal) ** 3))
    maps, plays = plays_of(run, set(names[:most]))
    return render(
        "class.html",
        ("maps.js", "pairings.js", "page.js"),
        run=run,
        contest=contest(run),
        standings=Standings(run),
        maps=maps,
        plays=plays,
        most_analysed=most,
        why_live={each.name: each.why_live for each in run.entrants},
        twins=twins_in(run),
        stopped=stopped_in(run),
        remarks=Remarks(run),
        is_shortened=run.command != saved.command,
        **(_head_to_head(run, names) if run.rules.players == 2 else {"seats": seats_in(run)}),
    )


def _head_to_head(run: Results, names: list[str]) -> dict[str, object]:
    sides = from_each_side(run.pairings)
    return {
        "pairings": _pairings(sides, names, [run.baseline] if run.baseline else names),
        "in_heat_map": min(len(names), MAX_IN_HEAT_MAP),
        "reach": _reach(sides, names[:MAX_IN_HEAT_MAP]),
    }


def _pairings(sides: pd.DataFrame, rows: list[str], columns: list[str]) -> str:
    """In hundredths of a point, at [figure, row, column], and -1 where the two did not meet."""
    row = pd.Index(rows).get_indexer(pd.Index(sides.name))
    column = pd.Index(columns).get_indexer(pd.Index(sides.opponent))
    figures = np.rint(10_000 * sides[["win_rate", "first", "second", "margin"]].to_numpy())
    figures[:, -1] = np.maximum(figures[:, -1], sides.margin > 0)  # 0 is kept to mean "exact".
    grid = np.full((4, len(rows), len(columns)), -1, np.int16)
    grid[:, row[row >= 0], column[row >= 0]] = figures[row >= 0].T
    return packed(grid)


def _reach(sides: pd.DataFrame, names: list[str]) -> int:
    """Enough for four pairings in five: a few routs must not flatten the rest."""
    edges = 100 * abs(sides.win_rate[sides.name.isin(names)] - 0.5)
    return next(reach for reach in REACHES if reach >= edges.quantile(0.8))
