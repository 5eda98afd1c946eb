"""Spares the built-ins from being examined afresh in every run.

The solver already has `optimal` written down. The others are our own code, so we ask them here,
unless a table is large enough to repay a process. Their decisions are remembered for the program's
later runs.
"""

import threading
from collections import OrderedDict
from contextlib import suppress

from tournament.engine.optimal import solve
from tournament.engine.tabulate import tabulate
from tournament.entrants.entrant import Entrant, Identity
from tournament.entrants.patience import Patience
from tournament.languages.python.built_in import BuiltInPlayer
from tournament.pig.decisions import Decisions
from tournament.pig.questions import BY_NAME
from tournament.pig.rules import Rules
from tournament.submissions.sources import FileSource
from tournament.support.errors import TournamentError

MAX_REMEMBERED = 64
MAX_DECISIONS_HERE = 1_000_000  # As Patience counts them. A process can use another core.

_lock = threading.Lock()
_remembered: OrderedDict[tuple[Identity, Rules], Decisions] = OrderedDict()


def known_decisions(entrant: Entrant, rules: Rules) -> Decisions | None:
    """Its decisions, if it is a built-in that needs no process."""
    if not entrant.is_untouched_built_in:
        return None
    if entrant.is_optimal and rules.players == 2:
        with suppress(TournamentError):  # If it cannot be solved, examining it will say so.
            return solve(rules).tabulated.decisions
    with _lock:
        if decisions := _remembered.get((entrant.identity, rules)):
            return decisions
    player = player_in_this_process(entrant, rules)
    if not player or Patience(rules).table_decisions(entrant.arguments) > MAX_DECISIONS_HERE:
        return None
    decisions = tabulate(player, rules, entrant.arguments)
    remember(entrant, rules, decisions)
    return decisions


def player_in_this_process(entrant: Entrant, rules: Rules) -> BuiltInPlayer | None:
    """A player for it, if it is a built-in that asks only for numbers."""
    source = entrant.source
    if not (entrant.is_untouched_built_in and isinstance(source, FileSource)):
        return None
    asks_only_for_numbers = set(entrant.arguments) <= {*BY_NAME, "goal"}
    return BuiltInPlayer(source, entrant.to_load, rules) if asks_only_for_numbers else None


def remember(entrant: Entrant, rules: Rules, decisions: Decisions) -> None:
    """Keep a built-in's decisions. Any other entrant may change with the files around it."""
    if not entrant.is_untouched_built_in:
        return
    with _lock:
        _remembered[entrant.identity, rules] = decisions
        if len(_remembered) > MAX_REMEMBERED:
            _remembered.popitem(last=False)
