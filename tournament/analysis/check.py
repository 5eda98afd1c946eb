"""`check`: whether entrants can play, and a first measure of how well."""

import os
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from tournament.analysis.showing import Shown, Summary, data_frame, rate_text
from tournament.engine.compiling import interpreted
from tournament.entrants.entrant import Verdict
from tournament.entrants.examine import examine, required
from tournament.entrants.find import built_in, find, find_one
from tournament.entrants.lineup import Lineup
from tournament.entrants.naming import told_apart
from tournament.entrants.notices import Notice, Rejection
from tournament.messages.analyses import OptimalIsForTwo
from tournament.options.keywords import EntrantLike, Playing, as_list, options_from, with_keywords
from tournament.options.options import Options
from tournament.pig.rules import DEFAULT_GOAL, Rules, has_ceiling, house_rules
from tournament.processes.pool import Pool
from tournament.runs.against import WinRate, against, against_copies
from tournament.runs.latest_names import by_latest_names
from tournament.runs.workers import Candidate, Threads
from tournament.support.errors import flag

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_BASELINE = "hold-at-20"

# Up to these sizes, plain Python is done before numba would have started.
_FEW_STRATEGIES = 3
_FEW_TURN_TOTALS = 5_000


class Passed(TypedDict):
    """An entrant that can play, as the JSON has it."""

    name: str
    file: str | None
    solvable: bool
    why_live: str | None
    win_rate: float
    margin: float


@dataclass(frozen=True, eq=False, repr=False)
class Checked(Shown):
    """What `check` found."""

    rows: list[Passed]
    rejections: list[Rejection]
    notices: list[Notice]
    baseline: str
    rules: Rules

    @cached_property
    def passed(self) -> "pd.DataFrame":
        return data_frame(self.rows, list(Passed.__annotations__))

    @property
    def rejected(self) -> list[dict[str, Any]]:
        return [rejection.row() for rejection in self.rejections]

    @property
    def warnings(self) -> list[dict[str, Any]]:
        return [notice.row() for notice in self.notices]

    def _summary(self) -> Summary:
        rows = [
            [row["name"], verdict_text(row), rate_text(row["win_rate"], row["margin"])]
            for row in self.rows
        ]
        remarks = [f"Rejected: {rejection}" for rejection in self.rejections]
        remarks += [f"Warning: {notice}" for notice in self.notices]
        title = f"Checked against {self.baseline}"
        if house_rules(self.rules):
            title += f", in {self.rules}"
        return Summary(title, ["Strategy", "Verdict", "Win rate"], rows, remarks)


def verdict_text(row: Passed) -> str:
    return "OK, solvable" if row["solvable"] else "OK, played live"


@with_keywords
def check(
    entrants: Iterable[EntrantLike] | EntrantLike | None = None,
    *,
    baseline: EntrantLike | None = None,
    players: int = 2,
    results: str | os.PathLike[str] | None = None,
    **keywords: Unpack[Playing],
) -> Checked:
    """Say whether each entrant can play, and measure it against hold-at-20 or the `baseline`.

    The result has `passed`, a DataFrame, and the lists `rejected` and `warnings`. With `results`,
    a folder of saved runs, entrants may be named as in the latest one's standings.
    """
    options = options_from(keywords, players)
    [*typed, opponent], options = by_latest_names([*as_list(entrants), baseline], results, options)
    return check_entrants(typed, opponent, options)


def check_entrants(typed: Sequence[object], baseline: object | None, options: Options) -> Checked:
    """Do the work of `check`, for the function and for the command."""
    options = replace(options, exact=True)
    with Pool(options.limits) as pool:
        lineup = find(typed, options, pool)
        opponent = _examine_baseline(baseline, options, pool)
        # A student's own log should appear. Several files might overwrite each other's.
        is_one_file = len({entrant.source for entrant in lineup.entrants}) == 1
        options = replace(options, in_place=is_one_file and not opponent.live)
        outcomes, notices = _examine_all(lineup, options, pool)
        pairings = _measure(outcomes, opponent, options, pool)

    rows = []
    rejections = []
    for outcome, pairing in zip(outcomes, pairings, strict=True):
        if isinstance(pairing, Rejection):
            rejections.append(pairing)
        elif isinstance(outcome, Verdict):
            rows.append(_passed(outcome, pairing["win_rate"], pairing["margin"]))
            notices += outcome.notices

    seats = options.rules.players
    if seats == 2:
        return Checked(rows, rejections, notices, opponent.name, options.rules)
    if any(verdict.entrant.is_optimal for verdict in _verdicts_among([*outcomes, opponent])):
        notices.append(Notice("optimal", None, OptimalIsForTwo()))
    return Checked(
        rows, rejections, notices, f"{seats - 1} copies of {opponent.name}", options.rules
    )


def _examine_baseline(baseline: object | None, options: Options, pool: Pool) -> Verdict:
    if baseline is None:
        entrant = built_in(DEFAULT_BASELINE, options, pool)
    else:
        entrant = find_one(baseline, options, pool, flag("baseline"))
    return required(examine(entrant, options, pool), warn=True)


def _examine_all(
    lineup: Lineup, options: Options, pool: Pool
) -> tuple[list[Verdict | Rejection], list[Notice]]:
    """Return the outcomes, less those of files that turn out to be helpers, and any warnings."""
    entrants = told_apart(lineup.entrants)
    outcomes = Threads(options, pool).examined([Candidate(entrant) for entrant in entrants])
    helpers = [path for verdict in _verdicts_among(outcomes) for path in verdict.helpers]
    settled = lineup.settled(helpers)
    entered = {entrant.identity for entrant in settled.entrants}
    kept = [
        outcome
        for entrant, outcome in zip(lineup.entrants, outcomes, strict=True)
        if entrant.identity in entered
    ]
    return kept, list(settled.notices)


def _measure(
    outcomes: list[Verdict | Rejection], opponent: Verdict, options: Options, pool: Pool
) -> Sequence[WinRate | Rejection]:
    if options.rules.players > 2:
        return against_copies(opponent, outcomes, options, pool)
    is_small = _is_small(_verdicts_among([*outcomes, opponent]), options.rules)
    with interpreted() if is_small else nullcontext():
        return against(opponent, outcomes, options, pool)


def _is_small(verdicts: Sequence[Verdict], rules: Rules) -> bool:
    """Say whether this is like a student's first check, which should not wait for the compiler."""
    is_one_short_sweep = rules.goal <= DEFAULT_GOAL and not (
        rules.roll.lose_all or has_ceiling(rules)
    )
    are_all_simple = all(
        verdict.tabulated and len(verdict.tabulated.decisions.totals) < _FEW_TURN_TOTALS
        for verdict in verdicts
    )
    return is_one_short_sweep and len(verdicts) <= _FEW_STRATEGIES and are_all_simple


def _verdicts_among(outcomes: Iterable[Verdict | Rejection]) -> list[Verdict]:
    return [outcome for outcome in outcomes if isinstance(outcome, Verdict)]


def _passed(verdict: Verdict, win_rate: float, margin: float) -> Passed:
    return Passed(
        name=verdict.name,
        file=verdict.entrant.source.file,
        solvable=not verdict.live,
        why_live=verdict.why_live,
        win_rate=win_rate,
        margin=margin,
    )
