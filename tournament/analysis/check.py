"""Whether entrants can play, and a first measure of how well."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import NamedTuple

from tournament.analysis.matches import Match, against
from tournament.engine.compiling import interpreted
from tournament.entrants.admission import admit, admit_built_in
from tournament.entrants.entrant import Entrant, Notice, Rejection
from tournament.entrants.naming import told_apart
from tournament.entrants.roster import Roster
from tournament.entrants.settings import Settings
from tournament.entrants.venue import Venue
from tournament.pig.rules import DEFAULT_GOAL, Rules

YARDSTICK = "hold-at-20"
LIVE_GAMES = 4_000  # Fewer than in a run, to answer in about a second.


class Checked(NamedTuple):
    passed: list[tuple[Entrant, Match]]
    rejected: list[Rejection]
    warnings: list[Notice]


def check(entrants: Sequence[str], settings: Settings) -> Checked:
    with Venue(replace(settings, exact=True)) as venue:
        roster = Roster(venue, entrants)
        candidates = told_apart(roster.candidates())
        # Judge its speed as a run would, against about as many opponents as there are built-ins.
        admitted = venue.map(lambda each: admit(each, venue, 10), candidates, "Examining")
        roster.note_helpers(admitted)
        admitted = [a for a, c in zip(admitted, candidates, strict=True) if not roster.is_helper(c)]
        brief = venue.under(replace(venue.settings, games=LIVE_GAMES))
        yardstick = admit_built_in(YARDSTICK, venue)
        with interpreted() if _is_small(admitted, settings.rules) else nullcontext():
            outcomes = against(yardstick, admitted, brief)
        passed = [
            (entrant, outcome)
            for entrant, outcome in zip(admitted, outcomes, strict=True)
            if isinstance(entrant, Entrant) and isinstance(outcome, Match)
        ]
        warnings = [each.candidate.notice(text) for each, _ in passed for text in each.warnings]
        rejected = [each for each in outcomes if isinstance(each, Rejection)]
        return Checked(passed, rejected, roster.notices() + warnings)


def _is_small(admitted: Sequence[Entrant | Rejection], rules: Rules) -> bool:
    """A student's one file, whose first check should not have to wait for the compiler."""
    tables = [e.solvable.decisions for e in admitted if isinstance(e, Entrant) and e.solvable]
    is_one_sweep = rules.goal <= DEFAULT_GOAL and not rules.roll.lose_all
    return is_one_sweep and len(tables) <= 2 and all(len(t.totals) < 5_000 for t in tables)
