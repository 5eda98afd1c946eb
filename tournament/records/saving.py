"""The saved run, format 1. docs/saved-runs.md describes it; every later version must read it."""

import codecs
import io
import json
import zipfile
import zlib
from array import array
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypedDict

import msgspec
import numpy as np
import pandas as pd

from tournament.engine.mistakes import Mistake
from tournament.entrants.notices import Notice, Rejection
from tournament.messages.message import Worded
from tournament.pig.decisions import Decisions
from tournament.pig.game import Position
from tournament.pig.saved_rules import rules_from_json, rules_to_json
from tournament.records import older_runs
from tournament.records.folders import DECISIONS_FILE, RUN_FILE, STANDINGS_FILE
from tournament.records.results import TABLE_COLUMNS, Results, SavedEntrant, for_a_spreadsheet
from tournament.records.rows import LoadedWith
from tournament.submissions.sources import Student
from tournament.support.errors import TournamentError
from tournament.support.files import replacing, write_archive
from tournament.support.spreadsheets import to_csv

FORMAT = 1

Rate = Annotated[float, msgspec.Meta(ge=0, le=1)]
Later = float | None | msgspec.UnsetType  # The earliest runs of format 1 do not have these keys.


class _Student(TypedDict):
    name: str
    id: str | None
    late: bool


class _Standing(msgspec.Struct):
    rank: int
    name: str
    file: str | None
    description: str
    win_rate: Rate
    margin: float
    simulated: float | None
    vs_optimal: float | None
    first: float
    second: float
    pairings_won: int
    pairings: int
    live: bool
    rank_uncertain: bool
    vs_optimal_margin: Later = msgspec.UNSET
    student: _Student | msgspec.UnsetType | None = msgspec.UNSET


class _Pairing(msgspec.Struct, gc=False):
    a: str
    b: str
    win_rate: Rate
    margin: float
    games: int
    wins: int
    draws: int
    games_first: int
    wins_first: int
    draws_first: int
    exact_first: float | None
    exact_second: float | None
    live_first: Later = msgspec.UNSET
    live_second: Later = msgspec.UNSET


class _Table(msgspec.Struct, gc=False):
    names: list[str]
    games: int
    win_rates: list[Rate]
    margins: list[float]


class _Mistake(msgspec.Struct):
    when: str
    habit: str
    cost: Annotated[float, msgspec.Meta(gt=0)]
    margin: float
    turn_total: int
    score: int
    opponent_score: int

    @classmethod
    def of(cls, mistake: Mistake) -> Self:
        return cls(mistake.when, mistake.habit, mistake.cost, mistake.margin, *mistake.example)

    def restored(self) -> Mistake:
        example = Position(self.turn_total, self.score, self.opponent_score)
        return Mistake(self.when, self.habit, self.cost, self.margin, example)


class _LiveMistakes(msgspec.Struct):
    name: str
    mistakes: list[_Mistake]


class _Versioned(msgspec.Struct):
    format: int


class _Saved(msgspec.Struct):
    version: str
    command: str
    rules: dict[str, Any]
    roll: dict[str, Any]
    seed: int | None  # None if it is anonymous.
    turn_limit: int
    baseline: str | None
    standings: list[_Standing]
    pairings: list[_Pairing]
    entrants: list[dict[str, Any]]
    rejected: list[dict[str, Any]]
    warnings: list[dict[str, Any]]
    missing: list[_Student] = []
    rank_by: Literal["win-rate", "won", "vs-optimal"] = "win-rate"
    built_in: list[str] | None = None
    live_mistakes: list[_LiveMistakes] = []
    tables: list[_Table] = []
    loaded_with: LoadedWith | None = None


_ARRAYS = {"index": "I", "starts": "I", "totals": "H", "chances": "d", "finishes": "H"}
_ROWS_AT_ONCE = 10_000


def save(run: Results, folder: Path) -> None:
    arrays: dict[str, Any] = {
        f"{digest}.{name}": np.asarray(getattr(decisions, name))
        for digest, decisions in run.decisions.items()
        for name in _ARRAYS
    }
    write_archive(folder / DECISIONS_FILE, lambda file: np.savez_compressed(file, **arrays))
    with replacing(folder / STANDINGS_FILE) as file:
        file.write(to_csv(for_a_spreadsheet(run.standings)).encode())
    with replacing(folder / RUN_FILE) as file:
        file.writelines(piece.encode() for piece in as_json(run))


