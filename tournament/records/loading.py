"""Reads a run that this version or any earlier one saved, and refuses one that is damaged."""

import codecs
import math
from pathlib import Path

import msgspec

from tournament.pig.saved_rules import rules_from_json
from tournament.records.archive import SavedDecisions
from tournament.records.conversions import (
    mistake_from,
    notice_from,
    own_work_from,
    rejection_from,
    student_from,
)
from tournament.records.folders import DECISIONS_FILE
from tournament.records.frames import frame_of
from tournament.records.older_runs import bring_up_to_date
from tournament.records.results import Results
from tournament.records.rows import FORMAT, LoadedWith, Pairing, RunFile, Standing, TableResult
from tournament.support.errors import TournamentError

# What reading may raise if a file holds JSON of the wrong shape, or none.
_SIGNS_OF_DAMAGE = (ValueError, TypeError, AttributeError, OverflowError, RecursionError)


class _FormatOnly(msgspec.Struct):
    format: int


class _WithoutGames(RunFile, kw_only=True):
    """run.json without its pairings and tables, which are nearly all of a large run.

    These two fields are given keys that no file has, so msgspec passes over the real ones.
    """

    pairings: list[Pairing] = msgspec.field(name="not pairings", default_factory=list)
    tables: list[TableResult] = msgspec.field(name="not tables", default_factory=list)


def load(path: Path, *, with_games: bool = True) -> Results:
    """Read a run.json. The decisions beside it are read only if they are asked for."""
    try:
        saved = _read(path, RunFile if with_games else _WithoutGames)
        bring_up_to_date(saved)
        return _results_from(saved, path.with_name(DECISIONS_FILE))
    except OSError as error:
        raise TournamentError(f"Cannot read {path}: {error.strerror}.") from None
    except KeyError as key:
        raise TournamentError(f"{path} is damaged: {key} is missing.") from None
    except _SIGNS_OF_DAMAGE as error:
        first_line = str(error).splitlines()[0]
        raise TournamentError(f"{path} is damaged: {first_line.rstrip('.')}.") from None


def _read(path: Path, layout: type[RunFile]) -> RunFile:
    text = path.read_bytes().removeprefix(codecs.BOM_UTF8)
    its_format = msgspec.json.decode(text, type=_FormatOnly).format
    if its_format > FORMAT:
        raise TournamentError(
            f"{path} is in format {its_format}, from a newer version than this one, "
            f"which reads format {FORMAT}. Upgrade pig-tournament."
        )
    return msgspec.json.decode(text, type=layout)


def _results_from(saved: RunFile, decisions_path: Path) -> Results:
    rules = rules_from_json({"rules": saved.rules, "roll": saved.roll})
    if not isinstance(saved, _WithoutGames):
        _check_who_met(saved, rules.players)
    _check_names(saved)
    digests = [
        digest
        for entrant in saved.entrants
        for digest in (entrant.decisions, entrant.decisions_for_two)
        if digest
    ]
    return Results(
        version=saved.version,
        command=saved.command,
        rules=rules,
        seed=saved.seed or 0,
        turn_limit=saved.turn_limit,
        baseline=saved.baseline,
        entrants=saved.entrants,
        standings=frame_of(saved.standings, Standing),
        pairings=frame_of(saved.pairings, Pairing),
        rejections=[rejection_from(row) for row in saved.rejected],
        notices=[notice_from(row) for row in saved.warnings],
        decisions=SavedDecisions(decisions_path, rules, digests),
        format=saved.format,
        missing=[
            student_from(row, f"missing {number}") for number, row in enumerate(saved.missing)
        ],
        rank_by=saved.rank_by,
        built_in=saved.built_in or [],
        live_mistakes={
            row["name"]: [mistake_from(mistake) for mistake in row["mistakes"]]
            for row in saved.live_mistakes
        },
        is_anonymous=saved.seed is None,
        tables=frame_of(saved.tables, TableResult),
        loaded_with=saved.loaded_with or LoadedWith(),
        working_folder=saved.working_folder,
        private=saved.private,
        aliases=saved.aliases,
        own_work=None if saved.own_work is None else list(map(own_work_from, saved.own_work)),
    )


def _check_who_met(saved: RunFile, players: int) -> None:
    """Check that a run for two has every pairing, and that one for more has whole tables."""
    ranked = len(saved.standings)
    if players > 2:
        pairings_due = 0
    elif saved.baseline:
        pairings_due = ranked
    else:
        pairings_due = math.comb(ranked, 2)
    has_one_kind = bool(saved.pairings) != bool(saved.tables)
    if not ranked or len(saved.pairings) != pairings_due or not has_one_kind:
        raise ValueError("its standings and pairings do not match")
    for table in saved.tables:
        sizes = {len(table.names), len(table.win_rates), len(table.margins)}
        if players == 2 or sizes != {players}:
            raise ValueError("its rules and tables do not match")
    met = {pairing.a for pairing in saved.pairings} | {pairing.b for pairing in saved.pairings}
    for table in saved.tables:
        met.update(table.names)
    if met != {entrant.name for entrant in saved.entrants}:
        raise ValueError("its standings, entrants and pairings do not match")


def _check_names(saved: RunFile) -> None:
    """Check that every part of a run speaks of the same entrants."""
    played = {entrant.name for entrant in saved.entrants}
    listed = {row.name for row in saved.standings}
    if saved.baseline:
        listed.add(saved.baseline)
    if listed != played:
        raise ValueError("its standings, entrants and pairings do not match")
    explained = {row["name"] for row in saved.live_mistakes}
    if not played.issuperset(explained.union(saved.built_in or [])):
        raise ValueError("it names an entrant that did not play")
