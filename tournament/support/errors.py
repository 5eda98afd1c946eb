"""Errors whose message is all that a user needs to see."""

import operator
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any

_on_command_line = False  # Not a context variable, which worker threads would not see.


class TournamentError(Exception):
    """The work could not be done. The command line exits with status 1."""


class UsageError(TournamentError, ValueError):
    """The request itself is wrong. The command line exits with status 2."""


def flag(name: str) -> str:
    """An option as its user writes it: `--goal` on the command line, and `goal` in Python."""
    return f"--{name}" if _on_command_line else name.replace("-", "_")


@contextmanager
def naming_flags() -> Iterator[None]:
    global _on_command_line
    before, _on_command_line = _on_command_line, True
    try:
        yield
    finally:
        _on_command_line = before


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append that suggests the nearest known word, or "" if none is near."""
    nearest = get_close_matches(word, sorted(known), n=1, cutoff=0.5)
    return f" Did you mean {nearest[0]!r}?" if nearest else ""


def whole_number(what: str, value: Any, lowest: int, highest: int) -> int:
    """`value` as a plain int, refusing anything but a whole number within the bounds."""
    if isinstance(value, bool) or not hasattr(value, "__index__") or not lowest <= value <= highest:
        raise UsageError(
            f"{what} must be a whole number from {lowest:,} to {highest:,}, not {value!r}."
        )
    return operator.index(value)