def as_json(run: Results) -> Iterator[str]:
    """run.json in pieces, a row to a line, so that half a million pairings take little memory."""
    rules = rules_to_json(run.rules)
    if "student" not in run.standings:  # One of the earliest runs, which is shown as it was saved.
        del rules["rules"]["players"]
    header = {
        "format": FORMAT,
        "version": run.version,
        "command": run.command,
        **rules,
        "seed": None if run.is_anonymous else run.seed,
        "turn_limit": run.turn_limit,
        "baseline": run.baseline,
        "rank_by": run.rank_by,
        "built_in": list(run.built_in),
        "loaded_with": msgspec.to_builtins(run.loaded_with),
    }
    live_mistakes = [
        _LiveMistakes(name, [*map(_Mistake.of, found)]) for name, found in run.live_mistakes.items()
    ]
    played = SavedEntrant._fields[: -1 if run.rules.players == 2 else None]
    tables = {
        "standings": _rows(run.standings, _Standing),
        "entrants": (json.dumps(dict(zip(played, each, strict=False))) for each in run.entrants),
        "rejected": map(json.dumps, run.rejected),
        "missing": (json.dumps(each.row()) for each in run.missing),
        "warnings": map(json.dumps, run.warnings),
        "live_mistakes": map(json.dumps, msgspec.to_builtins(live_mistakes)),
        "pairings": _rows(run.pairings, _Pairing),
        "tables": _rows(run.tables, _Table),
    }
    yield "{" + ",".join(f'\n  "{key}": {json.dumps(value)}' for key, value in header.items())
    for key, rows in tables.items():
        yield f',\n  "{key}": ['
        separator = ""
        for row in rows:
            yield f"{separator}\n    {row}"
            separator = ","
        yield "\n  ]" if separator else "]"
    yield "\n}\n"


def _rows(table: pd.DataFrame, kind: type[msgspec.Struct]) -> Iterator[str]:
    """NaN is written as null, and text in ASCII."""

    def raw(value: object) -> msgspec.Raw:
        return msgspec.Raw(json.dumps(value))

    escaped = cache(raw) if kind is _Pairing else raw
    for start in range(0, len(table), _ROWS_AT_ONCE):
        parts = (table[name][start : start + _ROWS_AT_ONCE] for name in table.columns)
        columns = [map(escaped, p.tolist()) if p.dtype.kind == "O" else p.tolist() for p in parts]
        for row in map(kind, *columns):
            yield msgspec.json.format(msgspec.json.encode(row), indent=0).decode()


def load(path: Path) -> Results:
    """Read a run.json. Its decisions are read only if they are asked for."""
    try:
        text = path.read_bytes().removeprefix(codecs.BOM_UTF8)
        if (number := msgspec.json.decode(text, type=_Versioned).format) > FORMAT:
            raise TournamentError(
                f"{path} is in format {number}, from a newer version than this one, "
                f"which reads format {FORMAT}. Upgrade pig-tournament."
            )
        return _run_from(msgspec.json.decode(text, type=_Saved), path.with_name(DECISIONS_FILE))
    except OSError as error:
        raise TournamentError(f"Cannot read {path}: {error.strerror}.") from None
    except (
        ValueError,
        KeyError,
        TypeError,
        AttributeError,
        OverflowError,
        RecursionError,
    ) as error:
        why = f"{error} is missing" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise TournamentError(f"{path} is damaged: {why.splitlines()[0]}.") from None


