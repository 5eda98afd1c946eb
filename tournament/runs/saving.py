"""The saved run, format 1. docs/saved-runs.md describes it; every later version must read it."""

import json
import zipfile
import zlib
from array import array
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np
import pandas as pd

from tournament.entrants.entrant import Notice, Rejection
from tournament.pig.decisions import Decisions
from tournament.pig.saved_rules import rules_from_json, rules_to_json
from tournament.runs.folders import RUN_FILE
from tournament.runs.run import Entered, Run
from tournament.support.errors import TournamentError
from tournament.support.files import replacing, write_archive
from tournament.support.spreadsheets import to_csv

FORMAT = 1
DECISIONS_FILE = "decisions.npz"
STANDINGS_FILE = "standings.csv"

_STANDINGS = {
    "rank": int,
    "name": str,
    "file": object,
    "description": str,
    **dict.fromkeys(["win_rate", "margin", "simulated", "vs_optimal", "first", "second"], float),
    "pairings_won": int,
    "pairings": int,
    "live": bool,
    "rank_uncertain": bool,
}
_PAIRINGS = {
    "a": str,
    "b": str,
    "win_rate": float,
    "margin": float,
    **dict.fromkeys(["games", "wins", "draws", "games_first", "wins_first", "draws_first"], int),
    "exact_first": float,
    "exact_second": float,
}
_NULLABLE = ["file", "simulated", "vs_optimal", "exact_first", "exact_second"]
_ARRAYS = {"index": "I", "starts": "I", "totals": "H", "chances": "d", "finishes": "H"}
_ROWS_AT_ONCE = 10_000


def save(run: Run, folder: Path) -> None:
    arrays: dict[str, Any] = {
        f"{digest}.{name}": np.asarray(getattr(decisions, name))
        for digest, decisions in run.decisions.items()
        for name in _ARRAYS
    }
    write_archive(folder / DECISIONS_FILE, lambda file: np.savez_compressed(file, **arrays))
    with replacing(folder / STANDINGS_FILE) as file:
        file.write(to_csv(run.standings).encode())
    with replacing(folder / RUN_FILE) as file:
        file.writelines(piece.encode() for piece in as_json(run))


def as_json(run: Run) -> Iterator[str]:
    """run.json in pieces, a row to a line, so that half a million pairings take little memory."""
    header = {
        "format": FORMAT,
        "version": run.version,
        "command": run.command,
        **rules_to_json(run.rules),
        "seed": run.seed,
        "turn_limit": run.turn_limit,
        "baseline": run.baseline,
    }
    tables = {
        "standings": _rows(run.standings),
        "entrants": (each._asdict() for each in run.entrants),
        "rejected": (each._asdict() for each in run.rejected),
        "warnings": (each._asdict() for each in run.warnings),
        "pairings": _rows(run.pairings),
    }
    encode = json.JSONEncoder(allow_nan=False, check_circular=False).encode
    yield "{" + ",".join(f'\n  "{key}": {encode(value)}' for key, value in header.items())
    for key, rows in tables.items():
        yield f',\n  "{key}": ['
        separator = ""
        for row in rows:
            yield f"{separator}\n    {encode(row)}"
            separator = ","
        yield "\n  ]" if separator else "]"
    yield "\n}\n"


def _rows(table: pd.DataFrame) -> Iterator[dict[str, Any]]:
    names = list(table.columns)
    for start in range(0, len(table), _ROWS_AT_ONCE):
        part = table[start : start + _ROWS_AT_ONCE]
        columns = [[v if v == v else None for v in part[name].tolist()] for name in names]
        for row in zip(*columns, strict=True):
            yield dict(zip(names, row, strict=True))


def load(path: Path) -> Run:
    """Read a run.json. Its decisions are read only if they are asked for."""
    try:
        saved = json.loads(path.read_bytes(), object_hook=_compact)
        if saved["format"] > FORMAT:
            raise TournamentError(
                f"{path} is in format {saved['format']}, from a newer version than this one, "
                f"which reads format {FORMAT}. Upgrade pig-tournament."
            )
        return _run_from(saved, path.with_name(DECISIONS_FILE))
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


def _compact(saved: dict[str, Any]) -> object:
    """A pairing as a tuple, which takes a third of the memory."""
    return tuple(map(saved.get, _PAIRINGS)) if "exact_first" in saved else saved


def _run_from(saved: dict[str, Any], decisions_path: Path) -> Run:
    rules = rules_from_json(saved)
    standings = _table([[row[key] for key in _STANDINGS] for row in saved["standings"]], _STANDINGS)
    pairings = _table(saved["pairings"], _PAIRINGS)
    ranked, baseline = len(standings), saved["baseline"]
    names = {*standings.name, *([baseline] if baseline else [])}
    entrants = _records(Entered, saved["entrants"])
    complete = len(pairings) == (ranked if baseline else ranked * (ranked - 1) // 2) > 0
    if not complete or not names == {*pairings.a, *pairings.b} == {each.name for each in entrants}:
        raise ValueError("its standings, entrants and pairings do not match")
    return Run(
        version=str(saved["version"]),
        command=str(saved["command"]),
        rules=rules,
        seed=int(saved["seed"]),
        turn_limit=int(saved["turn_limit"]),
        baseline=baseline,
        entrants=entrants,
        standings=standings,
        pairings=pairings,
        rejected=_records(Rejection, saved["rejected"]),
        warnings=_records(Notice, saved["warnings"]),
        decisions=_SavedDecisions(
            decisions_path, rules.goal, [e.decisions for e in entrants if e.decisions]
        ),
    )


def _records(kind: Any, rows: list[dict[str, Any]]) -> list[Any]:
    """Rows as named tuples of the given kind, whose annotations say what each value may be."""
    for row in rows:
        for key, allowed in get_type_hints(kind).items():
            if not isinstance(row[key], allowed):
                raise ValueError(f"{key!r} cannot be {row[key]!r}")
    return [kind(*(row[key] for key in kind._fields)) for row in rows]


def _table(rows: list[Any], kinds: Mapping[str, type]) -> pd.DataFrame:
    table = pd.DataFrame(rows, columns=list(kinds), dtype=object)
    if table.drop(columns=_NULLABLE, errors="ignore").isna().any(axis=None):
        raise ValueError("a value is missing")
    table = table.astype(kinds)
    if not table.win_rate.between(0, 1).all():
        raise ValueError("a win rate is not between 0 and 1")
    return table


class _SavedDecisions(Mapping[str, Decisions]):
    def __init__(self, path: Path, goal: int, digests: list[str]) -> None:
        self._path, self._goal, self._digests = path, goal, dict.fromkeys(digests)

    def __iter__(self) -> Iterator[str]:
        return iter(self._digests)

    def __len__(self) -> int:
        return len(self._digests)

    def __getitem__(self, digest: str) -> Decisions:
        try:
            with np.load(self._path) as saved:
                parts: dict[str, Any] = {
                    name: array(kind, saved[f"{digest}.{name}"].astype(kind).tobytes())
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
