"""Remembers the built-ins' decisions, so that a program which makes many runs asks only once."""

import threading
from collections import OrderedDict
from collections.abc import Hashable

from tournament.entrants.entrant import Entrant
from tournament.entrants.patience import patience_of
from tournament.options.options import Options
from tournament.pig.decisions import Decisions

MAX_REMEMBERED = 64

_lock = threading.Lock()
_tables: OrderedDict[Hashable, Decisions] = OrderedDict()


def recall(entrant: Entrant, options: Options) -> Decisions | None:
    """Its decisions, if it is a built-in that was written down under the same options."""
    if not entrant.source.is_built_in:
        return None
    with _lock:
        return _tables.get(_key(entrant, options))


def remember(entrant: Entrant, options: Options, decisions: Decisions) -> None:
    """Keep a built-in's decisions. Any other entrant may change with the files around it."""
    if not entrant.source.is_built_in or entrant.parameters:
        return
    with _lock:
        _tables[_key(entrant, options)] = decisions
        if len(_tables) > MAX_REMEMBERED:
            _tables.popitem(last=False)


def _key(entrant: Entrant, options: Options) -> Hashable:
    """All that decides what its table is, and whether it gets one."""
    return entrant.identity, patience_of(options), options.exact
