"""A saved run as one self-contained HTML page."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Hashable
from importlib.resources import files
from typing import Any

import jinja2
import numpy as np
import pandas as pd
from markupsafe import Markup

from tournament.analysis.explain import explain_tables
from tournament.analysis.thresholds import hold_thresholds
from tournament.engine.optimal import solve
from tournament.engine.tables import Tables
from tournament.reports import charts
from tournament.reports.pictures import HoldMaps, heat_map
from tournament.reports.standings import headline, legend
from tournament.runs.results import Run, head_to_head, margin_text, rank_marks, vs_optimal_text
from tournament.runs.standings import from_each_side
from tournament.support.console import progress
from tournament.support.errors import TournamentError
from tournament.support.text import percent, printable

MAX_IN_HEAT_MAP = 100
MAX_ANALYSED = 120  # At a goal of 100. The work grows with its cube, so larger goals get fewer.
MIN_ANALYSED = 10
OPPONENTS_NAMED = 3
MISTAKES_NAMED = 3


def page(run: Run) -> str:
    assets = files(__package__) / "templates"
    style, script = (assets.joinpath(name).read_text("utf-8") for name in ("page.css", "page.js"))
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__.rpartition(".")[0]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters.update(percent=percent, margin=margin_text, vs_optimal=vs_optimal_text)
    sides = from_each_side(run.pairings)
    rows = run.standings.assign(mark=rank_marks(run)).to_dict("records")
    _add_opponents(rows, sides)
    maps = _add_analyses(rows, run)
    matrix = head_to_head(run, MAX_IN_HEAT_MAP)
    return environment.get_template("page.html").render(
        run=run,
        headline=headline(run),
        legend=legend(run, simulated=False),
        rows=rows,
        axis=_axis(run.standings),
        heat=heat_map(matrix.to_numpy(), list(matrix.index), list(matrix.columns)),
        cells=_cells(matrix, sides),
        style=Markup(style),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        rolls_on=charts.ROLLS_ON,
        **maps,
    )


def _axis(standings: pd.DataFrame) -> tuple[float, float]:
    """The ends of the scale on which intervals are drawn. It always includes 50%."""
    low = min(0.45, (standings.win_rate - standings.margin).min() - 0.01)
    high = max(0.55, (standings.win_rate + standings.margin).max() + 0.01)
    return max(0.0, np.floor(low * 20) / 20), min(1.0, np.ceil(high * 20) / 20)


def _add_opponents(rows: list[dict[Hashable, Any]], sides: pd.DataFrame) -> None:
    ordered = sides.sort_values("win_rate", ascending=False, kind="stable").groupby("name")
    best: defaultdict[str, list[object]] = defaultdict(list)
    worst: defaultdict[str, list[object]] = defaultdict(list)
    for side in ordered.head(OPPONENTS_NAMED).to_dict("records"):
        best[side["name"]].append(side)
    for side in ordered.tail(OPPONENTS_NAMED).to_dict("records"):
        worst[side["name"]].insert(0, side)
    for row in rows:  # With few opponents, none is named as both one of the best and of the worst.
        row["best"] = best[row["name"]][: (row["pairings"] + 1) // 2]
        row["worst"] = worst[row["name"]][: row["pairings"] // 2]


def _add_analyses(rows: list[dict[Hashable, Any]], run: Run) -> dict[str, object]:
    """Give the leading solvable rows a map and mistakes. Returns what the maps share."""
    entered = {each.name: each for each in run.entrants}
    most = max(MIN_ANALYSED, int(MAX_ANALYSED * min(1, 100 / run.rules.goal) ** 3))
    for row in rows:
        row.update(map=None, why_live=entered[row["name"]].why_live)
    try:
        optimal = hold_thresholds(solve(run.rules).everywhere)
    except TournamentError:
        return {"maps": None}
    maps = HoldMaps(optimal)
    analysed = [(row, digest) for row in rows if (digest := entered[row["name"]].decisions)][:most]
    with progress("Explaining", len(analysed), delay=1) as advance:
        for row, digest in analysed:
            decisions = run.decisions[digest]
            found = explain_tables(Tables(decisions, run.rules))
            row.update(
                map=maps.grid(hold_thresholds(decisions)),
                habits=found.habits,
                mistakes=[mistake.sentence for mistake in found.mistakes[:MISTAKES_NAMED]],
            )
            advance(1)
    return {"maps": maps, "optimal_map": maps.grid(optimal), "most_analysed": most}


def _cells(matrix: pd.DataFrame, sides: pd.DataFrame) -> dict[str, object]:
    """What pointing at the heat map shows: rates as percentages, by row and column."""
    shown = sides[sides.name.isin(matrix.index) & sides.opponent.isin(matrix.columns)]
    cells: dict[str, object] = {
        "rows": [printable(name) for name in matrix.index],
        "columns": [printable(name) for name in matrix.columns],
    }
    for key in ("win_rate", "first", "second", "margin"):
        grid = shown.pivot(index="name", columns="opponent", values=key).reindex_like(matrix)
        cells[key] = (100 * grid).round(4).fillna(-1).to_numpy().tolist()
    return cells
