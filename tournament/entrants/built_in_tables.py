"""Spares the built-ins from being examined afresh in every run.

One that ignores the scores is so quick to write down that we do it here, with no process. The
solver already has `optimal` written down. Any other is examined once. Their decisions are
remembered for the program's later runs.
"""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from contextlib import suppress
from functools import lru_cache

from tournament.engine.optimal import solve
from tournament.engine.tabulate import tabulate
from tournament.entrants.entrant import Entrant
from tournament.entrants.patience import patience_of, scores_among
from tournament.languages.language import Wanted
from tournament.languages.python.built_in import BuiltInPlayer
from tournament.options.options import Options
from tournament.pig.decisions import Decisions
from tournament.pig.rules import Rules
from tournament.submissions.sources import FileSource
from tournament.support.errors import TournamentError

MAX_REMEMBERED = 64

_lock = threading.Lock()
_remembered: OrderedDict[Hashable, Decisions] = OrderedDict()


def known_decisions(entrant: Entrant, options: Options) -> Decisions | None:
    """Its decisions, if it is a built-in that need not be examined."""
    if not _is_untouched_built_in(entrant):
        return None
    if entrant.is_optimal and options.rules.players == 2:
        with suppress(TournamentError):  # If it cannot be solved, examining it will say so.
            return solve(options.rules).tabulated.decisions
    source, arguments = entrant.source, entrant.arguments
    is_quick = scores_among(arguments) == 0 and "rules" not in arguments
    if is_quick and isinstance(source, FileSource):
        return _written_here(source, entrant.strategy, entrant.family, arguments, options.rules)
    with _lock:
        return _remembered.get(_key(entrant, options))


@lru_cache(maxsize=MAX_REMEMBERED)
def _written_here(
    source: FileSource, name: str, family: str | None, arguments: tuple[str, ...], rules: Rules
) -> Decisions:
    return tabulate(BuiltInPlayer(source, Wanted(name, family, {}), rules), rules, arguments)


def player_in_this_process(entrant: Entrant, rules: Rules) -> BuiltInPlayer | None:
    """A player for it, if it is a built-in that asks only for numbers."""
    source = entrant.source
    if not (_is_untouched_built_in(entrant) and isinstance(source, FileSource)):
        return None
    return None if "rules" in entrant.arguments else BuiltInPlayer(source, entrant.to_load, rules)


def remember(entrant: Entrant, options: Options, decisions: Decisions) -> None:
    """Keep a built-in's decisions. Any other entrant may change with the files around it."""
    if not _is_untouched_built_in(entrant):
        return
    with _lock:
        _remembered[_key(entrant, options)] = decisions
        if len(_remembered) > MAX_REMEMBERED:
            _remembered.popitem(last=False)


def _is_untouched_built_in(entrant: Entrant) -> bool:
    is_altered = type(entrant) is not Entrant  # See altered.py.
    return entrant.source.is_built_in and not (entrant.parameters or is_altered)


def _key(entrant: Entrant, options: Options) -> Hashable:
    """All that decides what its table is, and whether it gets one."""
    return entrant.identity, patience_of(options), options.exact
