"""`check`: whether entrants can play, and a first measure of how well."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from tournament.analysis.showing import Shown, Summary, data_frame, rate_text
from tournament.analysis.stored_optimal import stored_optimal
from tournament.analysis.swapping import notice_if_better_swapped
from tournament.engine.compiling import interpreted
from tournament.entrants.entrant import Verdict
from tournament.entrants.examine import examine, optimal_play, required
from tournament.entrants.find import built_in, find, find_one
from tournament.entrants.lineup import Lineup
from tournament.entrants.naming import told_apart
from tournament.entrants.notices import Notice, Rejection
from tournament.messages.analyses import OptimalIsForTwo
from tournament.messages.warnings import BetterSwapped
from tournament.options.keywords import EntrantLike, Playing, as_list, options_from, with_keywords
from tournament.options.options import Options
from tournament.pig.rules import DEFAULT_GOAL, Rules, for_two, has_ceiling, house_rules
from tournament.processes.pool import Pool
from tournament.runs.against import WinRate, against, against_copies
from tournament.runs.latest_names import by_latest_names
from tournament.runs.workers import Candidate, Threads
from tournament.support.errors import TournamentError, flag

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
    vs_optimal: float | None  # In a game for two. None if that cannot be played or solved.


@dataclass(frozen=True, eq=False, repr=False)
class Checked(Shown):
    """What `check` found."""

    rows: list[Passed]
    rejections: list[Rejection]
    notices: list[Notice]
    baseline: str
    rules: Rules
    vs_optimal_margins: list[float]  # One for each row.

    @cached_property
    def passed(self) -> "pd.DataFrame":
        return data_frame(self.rows, list(Passed.__annotations__))

    @property
    def rejected(self) -> list[dict[str, Any]]:
        return [rejection.row() for rejection in self.rejections]

    @property
    def warnings(self) -> list[dict[str, Any]]:
        return [notice.row() for notice in self.notices]

    @property
    def headers(self) -> list[str]:
        vs_optimal = "Vs optimal" if self.rules.players == 2 else "Vs optimal, for two"
        return ["Strategy", "Verdict", f"Win rate vs {self.baseline}", vs_optimal]

    def table(self, written: Callable[[float, float], str]) -> list[list[str]]:
        """Return the cells under the headers, with each win rate and its margin so `written`."""
        return [
            [
                row["name"],
                self._verdict_on(row),
                written(row["win_rate"], row["margin"]),
                "-" if row["vs_optimal"] is None else written(row["vs_optimal"], margin),
            ]
            for row, margin in zip(self.rows, self.vs_optimal_margins, strict=True)
        ]

    def _verdict_on(self, row: Passed) -> str:
        about_it = [notice.what for notice in self.notices if notice.name == row["name"]]
        if any(isinstance(warning, BetterSwapped) for warning in about_it):
            return "Plays, but backwards?"
        return "OK, solvable" if row["solvable"] else "OK, played live"

    def _summary(self) -> Summary:
        remarks = [f"Rejected: {rejection}" for rejection in self.rejections]
        remarks += [f"Warning: {notice}" for notice in self.notices]
        title = f"Checked against {self.baseline}"
        if house_rules(self.rules):
            title += f", in {self.rules}"
        return Summary(title, self.headers, self.table(rate_text), remarks)


@with_keywords
def check(
    entrants: Iterable[EntrantLike] | EntrantLike | None = None,
    *,
    baseline: EntrantLike | None = None,
    players: int = 2,
    results: str | os.PathLike[str] | None = None,
    **keywords: Unpack[Playing],
) -> Checked:
    """Say whether each entrant can play, and measure it against a `baseline` and optimal play.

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
        playing = [
            outcome
            for outcome, pairing in zip(outcomes, pairings, strict=True)
            if isinstance(outcome, Verdict) and not isinstance(pairing, Rejection)
        ]
        vs_optimal, swaps = _against_optimal(playing, replace(options, in_place=False), pool)

    seats = options.rules.players
    rows, margins, rejections = [], [], []
    for outcome, pairing in zip(outcomes, pairings, strict=True):
        yardstick = vs_optimal.get(outcome.name)
        if isinstance(pairing, Rejection):
            rejections.append(pairing)
        elif isinstance(yardstick, Rejection) and seats == 2:  # A run would reject it too.
            rejections.append(yardstick)
        elif isinstance(outcome, Verdict):
            measured = None if isinstance(yardstick, Rejection) else yardstick
            rows.append(_passed(outcome, pairing, measured))
            margins.append(measured["margin"] if measured else 0.0)
            notices += outcome.notices
    notices += swaps

    name = opponent.name if seats == 2 else f"{seats - 1} copies of {opponent.name}"
    everyone = _verdicts_among([*outcomes, opponent])
    if seats > 2 and any(verdict.entrant.is_optimal for verdict in everyone):
        notices.append(Notice("optimal", None, OptimalIsForTwo()))
    return Checked(rows, rejections, notices, name, options.rules, margins)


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
    with _interpreted_if_small([*_verdicts_among(outcomes), opponent], options.rules):
        return against(opponent, outcomes, options, pool)


