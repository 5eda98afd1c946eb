"""Finds where an entrant's code uses the solver. That is allowed, but `grades` must tell of it."""

from pathlib import Path

from tournament.entrants.entrant import Verdict
from tournament.languages.registry import language_of
from tournament.submissions.reading import peek
from tournament.submissions.sources import FileSource


def file_that_uses_solver(verdict: Verdict) -> str | None:
    """Return the name of its own file or of a helper, or None if none of them does."""
    source = verdict.entrant.source
    if source.is_built_in or not isinstance(source, FileSource):
        return None
    uses_solver = language_of(source.path).traits.uses_solver
    if uses_solver is None:
        return None
    if uses_solver(source.text):
        return Path(source.path).name
    for helper in map(Path, sorted(verdict.helpers)):
        if source.is_code(helper) and uses_solver(peek(helper)):
            return helper.name
    return None
