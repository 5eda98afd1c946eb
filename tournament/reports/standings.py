"""A run, as the terminal shows it."""

import math
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any

from tournament.reports.tables import Block, Items, Table, as_text, write_utf8
from tournament.runs.run import Run
from tournament.runs.saving import STANDINGS_FILE, as_json
from tournament.support.console import say
from tournament.support.spreadsheets import to_csv
from tournament.support.text import counted, percent

MAX_ROWS = 120
MAX_MATRIX = 30
MATRIX_COLUMNS = 10

Row = Mapping[Hashable, Any]


def print_run(run: Run, form: str, matrix: bool, folder: Path | None) -> None:
    for warning in run.warnings:
        say(f"Warning: {warning}")
    if form in ("json", "csv"):
        for rejection in run.rejected:
            say(f"Rejected: {rejection}")
    if form == "json":
        write_utf8(as_json(run))
    elif form == "csv":
        table = (
            run.standings.join(run.matrix().add_prefix("vs "), on="name")
            if matrix
            else run.standings
        )
        write_utf8([to_csv(table)])
        say(f"Seed: {run.seed}")
    else:
        markdown = form == "markdown"
        print(as_text(_blocks(run, matrix, folder, markdown), markdown=markdown))


def _blocks(run: Run, matrix: bool, folder: Path | None, markdown: bool) -> list[Block]:
    rows = run.standings.to_dict("records")
    shown = rows if markdown else rows[:MAX_ROWS]
    blocks: list[Block] = [headline(run), _table(run, shown)]
    if len(shown) < len(rows):
        where = f"{folder / STANDINGS_FILE} has" if folder else "--format csv prints"
        blocks.append(f"These are the top {len(shown)} of {len(rows):,}. {where} them all.")
    blocks.append(Items(legend(run)))
    if matrix:
        blocks += _markdown_matrix(run) if markdown else _matrix(run)
    if run.rejected:
        blocks += [f"Rejected ({len(run.rejected)}):", Items([*map(str, run.rejected)], wrap=False)]
    return blocks


def headline(run: Run) -> str:
    field = counted(len(run.standings), "strategy", "strategies")
    contest = f"{field} against {run.baseline}" if run.baseline else f"round robin of {field}"
    games = int(run.pairings.games.sum())
    return (
        f"{run.rules}: {contest}, {counted(games, 'game') if games else 'solved'}, seed {run.seed}"
    )


def rank_marks(run: Run) -> list[str]:
    shared = run.standings["rank"].duplicated(keep=False)
    uncertain = run.standings.rank_uncertain
    return ["=" * a + "?" * b for a, b in zip(shared.tolist(), uncertain.tolist(), strict=True)]


def margin_text(margin: float) -> str:
    return f"±{100 * margin:.{2 if margin >= 5e-5 else 4}f}" if margin else "exact"


def _rate(rate: float) -> str:
    return "-" if math.isnan(rate) else percent(rate)


def _shows_simulated(run: Run) -> bool:
    """Pooled over pairings of unequal length, it would not be comparable with the win rate."""
    games = run.pairings.games
    return not run.baseline and games.min() == games.max() > 0 and not run.standings.live.all()


def _table(run: Run, rows: list[dict[Hashable, Any]]) -> Table:
    marks = rank_marks(run)[: len(rows)]
    digits = len(str(rows[-1]["rank"]))
    columns = {
        "Rank": [f"{row['rank']:>{digits}}{mark}" for row, mark in zip(rows, marks, strict=True)],
        "Strategy": [row["name"] for row in rows],
        "Win rate": [percent(row["win_rate"]) for row in rows],
        "Margin": [margin_text(row["margin"]) for row in rows],
    }
    if _shows_simulated(run):
        columns["Simulated"] = [_rate(row["simulated"]) for row in rows]
    if run.baseline:
        columns["First"] = [percent(row["first"]) for row in rows]
        columns["Second"] = [percent(row["second"]) for row in rows]
    else:
        columns["Won"] = [f"{row['pairings_won']}/{row['pairings']}" for row in rows]
    columns["Vs optimal"] = ["live" if row["live"] else _rate(row["vs_optimal"]) for row in rows]
    return Table(list(columns), list(zip(*columns.values(), strict=True)), left=(0, 1), flexible=1)


def legend(run: Run, *, simulated: bool = True) -> list[str]:
    """What the columns mean, for those that this run has."""
    rows, marks = run.standings, "".join(rank_marks(run))
    whom = f"against {run.baseline}" if run.baseline else "averaged over all opponents"
    lines = [f"Win rate is the chance to win a game, {whom}, moving first half of the time."]
    if (rows.margin == 0).any():
        lines[0] += ' "exact" means calculated, with no luck in it.'
    if (rows.margin > 0).any():
        lines[0] += " ± is the 95% margin of error, in points, from games played live."
    if simulated and _shows_simulated(run):
        lines[0] += " Simulated is the same rate in the games that were played."
    if run.baseline:
        lines.append("First and Second are the win rates from each seat.")
    else:
        lines.append("Won counts the opponents that it beats more often than not.")
    lines.append("Vs optimal is the exact win rate against perfect play, whoever else entered.")
    if rows.live.any():
        lines[-1] += ' A "live" strategy has memory or luck of its own, and cannot be solved.'
    if ((rows.vs_optimal - 0.5).abs() < 1e-12).any():
        lines.append(
            "Optimal play beats every other strategy head to head, but it does not exploit "
            "weak play, so it may not rank first."
        )
    if "=" in marks:
        lines.append("= marks a shared rank.")
    if "?" in marks:
        lines.append("? marks a rank too close to call. More --games would tell more.")
    return lines


_MATRIX_TITLE = "Head to head: each row's win rate against each column, in percent."


def _cell(rate: float) -> str:
    return "-" if math.isnan(rate) else f"{100 * rate:.1f}"


def _markdown_matrix(run: Run) -> list[Block]:
    matrix = run.matrix()
    rows = [[name, *map(_cell, rates)] for name, *rates in matrix.itertuples()]
    return [_MATRIX_TITLE, Table(["Strategy", *matrix.columns], rows)]


def _matrix(run: Run) -> list[Block]:
    """Columns go by the rows' numbers, a screenful at a time."""
    matrix = run.matrix(MAX_MATRIX)
    labels = ["baseline"] if run.baseline else [str(n + 1) for n in range(len(matrix))]
    blocks: list[Block] = [_MATRIX_TITLE]
    for first in range(0, len(labels), MATRIX_COLUMNS):
        part = slice(first, first + MATRIX_COLUMNS)
        rows = [
            [f"{number}. {name}", *map(_cell, rates[part])]
            for number, (name, *rates) in enumerate(matrix.itertuples(), 1)
        ]
        blocks.append(Table(["Strategy", *labels[part]], rows, flexible=0))
    if len(run.standings) > MAX_MATRIX:
        blocks.append(f"These are the top {MAX_MATRIX}. --matrix --format csv prints them all.")
    return blocks
