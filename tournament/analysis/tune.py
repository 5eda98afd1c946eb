"""`tune`: searches a strategy's parameters for the best win rate against a baseline."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, NamedTuple, Unpack

from tournament.analysis.field import Rivals, field_of
from tournament.analysis.opponents import verdict_of
from tournament.analysis.ranges import Axis, axes_of
from tournament.analysis.search import BUDGET, MAX_BUDGET, Point, search
from tournament.analysis.showing import Shown, Summary, data_frame, rate_text
from tournament.entrants.entrant import Entrant, Verdict
from tournament.entrants.examine import examine
from tournament.entrants.find import find_one
from tournament.entrants.notices import Rejection
from tournament.entrants.parameters import join_parameters, split_parameters, with_parameters
from tournament.entrants.recall import Recall
from tournament.messages.faults import Fault
from tournament.options.keywords import EntrantLike, Playing, as_list, options_from, with_keywords
from tournament.options.options import Options
from tournament.pig.rules import Rules
from tournament.processes.pool import Pool
from tournament.runs.latest_names import by_latest_names
from tournament.support.console import log, progress
from tournament.support.errors import TournamentError, UsageError, flag, whole_number
from tournament.support.parallel import for_each
from tournament.support.seeds import derive_seed
from tournament.support.text import listed_briefly, percent_with_margin

if TYPE_CHECKING:
    import pandas as pd

MAX_REPORTED_FAILURES = 5
MAX_TRIALS_SHOWN = 10
MAX_CLOSE_NAMED = 3

Parameters = Mapping[str, object]


class Trial(NamedTuple):
    """One choice of parameters, with either its win rate and margin, or why it failed."""

    parameters: Parameters
    win_rate: float | None
    margin: float | None
    error: str | None


class Best(NamedTuple):
    """The parameters that did best."""

    parameters: dict[str, object]
    win_rate: float
    margin: float
    entrant: str | None  # As `run` takes it, if what was tuned is a name or a path.


@dataclass(frozen=True, eq=False, repr=False)
class Tuning(Shown):
    """What `tune` found."""

    rules: Rules
    seed: int
    baseline: str
    grid_size: int
    tried: list[Trial]  # In the order tried.
    best: Best

    @cached_property
    def trials(self) -> "pd.DataFrame":
        """The trials in order: a column for each parameter, then win_rate, margin and error."""
        return data_frame(self.rows, list(self.rows[0]))

    @cached_property
    def rows(self) -> list[dict[str, object]]:
        return [_record(trial) for trial in self.tried]

    @property
    def title(self) -> str:
        tried = len(self.tried)
        some = f"all {tried:,}" if tried == self.grid_size else f"{tried:,} of {self.grid_size:,}"
        title = (
            f"{self.rules}: tried {some} combinations against {self.baseline}, seed {self.seed}."
        )
        failures = [trial for trial in self.tried if trial.win_rate is None]
        if failures:
            title += f" {len(failures):,} failed."
        return title

    @property
    def leaders(self) -> list[list[str]]:
        """The best trials are listed with their values and win rates, as text."""
        rows = []
        for trial in sorted(self.tried, key=_height, reverse=True)[:MAX_TRIALS_SHOWN]:
            if trial.win_rate is None:
                break
            rate = percent_with_margin(trial.win_rate, trial.margin or 0.0, decimals=3)
            rows.append([*map(str, trial.parameters.values()), rate])
        return rows

    @property
    def doubts(self) -> list[str]:
        """Say so if the luck of the dice may have chosen the best."""
        leader, *others = sorted(self.tried, key=_height, reverse=True)
        close = [_settings(trial) for trial in others if _is_too_close(leader, trial)]
        if not close:
            return []
        rivals = listed_briefly(close, MAX_CLOSE_NAMED, "or")
        return [
            f"It is too close to call: {rivals} may be as good as {_settings(leader)}. "
            f"A smaller {flag('margin')}, or else more {flag('games')}, would tell more."
        ]

    def _summary(self) -> Summary:
        best = self.best
        remark = f"The best, {best.parameters}, wins {rate_text(best.win_rate, best.margin)}."
        headers = [*best.parameters, "Win rate"]
        return Summary(self.title, headers, self.leaders, [remark, *self.doubts])


def _is_too_close(leader: Trial, other: Trial) -> bool:
    """Say whether a lead is within the margin of a difference, to which both trials' dice add."""
    if leader.win_rate is None or other.win_rate is None:
        return False
    return leader.win_rate - other.win_rate < math.hypot(leader.margin or 0, other.margin or 0)


def _settings(trial: Trial) -> str:
    return ",".join(f"{name}={value}" for name, value in trial.parameters.items())


def _record(trial: Trial) -> dict[str, object]:
    """Make a flat row, in which a parameter named `margin` does not hide the real margin."""
    record = {}
    for name, value in trial.parameters.items():
        column = f"parameter {name}" if name in Trial._fields else name
        record[column] = value
    return record | {"win_rate": trial.win_rate, "margin": trial.margin, "error": trial.error}


def _height(trial: Trial) -> float:
    """Rate a trial for the search. One that failed is lower than any that did not."""
    return -1 if trial.win_rate is None else trial.win_rate


