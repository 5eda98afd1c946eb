"""Examines the one entrant that a function is given. Built-ins are examined once, for loops."""

import os
import sys
from contextlib import suppress

from tournament.engine.arrays import decisions_in
from tournament.engine.ndarrays import Floats
from tournament.engine.tabulate import TooLarge, tabulate
from tournament.engine.tabulated import Tabulated
from tournament.entrants.entrant import Entrant, Verdict
from tournament.entrants.examine import examine, optimal_play, required
from tournament.entrants.find import find_one
from tournament.entrants.parameters import split_parameters
from tournament.languages.observations import Offer
from tournament.languages.players import again_if_it_writes
from tournament.messages.faults import Fault
from tournament.options.options import Options
from tournament.pig.decisions import Decisions
from tournament.processes.pool import Pool
from tournament.submissions.search import LOCAL_FOLDER
from tournament.support.errors import TournamentError, UsageError

MAX_KEPT = 16

_built_ins: dict[object, Verdict] = {}


def verdict_of(
    typed: object,
    options: Options,
    pool: Pool,
    role: str,
    *,
    may_be_live: bool = True,
) -> Verdict:
    """If it cannot play, that is an error. None stands for optimal play."""
    if typed is None:
        return optimal_play(options.rules)
    how = options.rules, str(options.entry), options.limits
    key = (typed, how, _where_names_are_found(typed)) if isinstance(typed, str) else None
    if known := _built_ins.get(key):
        return known
    entrant = find_one(typed, options, pool, role)
    verdict = required(examine(entrant, options, pool))
    if verdict.live and not may_be_live:
        raise UsageError(f"{role}: {verdict.name} cannot be solved, because {verdict.why_live}.")
    required(verdict, warn=True)
    if key and verdict.tabulated and entrant.source.is_built_in:
        if len(_built_ins) >= MAX_KEPT:
            _built_ins.clear()
        _built_ins[key] = verdict
    return verdict


def solvable(typed: object, options: Options, role: str) -> tuple[Entrant, Tabulated]:
    with Pool(options.limits) as pool:
        verdict = verdict_of(typed, options, pool, role, may_be_live=False)
    assert verdict.tabulated
    return verdict.entrant, verdict.tabulated


@again_if_it_writes
def _asked_everywhere(entrant: Entrant, options: Options, pool: Pool) -> Decisions:
    assert isinstance(entrant.offer, Offer)
    with entrant.player(options, pool) as player:
        player.load(entrant.to_load, seed=1)
        player.begin(1, in_order=True)
        return tabulate(player, options.rules, entrant.offer.arguments, everywhere=True)


def everywhere(solved: Entrant | Floats, options: Options) -> Decisions | None:
    """Its decisions even at scores that it never has, unless it cannot answer there."""
    with suppress(Fault, TooLarge, TournamentError):
        if not isinstance(solved, Entrant):
            return decisions_in(solved, options.rules, everywhere=True)
        with Pool(options.limits) as pool:
            return _asked_everywhere(solved, options, pool)
    return None


def _where_names_are_found(typed: str) -> tuple[object, ...]:
    """It changes whenever a file or an installed package might have taken a built-in's name."""
    local = [
        os.path.join(folder, name)
        for folder, _, files in os.walk(LOCAL_FOLDER)
        for name in files
        if not name.endswith(".pyc")
    ]
    stamps: list[object] = [os.getcwd(), os.path.lexists(split_parameters(typed)[0])]
    for path in (*local, *sys.path):
        with suppress(OSError):
            status = os.stat(path)
            stamps.append((path, status.st_mtime_ns, status.st_size))
    return tuple(stamps)
