"""A run, as `run` and `show` print it."""

import math
from pathlib import Path

from tournament.messages.analyses import OptimalIsForTwo
from tournament.records.folders import STANDINGS_FILE
from tournament.records.frames import rows_of
from tournament.records.results import NO_MATRIX, Results, head_to_head, is_sample
from tournament.records.rows import TableResult
from tournament.records.saving import as_json, for_a_spreadsheet
from tournament.records.summary import margin_text, seats_optimal_at_a_table, shown_columns
from tournament.reports.legend import headline, notes_for_a_terminal
from tournament.reports.output import Block, Items, Table, as_text, titled, write_utf8
from tournament.reports.warnings import warn_of
from tournament.support.console import log
from tournament.support.spreadsheets import to_csv
from tournament.support.text import percent

MAX_ROWS = 120
MAX_IN_MATRIX = 30
MATRIX_COLUMNS_AT_ONCE = 10
MAX_TABLES = 30

_MATRIX_TITLE = "Head to head: each row's win rate against each column, in percent."


def print_run(run: Results, form: str, matrix: bool, folder: Path | None) -> None:
    """Print a run in one of the four formats. `folder` is where it is saved, if anywhere."""
    warn_of(run.notices)
    if form == "json":
        _log_what_data_would_hide(run)
        write_utf8(as_json(run))
    elif form == "csv":
        _log_what_data_would_hide(run)
        _print_csv(run, matrix)
    else:
        markdown = form == "markdown"
        blocks = _standings(run, folder, top=None if markdown else MAX_ROWS)
        if matrix:
            blocks += _who_beat_whom(run, markdown)
        blocks += _those_left_out(run)
        print(as_text(blocks, markdown=markdown))


def _log_what_data_would_hide(run: Results) -> None:
    """Tell the user on standard error, since the data is likely to go straight to a file."""
    for rejection in run.rejections:
        log.info("Rejected: %s", rejection)
    for student in run.missing:
        log.info("Missing: %s", student.name)
    if seats_optimal_at_a_table(run):
        log.info(OptimalIsForTwo().text())


def _print_csv(run: Results, matrix: bool) -> None:
    sheet = for_a_spreadsheet(run.standings)
    if matrix and run.rules.players > 2:
        log.info("%s --format json has each table's win rates.", NO_MATRIX)
    elif matrix:
        sheet = sheet.join(run.matrix.add_prefix("vs "), on="name")
    write_utf8([to_csv(sheet)])
    if not run.is_anonymous:
        log.info("Seed: %s", run.seed)


def _standings(run: Results, folder: Path | None, top: int | None) -> list[Block]:
    columns = shown_columns(run, top)
    rows = list(zip(*columns.values(), strict=True))
    blocks: list[Block] = [headline(run), Table(list(columns), rows, left=(0, 1), flexible=1)]
    if len(rows) < len(run.standings):
        where = f"{folder / STANDINGS_FILE} has" if folder else "--format csv prints"
        blocks.append(f"These are the top {len(rows)} of {len(run.standings):,}. {where} them all.")
    blocks.append(Items(notes_for_a_terminal(run)))
    return blocks


def _those_left_out(run: Results) -> list[Block]:
    reasons = [str(rejection) for rejection in run.rejections]
    names = [student.name for student in run.missing]
    return [
        *titled(f"Rejected ({len(reasons)}):", reasons),
        *titled(f"Missing ({len(names)}):", names),
    ]


def _who_beat_whom(run: Results, markdown: bool) -> list[Block]:
    if is_sample(run):
        return [f"{NO_MATRIX} A sample's tables are too short to judge one by one."]
    if run.rules.players > 2:
        return _rates_at_each_table(run)
    if markdown:
        return _whole_matrix(run)
    return _matrix_by_screenfuls(run)


def _rates_at_each_table(run: Results) -> list[Block]:
    rows = []
    for number, table in enumerate(rows_of(run.tables[:MAX_TABLES], TableResult), start=1):
        for side, name in enumerate(table.names):
            label = str(number) if side == 0 else ""
            rate = percent(table.win_rates[side])
            rows.append([label, name, rate, margin_text(table.margins[side])])
    blocks: list[Block] = [
        f"{NO_MATRIX} These are the win rates at each table.",
        Table(["Table", "Strategy", "Win rate", "Margin"], rows, left=(0, 1), flexible=1),
    ]
    if len(run.tables) > MAX_TABLES:
        blocks.append(
            f"Those are {MAX_TABLES} of {len(run.tables):,}. --format json prints them all."
        )
    return blocks


def _whole_matrix(run: Results) -> list[Block]:
    rows = [[name, *map(_matrix_cell, rates)] for name, *rates in run.matrix.itertuples()]
    return [_MATRIX_TITLE, Table(["Strategy", *run.matrix.columns], rows)]


def _matrix_by_screenfuls(run: Results) -> list[Block]:
    """Lay out the top of the matrix for a narrow screen, where columns go by the rows' numbers."""
    matrix = head_to_head(run, MAX_IN_MATRIX)
    numbers = [str(number) for number in range(1, len(matrix) + 1)]
    headers = ["baseline"] if run.baseline else numbers
    blocks: list[Block] = [_MATRIX_TITLE]
    for start in range(0, len(headers), MATRIX_COLUMNS_AT_ONCE):
        screenful = slice(start, start + MATRIX_COLUMNS_AT_ONCE)
        rows = [
            [f"{number}. {name}", *map(_matrix_cell, rates[screenful])]
            for number, (name, *rates) in zip(numbers, matrix.itertuples(), strict=True)
        ]
        blocks.append(Table(["Strategy", *headers[screenful]], rows, flexible=0))
    if len(run.standings) > MAX_IN_MATRIX:
        blocks.append(f"These are the top {MAX_IN_MATRIX}. --matrix --format csv prints them all.")
    return blocks


def _matrix_cell(rate: float) -> str:
    return "-" if math.isnan(rate) else f"{100 * rate:.1f}"