@with_keywords
def tune(
    entrant: EntrantLike,
    ranges: Mapping[str, Iterable[object]],
    *,
    baseline: EntrantLike | None = None,
    against: Iterable[EntrantLike] | EntrantLike | None = None,
    budget: int = BUDGET,
    results: str | os.PathLike[str] | None = None,
    **keywords: Unpack[Playing],
) -> Tuning:
    """Search the entrant's parameters for the best win rate against optimal play or a `baseline`.

    `ranges` gives each parameter's values, as in {"limit": range(15, 31)}. The result has
    `trials`, a DataFrame, and `best`, with its `parameters`, `win_rate` and `margin`. To play
    `against` several rivals instead is to search for the best mean. With `results`, a folder of
    saved runs, entrants may be named as in the latest one's standings.
    """
    axes, options = axes_of(ranges), options_from(keywords)
    named, options = by_latest_names([entrant, baseline, *as_list(against)], results, options)
    typed, opponent, *rivals = named
    return tune_entrant(typed, axes, opponent, rivals, budget, options)


def tune_entrant(
    typed: object,
    axes: Sequence[Axis],
    baseline: object | None,
    rivals: Sequence[object],
    budget: int,
    options: Options,
) -> Tuning:
    """Do the work of `tune`, for the function and for the command."""
    if rivals and baseline is not None:
        raise UsageError(f"Give {flag('against')} or {flag('baseline')}, but not both.")
    budget = whole_number(flag("budget"), budget, 1, MAX_BUDGET)
    options = replace(options, exact=True)
    with Pool(options.limits) as pool:
        entrant = find_one(typed, options, pool, "The entrant to tune")
        start = _starting_point(entrant, axes)
        if rivals:
            field = field_of(rivals, entrant, options, pool)
        else:
            opponent = verdict_of(baseline, options, pool, flag("baseline"))
            field = Rivals([opponent], opponent.name)
        bench = _Bench(entrant, field, options, pool)
        trials = _search(bench, axes, start, budget)
        winner = max(trials, key=_height)
        if winner.margin:  # The best of many noisy figures is too high, so measure it afresh.
            [winner] = bench.with_fresh_dice().measure([winner.parameters])
        if winner.win_rate is None:
            raise TournamentError(f"No settings could be measured: {winner.error}")
    best = Best(
        parameters=dict(winner.parameters),
        win_rate=winner.win_rate,
        margin=winner.margin or 0.0,
        entrant=_as_run_takes_it(typed, winner.parameters),
    )
    grid_size = math.prod(axis.size for axis in axes)
    return Tuning(options.rules, options.seed, field.name, grid_size, trials, best)


@dataclass(frozen=True)
class _Bench:
    """Measures one entrant against a field, with any parameters."""

    entrant: Entrant
    field: Rivals
    options: Options
    pool: Pool

    def measure(self, choices: Sequence[Parameters]) -> list[Trial]:
        outcomes = for_each(self._examine, choices, self.options.jobs)
        pairings = self.field.win_rates(outcomes, self.options, self.pool)
        trials = []
        for parameters, pairing in zip(choices, pairings, strict=True):
            if isinstance(pairing, Rejection):
                trials.append(Trial(parameters, None, None, error=str(pairing)))
            else:
                trials.append(Trial(parameters, pairing["win_rate"], pairing["margin"], None))
        return trials

    def with_fresh_dice(self) -> "_Bench":
        seed = derive_seed(self.options.seed, "again")
        return replace(self, options=replace(self.options, seed=seed))

    def _examine(self, parameters: Parameters) -> Verdict | Rejection:
        return examine(with_parameters(self.entrant, parameters), self.options, self.pool)


def _starting_point(entrant: Entrant, axes: Sequence[Axis]) -> Point:
    """Start from the entrant's own values. A broken entrant or an unknown parameter is refused."""
    if isinstance(entrant.offer, Fault):
        raise TournamentError(str(entrant.rejection(entrant.offer)))
    for axis in axes:
        with_parameters(entrant, {axis.name: axis.value(0)})
    defaults = {**entrant.offer.parameters, **entrant.parameters}
    return tuple(axis.start(defaults.get(axis.name)) for axis in axes)


def _search(bench: _Bench, axes: Sequence[Axis], start: Point, budget: int) -> list[Trial]:
    """Search the grid, and return every trial in the order in which it was made."""
    sizes = [axis.size for axis in axes]
    trials: list[Trial] = []
    errors: list[str] = []
    with progress("Tuning", min(budget, math.prod(sizes))) as advance:

        def heights(points: list[Point]) -> list[float]:
            batch = bench.measure([_parameters_at(point, axes) for point in points])
            trials.extend(batch)
            for trial in batch:
                if trial.error and len(errors) < MAX_REPORTED_FAILURES:
                    errors.append(trial.error)
                    log.warning("a trial failed: %s", trial.error)
            advance(len(batch))
            return [_height(trial) for trial in batch]

        search(sizes, start, heights, budget, Random(derive_seed(bench.options.seed, "search")))
    return trials


def _parameters_at(point: Point, axes: Sequence[Axis]) -> Parameters:
    return {axis.name: axis.value(index) for axis, index in zip(axes, point, strict=True)}


def _as_run_takes_it(typed: object, parameters: Parameters) -> str | None:
    if isinstance(typed, Recall):
        typed = typed.typed
    if not isinstance(typed, str | os.PathLike):
        return None
    name, fixed = split_parameters(os.fspath(typed))
    return join_parameters(name, {**fixed, **parameters})
