"""Tells which sources may offer strategies that are not named after them, without running any."""

from tournament.submissions.sources import FileSource, Source
from tournament.support.quiet import without_warnings

_SIGNS_OF_HOOKS = {"hookimpl", "tournament_strategies", "tournament_strategy_named"}


def may_offer_by_name(source: Source) -> bool:
    """Says whether a source may have hooks. A file has them only if its top level names them."""
    if not isinstance(source, FileSource):
        return not source.problem
    try:
        with without_warnings():
            code = compile(source.text, source.path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return not _SIGNS_OF_HOOKS.isdisjoint(code.co_names)
