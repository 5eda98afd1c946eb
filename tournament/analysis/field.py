"""A *field* is whom a strategy is measured against: one rival, or the mean over several."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tournament.entrants.entrant import Entrant, Verdict
from tournament.entrants.examine import optimal_play, required
from tournament.entrants.find import find
from tournament.entrants.naming import told_apart
from tournament.entrants.notices import Rejection
from tournament.options.options import Options
from tournament.pig.rules import Rules
from tournament.processes.pool import Pool
from tournament.runs.against import WinRate, against
from tournament.runs.workers import Candidate, Threads
from tournament.support.console import log
from tournament.support.errors import TournamentError, flag


class Rivals(NamedTuple):
    """The strategies that make up a field, and what to call them."""

    rivals: list[Verdict]
    name: str  # As it follows "against".

    def win_rates(
        self, entrants: Sequence[Verdict | Rejection], options: Options, pool: Pool
    ) -> list[WinRate | Rejection]:
        """Return each entrant's mean win rate, or why it failed. Their names must differ."""
        by_rival = [against(rival, entrants, options, pool, quiet=True) for rival in self.rivals]
        return [_mean_over(self.rivals, pairings) for pairings in zip(*by_rival, strict=True)]


def only_optimal_play(rules: Rules) -> Rivals:
    return Rivals([optimal_play(rules)], "optimal play")


def field_of(typed: Sequence[object], own: Entrant, options: Options, pool: Pool) -> Rivals:
    """Find and examine the rivals of `own`. Of several, those that cannot play are left out."""
    entrants = told_apart(find(typed, replace(options, file=None, roster=None), pool).entrants)
    others = [entrant for entrant in entrants if not _is_the_file_of(own, entrant)]
    if others and len(others) < len(entrants):
        log.info("%s is left out of its own field.", own.name)
        entrants = others
    outcomes = Threads(options, pool).examined([Candidate(entrant) for entrant in entrants])
    if len(outcomes) == 1:
        outcomes = [required(outcomes[0], warn=True)]
    rivals = []
    for outcome in outcomes:
        if isinstance(outcome, Rejection):
            log.warning("left out of the field: %s", outcome)
        else:
            rivals.append(outcome)
    if not rivals:
        raise TournamentError(f"{flag('against')} names no strategy that can play.")
    return Rivals(rivals, rivals[0].name if len(rivals) == 1 else f"a field of {len(rivals):,}")


def sharing_code_with(own: Entrant, field: Rivals) -> list[str]:
    """Name the rivals that are in the strategy's file or use it, so that an edit may alter them."""
    if own.source.file is None:
        return []
    path = own.source.path
    return [each.name for each in field.rivals if path in [each.entrant.source.path, *each.helpers]]


def _is_the_file_of(own: Entrant, entrant: Entrant) -> bool:
    """Say whether a rival is the strategy itself, which an edit would change along with it."""
    is_same = (entrant.source.path, entrant.strategy) == (own.source.path, own.strategy)
    return is_same and own.source.file is not None and not entrant.parameters


def _mean_over(
    rivals: Sequence[Verdict], pairings: Sequence[WinRate | Rejection]
) -> WinRate | Rejection:
    win_rates = []
    # Rivals that play alike get the same dice, so their errors add up, and do not partly cancel.
    margins: defaultdict[str, float] = defaultdict(float)
    for rival, pairing in zip(rivals, pairings, strict=True):
        if isinstance(pairing, Rejection):
            return pairing
        win_rates.append(pairing["win_rate"])
        margins[rival.key] += pairing["margin"]
    margin = math.hypot(*margins.values()) / len(rivals)
    return WinRate(win_rate=math.fsum(win_rates) / len(rivals), margin=margin)
