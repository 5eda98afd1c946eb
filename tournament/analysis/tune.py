"""Searches a strategy's parameters for the best win rate against a baseline."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from tournament.analysis.matches import Match, against
from tournament.analysis.ranges import Axis
from tournament.analysis.search import Point, search
from tournament.entrants.admission import admit, admit_one
from tournament.entrants.entrant import Candidate, Entrant, Rejection
from tournament.entrants.roster import Roster
from tournament.entrants.settings import Settings
from tournament.entrants.specs import join_spec, split_spec, with_settings
from tournament.entrants.venue import Venue
from tournament.players.messages import Fault
from tournament.support.console import progress, say
from tournament.support.errors import TournamentError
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
    entrant: str  # The best settings, as `run` takes them.


def tune(
    spec: str, axes: Sequence[Axis], baseline_spec: str, budget: int, settings: Settings
) -> Tuning:
    with Venue(replace(settings, exact=True), quiet=True) as venue:
        candidate = Roster(venue, [spec]).only_candidate("The entrant to tune")
        if isinstance(candidate.offer, Fault):
            raise TournamentError(str(candidate.rejection(candidate.offer)))
        for axis in axes:  # Refuse an unknown parameter before any work.
            with_settings(candidate, {axis.name: axis.value(0)})
        baseline = admit_one(baseline_spec, venue, "--baseline")
        defaults = {**candidate.offer.parameters, **candidate.recipe.settings}
        start = tuple(axis.nearest(defaults.get(axis.name)) for axis in axes)
        sizes = [axis.size for axis in axes]
        trials: list[Trial] = []
        with progress("Tuning", min(budget, math.prod(sizes))) as advance:

            def measure(points: list[Point]) -> list[float]:
                chosen = [
                    {a.name: a.value(i) for a, i in zip(axes, p, strict=True)} for p in points
                ]
                batch = _try(candidate, chosen, baseline, venue)
                for trial in batch:
                    trials.append(trial)
                    if trial.error and sum(bool(t.error) for t in trials) <= MAX_REPORTED_FAILURES:
                        say(f"Warning: a trial failed: {trial.error}")
                advance(len(batch))
                return [-1 if trial.win_rate is None else trial.win_rate for trial in batch]

            search(sizes, start, measure, budget, Random(derive_seed(settings.seed, "search")))
        best = max(trials, key=lambda trial: -1 if trial.win_rate is None else trial.win_rate)
        if best.margin:  # The best of many noisy figures is too high, so measure it afresh.
            fresh = venue.under(replace(venue.settings, seed=derive_seed(settings.seed, "again")))
            [best] = _try(candidate, [best.parameters], baseline, fresh)
        if best.error:
            raise TournamentError(f"No settings could be measured: {best.error}")
    entrant, fixed = split_spec(spec)
    return Tuning(
        baseline.name,
        math.prod(sizes),
        trials,
        best,
        join_spec(entrant, {**fixed, **best.parameters}),
    )


def _try(
    candidate: Candidate, chosen: Sequence[Mapping[str, object]], baseline: Entrant, venue: Venue
) -> list[Trial]:
    variants = [with_settings(candidate, parameters) for parameters in chosen]
    admitted = venue.map(lambda each: admit(each, venue, 1), variants, "Examining")
    return list(map(_trial, chosen, against(baseline, admitted, venue)))


def _trial(parameters: Mapping[str, object], outcome: Match | Rejection) -> Trial:
    if isinstance(outcome, Rejection):
        return Trial(parameters, None, None, str(outcome))
    return Trial(parameters, outcome.win_rate, outcome.margin, None)
