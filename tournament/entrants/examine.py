"""Examines an entrant: is it solvable, to be played live, or unable to play?"""

import math
from dataclasses import replace
from functools import partial

from tournament.engine.optimal import solve
from tournament.engine.shadows import Shadow
from tournament.engine.tabulate import TooLarge, tabulate
from tournament.engine.tabulated import Tabulated
from tournament.entrants import built_in_tables, judge
from tournament.entrants.entrant import Entrant, Verdict
from tournament.entrants.evidence import FIRST_SEED, Doubt, beyond_doubt, by_evidence
from tournament.entrants.notices import Rejection
from tournament.entrants.patience import AFFORDABLE_TABLE, Patience, patience_of
from tournament.entrants.rehearsal import Answers, rehearse
from tournament.languages.language import Player
from tournament.languages.observations import Observations, Offer
from tournament.messages.faults import Fault, TooSlow
from tournament.messages.live import AsksFor, TooLargeToTabulate, TooSlowToTabulate
from tournament.messages.message import Message
from tournament.messages.warnings import PlayedLive
from tournament.options.options import Options
from tournament.pig.arguments import unsolvable, with_one_opponent
from tournament.pig.decisions import Decisions
from tournament.pig.rules import Rules
from tournament.processes.pool import Pool
from tournament.processes.watchdog import Pace
from tournament.submissions.sources import ArraySource, Source
from tournament.support.console import log
from tournament.support.errors import TournamentError, UsageError

# Whether a table is worth its cost is judged as if against this many, whoever has really entered.
USUAL_OPPONENTS = 10
TRIAL_LOADS = range(2, 10)  # Their seeds. See judge.needs_trial_loads.


def examine(
    entrant: Entrant, options: Options, pool: Pool, live_because: Message | None = None
) -> Verdict | Rejection:
    """Find out whether an entrant is solvable, must be played live, or cannot play.

    Nobody else who has entered plays any part in that. With `live_because`, it is played live even
    if it could be solved.
    """
    if isinstance(entrant.offer, Fault):
        return entrant.rejection(entrant.offer)
    if isinstance(entrant.source, ArraySource):
        if live_because:
            raise UsageError(f"{entrant.name} is an array, which is always solved, never live.")
        return _solved(entrant, entrant.source.decisions, options.rules)
    try:
        return _verdict(entrant, options, pool, live_because)
    except Fault as fault:
        return entrant.rejection(fault)


def required(outcome: Verdict | Rejection, *, warn: bool = False) -> Verdict:
    """The verdict on the one entrant that a command is about. A rejection fails the command."""
    if isinstance(outcome, Rejection):
        raise TournamentError(str(outcome))
    if warn:
        for notice in outcome.notices:
            log.warning("%s", notice)
    return outcome


def optimal_play(rules: Rules, stored: Tabulated | None = None) -> Verdict:
    """The yardstick, straight from the solver unless it was `stored` earlier."""
    name = "optimal"
    entrant = Entrant(name, Source(name=name, sha256=""), name, Offer("", (), {}))
    tabulated = stored or solve(rules).tabulated
    return Verdict(entrant, tabulated.decisions.digest, tabulated)


def _verdict(
    entrant: Entrant, options: Options, pool: Pool, live_because: Message | None
) -> Verdict:
    if asked_for := unsolvable(entrant.arguments, options.rules.players):
        # Its author chose that, so it gets no warning.
        why = AsksFor(tuple(asked_for))
        return _as_live(entrant, options, pool, why, is_forced=bool(live_because))

    is_forced = True
    if not live_because:
        try:
            return _as_solvable(entrant, options, pool)
        except Doubt as doubt:
            live_because = doubt.why
            is_forced = isinstance(doubt.why, TooSlowToTabulate)
    verdict = _as_live(entrant, options, pool, live_because, is_forced=is_forced)
    verdict.warnings.insert(0, PlayedLive(live_because))
    return verdict


def _as_solvable(entrant: Entrant, options: Options, pool: Pool) -> Verdict:
    """Raises Doubt if it has to be played live instead."""
    try:
        decisions = built_in_tables.known_decisions(entrant, options.rules)
        if decisions:
            return _solved(entrant, decisions, options.rules)
        return _solved_in_a_player(entrant, options, pool)
    except TooLarge:
        raise Doubt(TooLargeToTabulate()) from None


