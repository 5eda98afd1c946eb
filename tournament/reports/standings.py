"""A run, as the terminal shows it."""

import math
from pathlib import Path

from tournament.records.folders import STANDINGS_FILE
from tournament.records.results import (
    FOR_TWO,
    NO_MATRIX,
    Results,
    for_a_spreadsheet,
    games_in,
    has_optimal,
    head_to_head,
    is_sample,
    margin_text,
    optimal_at_a_table,
    rank_marks,
    shown_columns,
    shows_simulated,
)
from tournament.records.saving import as_json
from tournament.reports.output import Block, Items, Table, as_text, write_utf8
from tournament.reports.warnings import warn_of
from tournament.support.console import log
from tournament.support.spreadsheets import to_csv
from tournament.support.text import counted, percent

MAX_ROWS = 120
MAX_MATRIX = 30
MATRIX_COLUMNS = 10


def print_run(run: Results, form: str, matrix: bool, folder: Path | None) -> None:
    warn_of(run.notices)
    if form in ("json", "csv"):
        for rejection in run.rejections:
            log.info("Rejected: %s", rejection)
        for student in run.missing:
            log.info("Missing: %s", student.name)
        for note in optimal_at_a_table(run):
            log.info(note)
    if form == "json":
        write_utf8(as_json(run))
    elif form == "csv":
        table = for_a_spreadsheet(run.standings)
        if matrix and run.rules.players > 2:
            log.info("%s --format json has each table's win rates.", NO_MATRIX)
        elif matrix:
            table = table.join(run.matrix.add_prefix("vs "), on="name")
        write_utf8([to_csv(table)])
        if not run.is_anonymous:
            log.info("Seed: %s", run.seed)
    else:
        markdown = form == "markdown"
        print(as_text(_blocks(run, matrix, folder, markdown), markdown=markdown))


def _blocks(run: Results, matrix: bool, folder: Path | None, markdown: bool) -> list[Block]:
    columns = shown_columns(run, None if markdown else MAX_ROWS)
    rows, entrants = list(zip(*columns.values(), strict=True)), len(run.standings)
    blocks: list[Block] = [headline(run), Table(list(columns), rows, left=(0, 1), flexible=1)]
    if len(rows) < entrants:
        where = f"{folder / STANDINGS_FILE} has" if folder else "--format csv prints"
        blocks.append(f"These are the top {len(rows)} of {entrants:,}. {where} them all.")
    blocks.append(Items([note for _, note in legend(run)]))
    if matrix and run.rules.players > 2:
        blocks += _tables(run)
    elif matrix:
        blocks += _markdown_matrix(run) if markdown else _matrix(run)
    if run.rejections:
        blocks += [
            f"Rejected ({len(run.rejections)}):",
            Items([*map(str, run.rejections)], wrap=False),
        ]
    if run.missing:
        names = [each.name for each in run.missing]
        blocks += [f"Missing ({len(names)}):", Items(names, wrap=False)]
    return blocks


def headline(run: Results) -> str:
    return f"{run.rules}: {contest(run)}" + ("" if run.is_anonymous else f", seed {run.seed}")


def contest(run: Results) -> str:
    entrants = counted(len(run.standings), "strategy", "strategies")
    who = f"{entrants} against {run.baseline}" if run.baseline else f"round robin of {entrants}"
    if run.rules.players > 2 and run.baseline:
        who = f"{entrants} against {_copies(run)}"
    elif run.rules.players > 2:
        who = f"{entrants} at {'a sample of ' * is_sample(run)}{counted(len(run.tables), 'table')}"
    games = int(games_in(run).sum())
    return f"{who}, {counted(games, 'game') if games else 'solved'}"


def fair_figure(run: Results) -> str:
    what = "the fair figure to grade on:" if run.rules.players == 2 else "from a game for two, and"
    return f'"Vs optimal" is {what} late files do not move it, as they do win rates and ranks.'


def _copies(run: Results) -> str:
    return f"{run.rules.players - 1} copies of {run.baseline}"