def _against_optimal(
    verdicts: list[Verdict], options: Options, pool: Pool
) -> tuple[dict[str, WinRate | Rejection], list[Notice]]:
    """Return each one's "Vs optimal" by name, and a warning for any that plays backwards."""
    if not verdicts:
        return {}, []
    rules = for_two(options.rules)
    try:
        optimal = optimal_play(rules, stored_optimal(rules))
    except TournamentError:  # Nobody can work it out, so a run has no such figure either.
        return {}, []
    outcomes: Sequence[Verdict | Rejection] = verdicts
    if options.rules != rules:
        options = replace(options, rules=rules)
        outcomes = Threads(options, pool).examined([Candidate(each.entrant) for each in verdicts])
    with _interpreted_if_small([*_verdicts_among(outcomes), optimal], rules):
        pairings = against(optimal, outcomes, options, pool, quiet=True)
    swaps = []
    for outcome, pairing in zip(outcomes, pairings, strict=True):
        if isinstance(outcome, Verdict) and not isinstance(pairing, Rejection):
            swaps += notice_if_better_swapped(outcome, pairing["win_rate"], optimal, options, pool)
    return dict(zip([each.name for each in verdicts], pairings, strict=True)), swaps


def _interpreted_if_small(
    verdicts: Sequence[Verdict], rules: Rules
) -> AbstractContextManager[None]:
    """Run the kernels as plain Python if the check is small, to spare the wait for numba."""
    is_one_short_sweep = rules.goal <= DEFAULT_GOAL and not (
        rules.roll.lose_all or has_ceiling(rules)
    )
    are_all_simple = all(map(_is_simple, verdicts))
    is_small = is_one_short_sweep and len(verdicts) <= _FEW_STRATEGIES and are_all_simple
    return interpreted() if is_small else nullcontext()


def _is_simple(verdict: Verdict) -> bool:
    """Say whether its turn table is quick to make, or has been made already."""
    tabulated = verdict.tabulated
    if not tabulated:
        return False
    return tabulated.has_turns or len(tabulated.decisions.totals) < _FEW_TURN_TOTALS


def _verdicts_among(outcomes: Iterable[Verdict | Rejection]) -> list[Verdict]:
    return [outcome for outcome in outcomes if isinstance(outcome, Verdict)]


def _passed(verdict: Verdict, pairing: WinRate, vs_optimal: WinRate | None) -> Passed:
    return Passed(
        name=verdict.name,
        file=verdict.entrant.source.file,
        solvable=not verdict.live,
        why_live=verdict.why_live,
        win_rate=pairing["win_rate"],
        margin=pairing["margin"],
        vs_optimal=vs_optimal["win_rate"] if vs_optimal else None,
    )