def _solved_in_a_player(entrant: Entrant, options: Options, pool: Pool) -> Verdict:
    patience = patience_of(options)
    for_table = patience.table_decisions(with_one_opponent(entrant.arguments))
    for_games = patience.live_decisions(USUAL_OPPONENTS)
    is_live_cheaper = for_games < for_table
    seconds = AFFORDABLE_TABLE if is_live_cheaper and not options.exact else math.inf
    pace = Pace(patience.slowest(for_table, seconds), min(for_table, for_games))

    with entrant.player(options, pool, pace) as player:
        try:
            decisions = _written_down(entrant, player, options.rules)
        except Fault as fault:
            if is_live_cheaper and _is_fast_enough_to_play(fault, patience):
                raise Doubt(TooSlowToTabulate()) from None
            raise
        seen = beyond_doubt(player)
    _check_it_answers(seen)
    built_in_tables.remember(entrant, options.rules, decisions)
    verdict = _solved(entrant, decisions, options.rules)
    return _with_observations(verdict, seen)


def _with_observations(verdict: Verdict, seen: Observations) -> Verdict:
    warnings = judge.warnings_in(seen)
    return replace(verdict, warnings=warnings, helpers=seen.helpers, looked_at=seen.looked_at)


def _solved(entrant: Entrant, decisions: Decisions, rules: Rules) -> Verdict:
    return Verdict(entrant, decisions.digest, Tabulated(decisions, rules))


def _written_down(entrant: Entrant, player: Player, rules: Rules) -> Decisions:
    """Its decisions, if it earns that: by proof from its code, or else by evidence."""
    arguments = with_one_opponent(entrant.arguments)
    load = partial(player.load, entrant.to_load)
    load(FIRST_SEED)
    proof = player.prove()
    if judge.needs_evidence(proof, beyond_doubt(player)):
        return by_evidence(player, load, rules, arguments)
    player.begin(FIRST_SEED, in_order=True)
    return tabulate(player, rules, arguments)


def _is_fast_enough_to_play(fault: Fault, patience: Patience) -> bool:
    """Whether its only fault is a pace that would still do for one live pairing."""
    in_one_pairing = patience.live_decisions(USUAL_OPPONENTS) / USUAL_OPPONENTS
    reason = fault.reason
    return isinstance(reason, TooSlow) and reason.pace <= patience.slowest(in_one_pairing)


def _as_live(
    entrant: Entrant, options: Options, pool: Pool, why: Message, *, is_forced: bool
) -> Verdict:
    """Rehearse it, to learn roughly how it plays, and what its games have in common."""
    patience = patience_of(options)
    decisions = patience.live_decisions(opponents=1, has_few_games=True)
    pace = Pace(patience.slowest(decisions), decisions)
    with entrant.player(options, pool, pace) as player:
        player.load(entrant.to_load, seed=1)
        proof = player.prove()
        player.begin(1, in_order=True, watched=not proof.is_forgetful)
        answers = rehearse(player, options.rules, patience.rehearsed_games)
        seen = player.observe()
    _check_it_answers(seen)

    loads_differ = judge.luck_lasts(proof, seen, why, entrant.arguments)
    if not loads_differ and judge.needs_trial_loads(seen):
        loads_differ = _plays_otherwise(entrant, options, pool, pace, answers)
    shadow = Shadow.learnt(answers.rows, answers.chances, options.rules)
    live = judge.how_to_play(
        proof, seen, why, shadow, is_forced=is_forced, loads_differ=loads_differ
    )
    return _with_observations(Verdict(entrant, answers.key, live=live), seen)


def _plays_otherwise(
    entrant: Entrant, options: Options, pool: Pool, pace: Pace, first: Answers
) -> bool:
    """Whether any other load, given the same dice and the same draws, gives other answers."""
    games = patience_of(options).rehearsed_games
    for seed in TRIAL_LOADS:
        with entrant.player(options, pool, pace) as player:
            player.load(entrant.to_load, seed)
            player.prove()  # This may make an instance, as it did in the first load.
            player.begin(1, in_order=True)
            if rehearse(player, options.rules, games).key != first.key:
                return True
    return False


def _check_it_answers(seen: Observations) -> None:
    if seen.never_answers:
        raise seen.never_answers