def legend(run: Results, *, on_page: bool = False) -> list[tuple[str, str]]:
    """What the standings mean. Each note follows the column that it is about, if there is one."""
    rows, marks = run.standings, "".join(rank_marks(run))
    whom = f"against {run.baseline}" if run.baseline else "averaged over all opponents"
    win_rate = f"Win rate is the chance to win a game, {whom}, moving first half of the time."
    margin = "± is the 95% margin of error, in points, from games played live."
    if (seats := run.rules.players) > 2:
        whom = f"against {_copies(run)}" if run.baseline else "averaged over its tables"
        win_rate = (
            f"Win rate is the chance to win a game, {whom}, from every seat equally. "
            f"An even share is {percent(1 / seats, 1)}."
        )
        luck = "the dice and of the draw for tables" if is_sample(run) else "the dice"
        margin = f"± is the 95% margin of error, in points, from the luck of {luck}."
    if on_page:  # Which has no column of margins.
        exact = "calculated exactly, with no luck in it."
        is_live = (rows.margin > 0).any()
        precision = f"{margin} A rate with none is {exact}" if is_live else f"Each rate is {exact}"
        notes = [("win_rate", win_rate), ("", precision)]
    else:
        if (rows.margin == 0).any():
            win_rate += ' "exact" means calculated, with no luck in it.'
        if (rows.margin > 0).any():
            win_rate += f" {margin}"
        if shows_simulated(run):
            win_rate += " Simulated is the same rate in the games that were played."
        notes = [("win_rate", win_rate)]
    if seats == 2 and run.baseline:
        notes.append(("first", "First and Second are the win rates from each seat."))
    elif seats == 2:
        won = "Won counts the opponents that it beats more often than not."
        notes.append(("pairings_won", won))
    vs_optimal = "Vs optimal is the win rate against perfect play, whoever else entered."
    notes.append(("vs_optimal", vs_optimal if seats == 2 else FOR_TWO))
    lines = []
    if seats == 2 and (rows.margin > 0).any() and "live_first" in run.pairings:
        lines.append("A live win rate has the dice's luck taken out, so it is not the share won.")
    lines += optimal_at_a_table(run)
    if seats == 2 and run.rank_by == "win-rate" and has_optimal(run):
        lines.append(
            "Optimal play beats every other strategy head to head, but it does not exploit "
            "weak play, so it may not rank first."
        )
    if run.rank_by != "win-rate":
        won = "pairings won, and then by win rate"
        lines.append(f"Ranks go by {won if run.rank_by == 'won' else 'Vs optimal'}.")
    if run.rank_by == "vs-optimal" and rows.vs_optimal.isna().any():
        who = "were played live" if seats == 2 else "cannot play a game for two"
        lines.append(f"This run has none for those that {who}, so they come last.")
    if "=" in marks:
        lines.append("= marks a shared rank.")
    if "?" in marks:
        advice = "" if on_page else " A smaller --margin would tell more."
        lines.append(f"? marks a rank too close to call.{advice}")
    return notes + [("", line) for line in lines]


_MATRIX_TITLE = "Head to head: each row's win rate against each column, in percent."


def _cell(rate: float) -> str:
    return "-" if math.isnan(rate) else f"{100 * rate:.1f}"


def _tables(run: Results) -> list[Block]:
    """Each table's sides, one under another."""
    if is_sample(run):
        return [f"{NO_MATRIX} A sample's tables are too short to judge one by one."]
    rows = [
        ["" if side else str(number), name, percent(rate), margin_text(margin)]
        for number, table in enumerate(run.tables[:MAX_MATRIX].to_dict("records"), 1)
        for side, (name, rate, margin) in enumerate(
            zip(table["names"], table["win_rates"], table["margins"], strict=True)
        )
    ]
    blocks: list[Block] = [
        f"{NO_MATRIX} These are the win rates at each table.",
        Table(["Table", "Strategy", "Win rate", "Margin"], rows, left=(0, 1), flexible=1),
    ]
    if (count := len(run.tables)) > MAX_MATRIX:
        blocks.append(f"Those are {MAX_MATRIX} of {count:,}. --format json prints them all.")
    return blocks


def _markdown_matrix(run: Results) -> list[Block]:
    matrix = run.matrix
    rows = [[name, *map(_cell, rates)] for name, *rates in matrix.itertuples()]
    return [_MATRIX_TITLE, Table(["Strategy", *matrix.columns], rows)]


def _matrix(run: Results) -> list[Block]:
    """Columns go by the rows' numbers, a screenful at a time."""
    matrix = head_to_head(run, MAX_MATRIX)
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
