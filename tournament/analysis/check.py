"""Whether entrants can play, and a first measure of how well."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack

from tournament.analysis.showing import Shown, Summary, data_frame, rate_text
from tournament.engine.compiling import interpreted
from tournament.engine.perfect import OPTIMAL_AT_A_TABLE
from tournament.entrants.entrant import Entrant, Verdict
from tournament.entrants.examine import examine, required
from tournament.entrants.find import built_in, find, find_one
from tournament.entrants.naming import told_apart
from tournament.entrants.notices import Notice, Rejection
from tournament.messages.message import Message, Worded
from tournament.options.keywords import EntrantLike, Playing, as_list, options_from, with_keywords
from tournament.pig.rules import DEFAULT_GOAL, Rules
from tournament.processes.pool import Pool
from tournament.runs.play import Threads, against
from tournament.support.errors import flag

if TYPE_CHECKING:
    import pandas as pd

YARDSTICK = "hold-at-20"
COLUMNS = ("name", "file", "solvable", "why_live", "win_rate", "margin")


@dataclass(frozen=True, eq=False, repr=False)
class Checked(Shown):
    rows: list[dict[str, Any]]  # Of those that can play, by COLUMNS.
    rejections: list[Rejection]
    notices: list[Notice]
    baseline: str

    @cached_property
    def passed(self) -> "pd.DataFrame":
        return data_frame(self.rows, COLUMNS)

    @property
    def rejected(self) -> list[dict[str, Any]]:
        return [each.row() for each in self.rejections]

    @property
    def warnings(self) -> list[dict[str, Any]]:
        return [each.row() for each in self.notices]

    def _summary(self) -> Summary:
        rows = [
            [row["name"], verdict_text(row), rate_text(row["win_rate"], row["margin"])]
            for row in self.rows
        ]
        remarks = [f"Rejected: {each}" for each in self.rejections]
        remarks += [f"Warning: {each}" for each in self.notices]
        title = f"Checked against {self.baseline}"
        return Summary(title, ["Strategy", "Verdict", "Win rate"], rows, remarks)


def verdict_text(row: dict[str, Any]) -> str:
    return "OK, solvable" if row["solvable"] else "OK, played live"


@with_keywords
def check(
    entrants: Iterable[EntrantLike] | EntrantLike | None = None,
    *,
    baseline: EntrantLike | None = None,
    players: int = 2,
    **keywords: Unpack[Playing],
) -> Checked:
    """Say whether each entrant can play, and measure it against hold-at-20 or the `baseline`.

    The result has `passed`, a DataFrame, and the lists `rejected` and `warnings`.
    """
    typed, options = as_list(entrants), options_from(keywords, players, exact=True)
    measure: Callable[..., list[dict[str, Any] | Rejection]] = against
    if players > 2:  # Which needs pandas, and the usual check should not wait for that.
        from tournament.runs.tables import against_copies as measure
    with Pool(options.limits) as pool:
        found = find(typed, options, pool)
        rival = (
            built_in(YARDSTICK, options, pool)
            if baseline is None
            else find_one(baseline, options, pool, flag("baseline"))
        )
        yardstick = required(examine(rival, options, pool), warn=True)
        # So that a student's log appears. Several files might overwrite each other's.
        is_alone = len({each.source for each in found.entrants}) == 1 and not yardstick.live
        options = replace(options, in_place=is_alone)
        named: list[tuple[Entrant, Message | None]] = [
            (each, None) for each in told_apart(found.entrants)
        ]
        outcomes = Threads(options, pool).examined(named)
        verdicts = [each for each in outcomes if isinstance(each, Verdict)]
        settled = found.settled(path for each in verdicts for path in each.helpers)
        outcomes = [
            o for o, e in zip(outcomes, found.entrants, strict=True) if e in settled.entrants
        ]
        with interpreted() if _is_small([*verdicts, yardstick], options.rules) else nullcontext():
            pairings = measure(yardstick, outcomes, options, pool)
    passed = [
        (verdict, pairing)
        for verdict, pairing in zip(outcomes, pairings, strict=True)
        if isinstance(verdict, Verdict) and not isinstance(pairing, Rejection)
    ]
    warnings = [notice for verdict, _ in passed for notice in verdict.notices]
    if players > 2 and any(each.entrant.is_optimal for each in (*verdicts, yardstick)):
        warnings.append(Notice("optimal", None, Worded(OPTIMAL_AT_A_TABLE)))
    rejected = [each for each in pairings if isinstance(each, Rejection)]
    rows = [
        dict(zip(COLUMNS, (*about, pairing["win_rate"], pairing["margin"]), strict=True))
        for each, pairing in passed
        for about in [(each.name, each.entrant.source.file, not each.live, each.why_live)]
    ]
    copies = f"{players - 1} copies of " if players > 2 else ""
    return Checked(rows, rejected, settled.notices + warnings, copies + yardstick.name)


def _is_small(verdicts: Sequence[Verdict], rules: Rules) -> bool:
    """A student's one file, whose first check should not have to wait for the compiler."""
    is_one_sweep = rules.players == 2 and rules.goal <= DEFAULT_GOAL and not rules.roll.lose_all
    is_short = all(
        each.tabulated and len(each.tabulated.decisions.totals) < 5_000 for each in verdicts
    )
    return is_one_sweep and len(verdicts) <= 3 and is_short
