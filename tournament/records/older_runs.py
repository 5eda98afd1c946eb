"""Brings a run that an earlier version saved up to date."""

from itertools import pairwise

from tournament.records.commands import words_of
from tournament.records.rows import LoadedWith


def loaded_with(command: str) -> LoadedWith:
    """Work out how a run's entrants were loaded from the command that repeats it."""
    words = words_of(command)
    word_after = dict(pairwise(words))
    return LoadedWith(
        entry=word_after.get("--entry"),
        sandbox="--sandbox" in words,
        classpath=word_after.get("--classpath"),
    )
