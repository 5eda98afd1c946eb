"""Notices a strategy that answers "Should I hold?" when it is asked "Should I roll?"."""

from dataclasses import replace

from tournament.entrants.altered import swapped
from tournament.entrants.entrant import Verdict
from tournament.entrants.examine import examine
from tournament.entrants.notices import Notice, Rejection
from tournament.messages.warnings import BetterSwapped
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.runs.against import against
from tournament.support.errors import TournamentError

SUSPICIOUS = 0.25  # Only a strategy that wins less against optimal play is tried the other way.
FAR_BETTER = 0.2


def notice_if_better_swapped(
    verdict: Verdict, vs_optimal: float, optimal: Verdict, options: Options, pool: Pool
) -> list[Notice]:
    entrant = verdict.entrant
    if vs_optimal >= SUSPICIOUS or entrant.source.is_built_in:
        return []
    options = replace(options, in_place=False)
    try:
        outcome = examine(swapped(entrant, options.rules), options, pool)
    except TournamentError:  # The opposite of an array may be too large to write down.
        return []
    [pairing] = against(optimal, [outcome], options, pool, quiet=True)
    if isinstance(pairing, Rejection) or pairing["win_rate"] - vs_optimal < FAR_BETTER:
        return []
    return [entrant.notice(BetterSwapped(vs_optimal, pairing["win_rate"]))]
