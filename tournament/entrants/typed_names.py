"""Finds the entrants that a typed name may mean. A student's name can be in either order."""

import re
from collections.abc import Collection
from difflib import get_close_matches

from tournament.submissions.sources import spelling
from tournament.submissions.spellings import orderings_of, plain_letters

_ID_OF_NAMESAKE = re.compile(r" \([^()]*\)$")
_NEAR_ENOUGH = 0.6


def names_like(typed: str, names: Collection[str]) -> list[str]:
    """Returns the names that fit in the first of these ways that any does."""
    if typed in names:
        return [typed]
    wanted = spelling(typed).casefold()
    if spelt_alike := [name for name in names if spelling(name).casefold() == wanted]:
        return spelt_alike
    if re.search(r"\d", typed):  # Without its punctuation, 2.5 would be 25.
        return []
    letters, orderings = plain_letters(typed), orderings_of(typed)
    return [
        name
        for name in names
        if letters in orderings_of(_without_id(name)) or plain_letters(name) in orderings
    ]


def did_you_mean_name(typed: str, names: Collection[str]) -> str:
    """Returns a sentence to append that suggests the nearest name, or "" if none is near."""
    by_letters = {letters: name for name in names for letters in orderings_of(_without_id(name))}
    nearest = get_close_matches(plain_letters(typed), by_letters, n=1, cutoff=_NEAR_ENOUGH)
    return f" Did you mean {by_letters[nearest[0]]!r}?" if nearest else ""


def _without_id(name: str) -> str:
    return _ID_OF_NAMESAKE.sub("", name)
