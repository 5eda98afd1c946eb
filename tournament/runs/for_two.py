"""What stays between two players when a run has more: how each does against optimal play."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tournament.engine.tabulated import Tabulated
from tournament.entrants.entrant import Entrant, Verdict
from tournament.entrants.notices import Rejection
from tournament.messages.live import NamedAsLive, TooSlowToTabulate
from tournament.messages.message import Message
from tournament.options.options import Options
from tournament.pig.rules import for_two
from tournament.processes.pool import Pool
from tournament.runs.play import Outcome, Threads, play
from tournament.runs.schedule import Schedule
from tournament.submissions.sources import FileSource, PackageSource

_MAY_HAVE_HOOKS = re.compile(r"tournament_strateg|import[\s\\]*\*")


def against_optimal(
    entrants: Sequence[Verdict], optimal: Verdict | None, options: Options, pool: Pool
) -> Outcome:
    """Those that `lasted` are as they play between two. The others only lose their figure."""
    options = replace(options, rules=for_two(options.rules))
    alike = [
        replace(each, tabulated=Tabulated(each.tabulated.decisions, options.rules))
        for each in entrants
        if each.tabulated and not _can_count_players(each)
    ]
    known = {each.name for each in alike}
    others: list[tuple[Entrant, Message | None]] = [
        (
            each.entrant,
            each.live.why
            if each.live and isinstance(each.live.why, NamedAsLive | TooSlowToTabulate)
            else None,
        )
        for each in entrants
        if optimal and each.name not in known
    ]
    workers = Threads(options, pool)
    again = workers.examined(others)
    verdicts = [*alike, *(each for each in again if isinstance(each, Verdict))]
    outcome = play(Schedule(verdicts, None, optimal, options, is_paired=False), workers)
    rejected = [each for each in again if isinstance(each, Rejection)]
    return outcome._replace(failed=[*rejected, *outcome.failed])


def _can_count_players(verdict: Verdict) -> bool:
    """The rules are given to a strategy that asks for them, and to the hooks that offer one."""
    source = verdict.entrant.source
    return (
        "rules" in getattr(verdict.entrant.offer, "arguments", ())
        or isinstance(source, PackageSource)
        or (isinstance(source, FileSource) and bool(_MAY_HAVE_HOOKS.search(source.text)))
    )