def _run_from(saved: _Saved, decisions_path: Path) -> Results:
    rules = rules_from_json({"rules": saved.rules, "roll": saved.roll})
    ranked, baseline = len(saved.standings), saved.baseline
    pairs = (ranked if baseline else ranked * (ranked - 1) // 2) if rules.players == 2 else 0
    if len(saved.pairings) != pairs or bool(pairs) == bool(saved.tables) or not ranked:
        raise ValueError("its standings and pairings do not match")
    sizes = {len(each) for t in saved.tables for each in (t.names, t.win_rates, t.margins)}
    if saved.tables and (sizes != {rules.players} or rules.players == 2):
        raise ValueError("its rules and tables do not match")
    standings, pairings = _table(saved.standings, _Standing), _table(saved.pairings, _Pairing)
    entrants = _records(SavedEntrant, saved.entrants)
    names = {*standings.name, *([baseline] if baseline else [])}
    met = {*pairings.a, *pairings.b, *(name for table in saved.tables for name in table.names)}
    if not names == met == {each.name for each in entrants}:
        raise ValueError("its standings, entrants and pairings do not match")
    fileless = [e.name for e in saved.standings if not (e.file or e.student)]
    built_in = fileless if saved.built_in is None else saved.built_in
    mistakes = {e.name: [m.restored() for m in e.mistakes] for e in saved.live_mistakes}
    if not names >= {*built_in, *mistakes}:
        raise ValueError("it names an entrant that did not play")
    digests = [each for e in entrants for each in (e.decisions, e.decisions_for_two) if each]
    return Results(
        version=saved.version,
        command=saved.command,
        rules=rules,
        seed=saved.seed or 0,
        turn_limit=saved.turn_limit,
        baseline=baseline,
        entrants=entrants,
        standings=standings,
        pairings=pairings,
        rejections=[_rejection(row) for row in saved.rejected],
        notices=[_notice(row) for row in saved.warnings],
        missing=[Student(**each) for each in saved.missing],
        rank_by=saved.rank_by,
        decisions=_SavedDecisions(decisions_path, rules.goal, digests),
        built_in=built_in,
        live_mistakes=mistakes,
        is_anonymous=saved.seed is None,
        tables=pd.DataFrame(map(msgspec.structs.astuple, saved.tables), columns=TABLE_COLUMNS),
        loaded_with=saved.loaded_with or older_runs.loaded_with(saved.command),
    )


def _rejection(row: dict[str, Any]) -> Rejection:
    types = tuple[str, str | None, int | None, str, str | None]
    values = [row["name"], row["file"], row["line"], row["reason"], row.get("code")]
    name, file, line, reason, code = msgspec.convert(values, types)
    student = Student(**row["student"]) if row.get("student") else None
    return Rejection(name, file, line, Worded(reason), student, code)


def _notice(row: dict[str, Any]) -> Notice:
    values = [row["name"], row["file"], row["message"], row.get("kind", ""), row.get("detail", "")]
    name, file, message, kind, detail = msgspec.convert(
        values, tuple[str, str | None, str, str, str]
    )
    return Notice(name, file, Worded(message, kind, detail))


def _records(kind: Any, rows: list[dict[str, Any]]) -> list[Any]:
    def values(row: dict[str, Any]) -> list[object]:
        row = kind._field_defaults | row
        row["student"] = row.get("student") and Student(**row["student"])
        return [row[key] for key in kind._fields]

    return [msgspec.convert(values(row), kind) for row in rows]


def _table(rows: Sequence[msgspec.Struct], kind: type[msgspec.Struct]) -> pd.DataFrame:
    kinds: dict[object, type] = {str: str, str | None: object, int: int, bool: bool}
    kinds[_Student | msgspec.UnsetType | None] = object
    return pd.DataFrame(
        {
            key.name: pd.Series(
                [getattr(row, key.name) for row in rows], dtype=kinds.get(key.type, float)
            )
            for key in msgspec.structs.fields(kind)
            if not rows or getattr(rows[0], key.name) is not msgspec.UNSET
        }
    )


class _SavedDecisions(Mapping[str, Decisions]):
    def __init__(self, path: Path, goal: int, digests: list[str]) -> None:
        self._path, self._goal, self._digests = path, goal, dict.fromkeys(digests)

    def __iter__(self) -> Iterator[str]:
        return iter(self._digests)

    def __len__(self) -> int:
        return len(self._digests)

    @cached_property
    def _archive(self) -> Any:
        """Its directory grows with the entrants, so it is read once, and not once for each."""
        return np.load(io.BytesIO(self._path.read_bytes()))

    def __getitem__(self, digest: str) -> Decisions:
        try:
            parts: dict[str, Any] = {
                name: array(kind, self._archive[f"{digest}.{name}"].astype(kind).tobytes())
                for name, kind in _ARRAYS.items()
            }
        except FileNotFoundError:
            raise TournamentError(f"{self._path} is missing.") from None
        except (OSError, EOFError, ValueError, KeyError, zipfile.BadZipFile, zlib.error):
            raise TournamentError(f"{self._path} is damaged.") from None
        decisions = Decisions(self._goal, **parts)
        # Kernels do not check their bounds, so they must never see a damaged table.
        if decisions.digest != digest or len(decisions.index) != self._goal**2:
            raise TournamentError(f"{self._path} is damaged.")
        return decisions
