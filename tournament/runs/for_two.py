"""What stays between two players when a run has more: how each does against optimal play."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tournament.engine.tabulated import Tabulated
from tournament.entrants.entrant import Rejection, Verdict
from tournament.entrants.examine import BY_NAME, BY_SPEED
from tournament.options.options import Options
from tournament.pig.rules import for_two
from tournament.runs.play import Outcome, Threads, play
from tournament.runs.schedule import Schedule, launcher_of, patience_of
from tournament.submissions.sources import FileSource, PackageSource

_MAY_HAVE_HOOKS = re.compile(r"tournament_strateg|import[\s\\]*\*")


def against_optimal(
    entrants: Sequence[Verdict], optimal: Verdict | None, options: Options
) -> Outcome:
    """Those that `lasted` are as they play between two. The others only lose their figure."""
    options = replace(options, rules=for_two(options.rules))
    alike = [
        replace(each, tabulated=Tabulated(each.tabulated.decisions, options.rules))
        for each in entrants
        if each.tabulated and not _can_count_players(each)
    ]
    known = {each.name for each in alike}
    others = [
        (each.entrant, each.why_live if each.why_live in (BY_NAME, BY_SPEED) else "")
        for each in entrants
        if optimal and each.name not in known
    ]
    with launcher_of(options) as launcher:
        workers = Threads(launcher, options.jobs)
        again = workers.examined(others, patience_of(options))
        verdicts = [*alike, *(each for each in again if isinstance(each, Verdict))]
        outcome = play(Schedule(verdicts, None, optimal, options, is_paired=False), workers)
        launcher.has_hidden_prints = False  # The run's own launcher says so.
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
