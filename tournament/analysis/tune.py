"""Searches a strategy's parameters for the best win rate against a baseline."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from tournament.analysis.ranges import Axis
from tournament.analysis.search import Point, search
from tournament.entrants.entrant import Entrant, Rejection, Verdict
from tournament.entrants.examine import examine, required
from tournament.entrants.find import find_one
from tournament.entrants.parameters import join_parameters, split_parameters, with_parameters
from tournament.players.launcher import Launcher
from tournament.players.protocol import Fault
from tournament.runs.options import Options
from tournament.runs.play import against
from tournament.runs.schedule import launcher_of, patience_of
from tournament.support.console import log, progress
from tournament.support.errors import TournamentError, flag
from tournament.support.parallel import for_each
from tournament.support.seeds import derive_seed

MAX_REPORTED_FAILURES = 5


class Trial(NamedTuple):
    parameters: Mapping[str, object]
    win_rate: float | None  # None if it failed.
    margin: float | None
    error: str | None


@dataclass(frozen=True)
class Tuning:
    baseline: str
    grid_size: int
    trials: list[Trial]  # In the order tried.
    best: Trial
    entrant: str  # The best parameters, as `run` takes them.


def tune(typed: str, axes: Sequence[Axis], opponent: str, budget: int, options: Options) -> Tuning:
    options = replace(options, exact=True)
    with launcher_of(options) as launcher:
        entrant = find_one(typed, launcher, "The entrant to tune")
        if isinstance(entrant.offer, Fault):
            raise TournamentError(str(entrant.rejection(entrant.offer)))
        for axis in axes:  # Refuse an unknown parameter before any work.
            with_parameters(entrant, {axis.name: axis.value(0)})
        rival = find_one(opponent, launcher, flag("baseline"))
        baseline = required(examine(rival, launcher, patience_of(options)), warn=True)
        defaults = {**entrant.offer.parameters, **entrant.parameters}
        start = tuple(axis.nearest(defaults.get(axis.name)) for axis in axes)
        sizes = [axis.size for axis in axes]
        trials: list[Trial] = []
        with progress("Tuning", min(budget, math.prod(sizes))) as advance:

            def measure(points: list[Point]) -> list[float]:
                chosen = [
                    {a.name: a.value(i) for a, i in zip(axes, p, strict=True)} for p in points
                ]
                batch = _try(entrant, chosen, baseline, launcher, options)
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
            [best] = _try(entrant, [best.parameters], baseline, launcher, fresh)
        if best.error:
            raise TournamentError(f"No settings could be measured: {best.error}")
    name, fixed = split_parameters(typed)
    to_enter = join_parameters(name, {**fixed, **best.parameters})
    return Tuning(baseline.name, math.prod(sizes), trials, best, to_enter)


def _try(
    entrant: Entrant,
    chosen: Sequence[Mapping[str, object]],
    baseline: Verdict,
    launcher: Launcher,
    options: Options,
) -> list[Trial]:
    def examined(parameters: Mapping[str, object]) -> Verdict | Rejection:
        return examine(with_parameters(entrant, parameters), launcher, patience_of(options))

    verdicts = for_each(examined, chosen, options.jobs)
    pairings = against(baseline, verdicts, launcher, options, quiet=True)
    return [
        Trial(parameters, None, None, str(pairing))
        if isinstance(pairing, Rejection)
        else Trial(parameters, pairing["win_rate"], pairing["margin"], None)
        for parameters, pairing in zip(chosen, pairings, strict=True)
    ]
