"""Searches a strategy's parameters for the best win rate against a baseline."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, NamedTuple, Unpack

from tournament.analysis.opponents import verdict_of
from tournament.analysis.ranges import axes_of
from tournament.analysis.search import BUDGET, MAX_BUDGET, Point, search
from tournament.analysis.showing import Shown, Summary, data_frame, rate_text
from tournament.entrants.entrant import Entrant, Verdict
from tournament.entrants.examine import examine
from tournament.entrants.find import find_one
from tournament.entrants.notices import Rejection
from tournament.entrants.parameters import join_parameters, split_parameters, with_parameters
from tournament.messages.faults import Fault
from tournament.options.keywords import EntrantLike, Playing, options_from, with_keywords
from tournament.options.options import Options
from tournament.pig.rules import Rules
from tournament.processes.pool import Pool
from tournament.runs.play import against
from tournament.support.console import log, progress
from tournament.support.errors import TournamentError, flag, whole_number
from tournament.support.parallel import for_each
from tournament.support.seeds import derive_seed
from tournament.support.text import percent

if TYPE_CHECKING:
    import pandas as pd

MAX_REPORTED_FAILURES = 5
MAX_TRIALS_SHOWN = 10


class Trial(NamedTuple):
    parameters: Mapping[str, object]
    win_rate: float | None  # None if it failed.
    margin: float | None
    error: str | None


class Best(NamedTuple):
    parameters: dict[str, object]
    win_rate: float
    margin: float
    entrant: str | None  # As `run` takes it, if what was tuned is a name or a path.


@dataclass(frozen=True, eq=False, repr=False)
class Tuning(Shown):
    rules: Rules
    seed: int
    baseline: str
    grid_size: int
    tried: list[Trial]  # In the order tried.
    best: Best

    @cached_property
    def trials(self) -> "pd.DataFrame":
        """In the order tried: a column for each parameter, then win_rate, margin and error."""
        return data_frame(self.rows, list(self.rows[0]))

    @cached_property
    def rows(self) -> list[dict[str, object]]:
        return [
            {f"parameter {k}" if k in Trial._fields else k: v for k, v in t.parameters.items()}
            | {"win_rate": t.win_rate, "margin": t.margin, "error": t.error}
            for t in self.tried
        ]

    @property
    def title(self) -> str:
        count, failed = len(self.tried), sum(each.win_rate is None for each in self.tried)
        some = f"all {count:,}" if count == self.grid_size else f"{count:,} of {self.grid_size:,}"
        title = (
            f"{self.rules}: tried {some} combinations against {self.baseline}, seed {self.seed}."
        )
        return f"{title} {failed:,} failed." if failed else title

    @property
    def leaders(self) -> list[list[str]]:
        """The best trials' values and win rates."""
        measured = [(t.win_rate, t) for t in self.tried if t.win_rate is not None]
        return [
            [
                *map(str, trial.parameters.values()),
                percent(rate, 3) + (f" ± {100 * trial.margin:.2f}" if trial.margin else ""),
            ]
            for rate, trial in sorted(measured, key=lambda each: -each[0])[:MAX_TRIALS_SHOWN]
        ]

    def _summary(self) -> Summary:
        best = self.best
        remark = f"The best, {best.parameters}, wins {rate_text(best.win_rate, best.margin)}."
        return Summary(self.title, [*best.parameters, "Win rate"], self.leaders, [remark])


@with_keywords
def tune(
    entrant: EntrantLike,
    ranges: Mapping[str, Iterable[object]],
    *,
    baseline: EntrantLike | None = None,
    budget: int = BUDGET,
    **keywords: Unpack[Playing],
) -> Tuning:
    """Search the entrant's parameters for the best win rate against optimal play or a `baseline`.

    `ranges` gives each parameter's values, as in {"limit": range(15, 31)}. The result has
    `trials`, a DataFrame, and `best`, with its `parameters`, `win_rate` and `margin`.
    """
    budget = whole_number(flag("budget"), budget, 1, MAX_BUDGET)
    axes, options = axes_of(ranges), options_from(keywords, exact=True)
    with Pool(options.limits) as pool:
        tuned = find_one(entrant, options, pool, "The entrant to tune")
        if isinstance(tuned.offer, Fault):
            raise TournamentError(str(tuned.rejection(tuned.offer)))
        for axis in axes:  # Refuse an unknown parameter before any work.
            with_parameters(tuned, {axis.name: axis.value(0)})
        rival = verdict_of(baseline, options, pool, flag("baseline"))
        defaults = {**tuned.offer.parameters, **tuned.parameters}
        start = tuple(axis.nearest(defaults.get(axis.name)) for axis in axes)
        sizes = [axis.size for axis in axes]
        trials: list[Trial] = []
        with progress("Tuning", min(budget, math.prod(sizes))) as advance:

            def measure(points: list[Point]) -> list[float]:
                chosen = [
                    {a.name: a.value(i) for a, i in zip(axes, p, strict=True)} for p in points
                ]
                batch = _try(tuned, chosen, rival, options, pool)
                for trial in batch:
                    trials.append(trial)
                    if trial.error and sum(bool(t.error) for t in trials) <= MAX_REPORTED_FAILURES:
                        log.warning("a trial failed: %s", trial.error)
                advance(len(batch))
                return [-1 if trial.win_rate is None else trial.win_rate for trial in batch]

            search(sizes, start, measure, budget, Random(derive_seed(options.seed, "search")))
        best = max(trials, key=lambda trial: -1 if trial.win_rate is None else trial.win_rate)
        if best.margin:  # The best of many noisy figures is too high, so measure it afresh.
            fresh = replace(options, seed=derive_seed(options.seed, "again"))
            [best] = _try(tuned, [best.parameters], rival, fresh, pool)
        if best.win_rate is None:
            raise TournamentError(f"No settings could be measured: {best.error}")
    to_enter = None
    if isinstance(entrant, str | os.PathLike):
        name, fixed = split_parameters(os.fspath(entrant))
        to_enter = join_parameters(name, {**fixed, **best.parameters})
    found = Best(dict(best.parameters), best.win_rate, best.margin or 0.0, to_enter)
    return Tuning(options.rules, options.seed, rival.name, math.prod(sizes), trials, found)


def _try(
    entrant: Entrant,
    chosen: Sequence[Mapping[str, object]],
    baseline: Verdict,
    options: Options,
    pool: Pool,
) -> list[Trial]:
    def examined(parameters: Mapping[str, object]) -> Verdict | Rejection:
        return examine(with_parameters(entrant, parameters), options, pool)

    verdicts = for_each(examined, chosen, options.jobs)
    pairings = against(baseline, verdicts, options, pool, quiet=True)
    return [
        Trial(parameters, None, None, str(pairing))
        if isinstance(pairing, Rejection)
        else Trial(parameters, pairing["win_rate"], pairing["margin"], None)
        for parameters, pairing in zip(chosen, pairings, strict=True)
    ]
