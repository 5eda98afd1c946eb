"""Examines an entrant: is it solvable, to be played live, or unable to play?"""

import math
from functools import partial
from time import monotonic

from tournament.engine.margins import INDEPENDENT, SHARE_LUCK, SHARE_MEMORY
from tournament.engine.optimal import solve
from tournament.engine.shadows import Shadow
from tournament.engine.tabulate import TooLarge, tabulate
from tournament.engine.tabulated import Tabulated
from tournament.entrants.entrant import Entrant, Live, Rejection, Verdict, warnings_in
from tournament.entrants.evidence import INCONSISTENT, Doubt, beyond_doubt, by_evidence
from tournament.entrants.patience import AFFORDABLE_TABLE, Patience, worded
from tournament.entrants.rehearsal import rehearse
from tournament.languages.launcher import Launcher, again_if_it_writes
from tournament.languages.player import RemotePlayer
from tournament.pig.arguments import unsolvable, with_one_opponent
from tournament.pig.rules import Rules
from tournament.processes.protocol import Fault, Offer, Report
from tournament.processes.watchdog import TooSlow
from tournament.submissions.sources import ArraySource, Source
from tournament.support.console import log
from tournament.support.errors import TournamentError, UsageError
from tournament.support.text import listed

# Whether a table is worth its cost is judged as if against this many, whoever has really entered.
USUAL_OPPONENTS = 10
CLOCK_TRIALS, CLOCK_SECONDS = 8, 5.0

BY_NAME = "--live names it"
BY_SPEED = "it is slow enough that a table of its decisions would cost more"
TOO_LARGE = "a table of its decisions would cost more than playing its games"


@again_if_it_writes
def examine(
    entrant: Entrant, launcher: Launcher, patience: Patience, live_because: str = ""
) -> Verdict | Rejection:
    """Nobody else who has entered plays any part in the verdict."""
    if isinstance(offer := entrant.offer, Fault):
        return entrant.rejection(offer)
    if isinstance(source := entrant.source, ArraySource):
        if live_because:
            raise UsageError(f"{entrant.name} is an array, which is always solved, never live.")
        return Verdict(
            entrant, source.decisions.digest, Tabulated(source.decisions, patience.rules)
        )
    is_forced = bool(live_because)
    if asked_for := [*map(repr, unsolvable(offer.arguments, patience.rules.players))]:
        live_because = f"it asks for {listed(asked_for)}"
    decisions = patience.live_decisions(opponents=1, has_few_games=True)
    try:
        if not live_because:
            try:
                return _as_solvable(entrant, offer, launcher, patience)
            except Doubt as doubt:
                live_because, is_forced = str(doubt), str(doubt) == BY_SPEED
        with launcher.player(entrant.source, slowest=patience.slowest(decisions)) as player:
            verdict = _as_live(entrant, player, patience, live_because, is_forced)
    except Fault as fault:
        return entrant.rejection(worded(fault, decisions))
    if not asked_for:
        warning = f"played live, not solved exactly: {live_because}."
        verdict.warnings = {"live": warning, **verdict.warnings}
    return verdict


def required(outcome: Verdict | Rejection, *, warn: bool = False) -> Verdict:
    """For the one entrant that a command is about. If it cannot play, the command fails."""
    if isinstance(outcome, Rejection):
        raise TournamentError(str(outcome))
    for notice in outcome.notices if warn else ():
        log.warning("%s", notice)
    return outcome


def optimal_play(rules: Rules) -> Verdict:
    """The yardstick, straight from the solver."""
    tables, name = solve(rules).tabulated, "optimal"
    entrant = Entrant(name, Source(name=name, sha256=""), name, Offer("", (), {}))
    return Verdict(entrant, tables.decisions.digest, tables)


def _as_solvable(entrant: Entrant, offer: Offer, launcher: Launcher, patience: Patience) -> Verdict:
    arguments = with_one_opponent(offer.arguments)
    rules, table = patience.rules, patience.table_decisions(arguments)
    games = patience.live_decisions(USUAL_OPPONENTS)
    is_thrifty = games < table and not patience.wants_exact
    slowest = patience.slowest(table, AFFORDABLE_TABLE if is_thrifty else math.inf)
    with launcher.player(entrant.source, slowest=slowest) as player:
        load = partial(player.load, entrant.to_load)
        try:
            load(1)
            proof = player.prove()
            first = beyond_doubt(player)
            if proof.is_pure and not first.has_written:
                player.begin(1, in_order=True)
                decisions = tabulate(player, rules, arguments)
            else:
                decisions = by_evidence(player, load, rules, arguments)
        except TooLarge:
            raise Doubt(TOO_LARGE) from None
        except TooSlow as fault:
            if games < table and fault.pace <= patience.slowest(games / USUAL_OPPONENTS):
                raise Doubt(BY_SPEED) from None
            raise worded(fault, min(table, games)) from None
        report = _answering(beyond_doubt(player))
    tables = Tabulated(decisions, rules)
    return Verdict(entrant, decisions.digest, tables, None, warnings_in(report), report.helpers)


def _as_live(
    entrant: Entrant, player: RemotePlayer, patience: Patience, why: str, is_forced: bool
) -> Verdict:
    started, rules = monotonic(), patience.rules
    player.load(entrant.to_load, seed=1)
    proof = player.prove()
    player.begin(1, in_order=True, watched=not proof.is_forgetful)
    answers = rehearse(player, rules, patience.rehearsed_games)
    report = _answering(player.report())
    loads_differ = report.luck_lasts
    # The clock at load is mostly a stopwatch. Whether it is more shows in how other loads play.
    for trial in range(CLOCK_TRIALS if report.clock_in_loading else 0):
        if loads_differ or (trial and monotonic() > started + CLOCK_SECONDS):
            break
        player.load(entrant.to_load, seed=1)
        player.begin(1, in_order=True)
        loads_differ = rehearse(player, rules, patience.rehearsed_games).key != answers.key
    remembers = not proof.is_forgetful and (
        proof.may_remember or report.outlives_a_game or is_forced or why == INCONSISTENT
    )
    live = Live(
        why,
        Shadow.learnt(*answers, rules),
        in_order=is_forced or proof.is_bulky or not proof.is_forgetful,
        is_reusable=proof.is_forgetful and not loads_differ,
        remembers=remembers,
        dependence=SHARE_LUCK if loads_differ else SHARE_MEMORY if remembers else INDEPENDENT,
    )
    return Verdict(entrant, answers.key, None, live, warnings_in(report), report.helpers)


def _answering(report: Report) -> Report:
    if report.only_none:
        raise report.only_none
    return report
