"""Measures entrants against optimal play, which is a game for two even in a run with more."""

from collections.abc import Sequence
from dataclasses import replace

from tournament.engine.tabulated import Tabulated
from tournament.entrants.entrant import Verdict
from tournament.entrants.notices import Rejection
from tournament.languages.registry import may_have_hooks
from tournament.messages.live import NamedAsLive, TooSlowToTabulate
from tournament.messages.message import Message
from tournament.options.options import Options
from tournament.pig.rules import for_two, has_last_turns
from tournament.processes.pool import Pool
from tournament.records.reuse import Reuse
from tournament.runs.pairing_rates import PairingsOutcome, play_pairings
from tournament.runs.pairing_schedule import PairingSchedule
from tournament.runs.workers import Candidate, Threads, examined_if_new


def against_optimal(
    entrants: Sequence[Verdict],
    optimal: Verdict | None,
    options: Options,
    pool: Pool,
    reuse: Reuse | None = None,
) -> PairingsOutcome:
    """Play each entrant against optimal play, examining it again if it may play otherwise for two.

    The verdicts of those that `lasted` are those for two players.
    """
    options = replace(options, rules=for_two(options.rules))
    workers = Threads(options, pool)
    has_same_turns = not has_last_turns(options.rules)  # Who moves last depends on the table.
    verdicts = []
    candidates = []
    for verdict in entrants:
        if verdict.tabulated and has_same_turns and not _can_count_players(verdict):
            tabulated = Tabulated(verdict.tabulated.decisions, options.rules)
            verdicts.append(replace(verdict, tabulated=tabulated))
        elif optimal:
            candidates.append(Candidate(verdict.entrant, _why_kept_live(verdict)))

    examined = examined_if_new(candidates, workers, options, reuse)
    verdicts += [outcome for outcome in examined if isinstance(outcome, Verdict)]
    rejected = [outcome for outcome in examined if isinstance(outcome, Rejection)]
    schedule = PairingSchedule(verdicts, None, optimal, options, only_optimal=True)
    played = play_pairings(schedule, workers, reuse=reuse)
    return played._replace(failed=[*rejected, *played.failed])


def _can_count_players(verdict: Verdict) -> bool:
    """Say whether it may learn the number of players: by asking for the rules, or in a hook."""
    return "rules" in verdict.entrant.arguments or may_have_hooks(verdict.entrant.source)


def _why_kept_live(verdict: Verdict) -> Message | None:
    """Return why it must stay live, if the user chose that or timing did."""
    if verdict.live and isinstance(verdict.live.why, NamedAsLive | TooSlowToTabulate):
        return verdict.live.why
    return None
