"""Writes a run to its folder. docs/reference/formats.md has the format; loading.py reads it."""

import json
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import msgspec
import pandas as pd

from tournament.pig.saved_rules import rules_to_json
from tournament.records.archive import save_decisions
from tournament.records.conversions import mistake_row, own_work_row, student_row
from tournament.records.findings import Findings, as_arrays
from tournament.records.folders import DECISIONS_FILE, STANDINGS_FILE
from tournament.records.results import Results
from tournament.records.rows import (
    USUAL_WORKING_FOLDER,
    Pairing,
    SavedEntrant,
    Standing,
    TableResult,
)
from tournament.support.files import replacing
from tournament.support.spreadsheets import to_csv
from tournament.support.usual_folders import RUN_FILE

_ROWS_AT_ONCE = 10_000
_STUDENT_COLUMNS = {"student": "name", "student_id": "id", "late": "late"}


def save(run: Results, folder: Path, findings: Findings | None = None) -> None:
    """Write the run's files. run.json comes last, since it marks the run as finished."""
    save_decisions(
        run.decisions, folder / DECISIONS_FILE, as_arrays(findings) if findings else None
    )
    with replacing(folder / STANDINGS_FILE) as file:
        file.write(to_csv(for_a_spreadsheet(run.standings)).encode())
    with replacing(folder / RUN_FILE) as file:
        file.writelines(piece.encode() for piece in as_json(run))


def for_a_spreadsheet(standings: pd.DataFrame) -> pd.DataFrame:
    """Return the standings with each student spread over three columns, if there are any."""
    spread = standings.drop(columns="previous_rank")
    if any(standings.student):
        for column, key in _STUDENT_COLUMNS.items():
            values = [student[key] if student else None for student in standings.student]
            spread[column] = pd.Series(values, standings.index, dtype=object)
    if standings.previous_rank.notna().any():  # It comes last, so that no other column moves.
        spread["previous_rank"] = standings.previous_rank
    return spread


def as_json(run: Results) -> Iterator[str]:
    """Yield run.json in pieces, so that half a million pairings take little memory.

    It is in ASCII, and each row has a line of its own.
    """
    header = [f'\n  "{key}": {json.dumps(value)}' for key, value in _header(run).items()]
    yield "{" + ",".join(header)
    for key, rows in _lists(run).items():
        yield f',\n  "{key}": '
        yield from _json_list(rows)
    yield "\n}\n"


def _header(run: Results) -> dict[str, object]:
    header: dict[str, object] = {
        "format": run.format,
        "version": run.version,
        "command": run.command,
        **rules_to_json(run.rules),
        "seed": None if run.is_anonymous else run.seed,
        "turn_limit": run.turn_limit,
        "baseline": run.baseline,
        "rank_by": run.rank_by,
        "built_in": list(run.built_in),
        "loaded_with": msgspec.structs.asdict(run.loaded_with),
    }
    if run.working_folder != USUAL_WORKING_FOLDER:
        header["working_folder"] = run.working_folder
    if run.private:
        header["private"] = list(run.private)
    return header


def _lists(run: Results) -> dict[str, Iterable[str]]:
    """Return the rows of each list in run.json, as JSON."""
    entrants = [_entrant_row(entrant, run.rules.players) for entrant in run.entrants]
    missing = [student_row(student) for student in run.missing]
    live_mistakes = [
        {"name": name, "mistakes": [mistake_row(mistake) for mistake in mistakes]}
        for name, mistakes in run.live_mistakes.items()
    ]
    lists: dict[str, Iterable[str]] = {
        "standings": _json_rows(run.standings, Standing),
        "entrants": map(json.dumps, entrants),
        "rejected": map(json.dumps, run.rejected),
        "missing": map(json.dumps, missing),
        "warnings": map(json.dumps, run.warnings),
        "live_mistakes": map(json.dumps, live_mistakes),
        "pairings": _json_rows(run.pairings, Pairing),
        "tables": _json_rows(run.tables, TableResult),
    }
    if run.aliases:
        lists["aliases"] = [json.dumps(msgspec.to_builtins(row)) for row in run.aliases]
    if run.own_work is not None:
        lists["own_work"] = [json.dumps(own_work_row(work)) for work in run.own_work]
    return lists


def _entrant_row(entrant: SavedEntrant, players: int) -> dict[str, object]:
    """Return an entrant as run.json has it, without the keys that say nothing of this one."""
    row = msgspec.structs.asdict(entrant)
    if players == 2:
        del row["decisions_for_two"]
    of_its_student = ("owner", "feedback_prefix", "other_ids", "id_is_internal")
    for key in (*of_its_student, "solver_in", "strategy", "classpath_sha256", "is_live_by_speed"):
        if not row[key]:
            del row[key]
    if entrant.helpers is None:
        del row["helpers"]
    return row


def _json_list(rows: Iterable[str]) -> Iterator[str]:
    is_empty = True
    for row in rows:
        yield f"[\n    {row}" if is_empty else f",\n    {row}"
        is_empty = False
    yield "[]" if is_empty else "\n  ]"


def _json_rows(frame: pd.DataFrame, row_type: type[msgspec.Struct]) -> Iterator[str]:
    """Yield each row as JSON. msgspec is far quicker at this than json, and writes NaN as null."""
    for start in range(0, len(frame), _ROWS_AT_ONCE):
        part = frame[start : start + _ROWS_AT_ONCE]
        columns = [_values_to_encode(part, field) for field in row_type.__struct_fields__]
        for row in map(row_type, *columns):
            yield msgspec.json.format(msgspec.json.encode(row), indent=0).decode()


def _values_to_encode(frame: pd.DataFrame, column: str) -> list[object]:
    """Return a column's values. Any that hold text are encoded already, as msgspec has no ASCII."""
    values: list[object] = frame[column].tolist()
    if pd.api.types.is_numeric_dtype(frame[column]):
        return values
    encode_text = cache(_in_ascii)  # Each name comes up in many pairings.
    return [encode_text(value) if isinstance(value, str) else _in_ascii(value) for value in values]


def _in_ascii(value: object) -> msgspec.Raw:
    return msgspec.Raw(json.dumps(value))
