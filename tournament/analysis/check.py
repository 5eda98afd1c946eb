"""Whether entrants can play, and a first measure of how well."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Any, NamedTuple

from tournament.engine.compiling import interpreted
from tournament.entrants.entrant import Notice, Rejection, Verdict
from tournament.entrants.examine import examine, required
from tournament.entrants.find import built_in, find, find_one
from tournament.entrants.naming import told_apart
from tournament.pig.rules import DEFAULT_GOAL, Rules
from tournament.runs.options import Options
from tournament.runs.play import Threads, against
from tournament.runs.schedule import launcher_of, patience_of
from tournament.support.errors import flag

YARDSTICK = "hold-at-20"


class Checked(NamedTuple):
    passed: list[tuple[Verdict, dict[str, Any]]]  # Each with its pairing.
    rejected: list[Rejection]
    warnings: list[Notice]
    baseline: str


def check(typed: Sequence[object], baseline: object | None, options: Options) -> Checked:
    options = replace(options, exact=True)
    patience = patience_of(options)
    with launcher_of(options) as launcher:
        found = find(typed, launcher, options.jobs)
        rival = (
            built_in(YARDSTICK, launcher)
            if baseline is None
            else find_one(baseline, launcher, flag("baseline"))
        )
        yardstick = required(examine(rival, launcher, patience), warn=True)
        # So that a student's log appears. Several files might overwrite each other's.
        launcher.in_place = (
            len({each.source for each in found.entrants}) == 1 and not yardstick.live
        )
        entrants = [(each, "") for each in told_apart(found.entrants)]
        outcomes = Threads(launcher, options.jobs).examined(entrants, patience)
        verdicts = [each for each in outcomes if isinstance(each, Verdict)]
        settled = found.settled(path for each in verdicts for path in each.helpers)
        outcomes = [
            o for o, e in zip(outcomes, found.entrants, strict=True) if e in settled.entrants
        ]
        with interpreted() if _is_small([*verdicts, yardstick], options.rules) else nullcontext():
            pairings = against(yardstick, outcomes, launcher, options)
    passed = [
        (verdict, pairing)
        for verdict, pairing in zip(outcomes, pairings, strict=True)
        if isinstance(verdict, Verdict) and not isinstance(pairing, Rejection)
    ]
    warnings = [notice for verdict, _ in passed for notice in verdict.notices]
    rejected = [each for each in pairings if isinstance(each, Rejection)]
    return Checked(passed, rejected, settled.notices + warnings, yardstick.name)


def _is_small(verdicts: Sequence[Verdict], rules: Rules) -> bool:
    """A student's one file, whose first check should not have to wait for the compiler."""
    is_one_sweep = rules.goal <= DEFAULT_GOAL and not rules.roll.lose_all
    is_short = all(each.tables and len(each.tables.decisions.totals) < 5_000 for each in verdicts)
    return is_one_sweep and len(verdicts) <= 3 and is_short
