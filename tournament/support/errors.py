"""Errors whose message is all that a user needs to see, and help with wording them."""

import operator
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from typing import Any

_on_command_line = ContextVar("on_command_line", default=False)
_is_served = ContextVar("is_served", default=False)


class TournamentError(Exception):
    """The work could not be done. The command line exits with status 1."""


class UsageError(TournamentError, ValueError):
    """The request itself is wrong. The command line exits with status 2."""


def flag(name: str) -> str:
    """Write an option as its user does: `--goal` on the command line, and `goal` in Python."""
    if _on_command_line.get():
        return f"--{name}"
    return name.replace("-", "_")


def switch(name: str, on: bool) -> str:
    """Write a choice as its user does: `--no-auto-hold`, or in Python `auto_hold=False`."""
    if _on_command_line.get():
        return f"--{name}" if on else f"--no-{name}"
    return f"{flag(name)}={on}"


@contextmanager
def naming_flags(on: bool = True) -> Iterator[None]:
    """Have `flag` write options as the command line does, or without dashes if not `on`.

    This holds for the calling thread, and for work that it hands to `support.parallel`.
    """
    token = _on_command_line.set(on)
    try:
        yield
    finally:
        _on_command_line.reset(token)


def unless_served(advice: str, *, instead: str) -> str:
    """Choose advice that its reader can follow. Whoever uses a server has only a browser."""
    return instead if _is_served.get() else advice


@contextmanager
def wording_for_browsers() -> Iterator[None]:
    """Have `unless_served` give its other advice, in this thread and any that copy its context."""
    token = _is_served.set(True)
    try:
        yield
    finally:
        _is_served.reset(token)


def did_you_mean(word: str, known: Iterable[str], cutoff: float = 0.5) -> str:
    """Return a sentence to append that suggests the nearest known word, or "" if none is near."""
    nearest = get_close_matches(word, sorted(known), n=1, cutoff=cutoff)
    return f" Did you mean {nearest[0]!r}?" if nearest else ""


def whole_number(what: str, value: Any, lowest: int, highest: int) -> int:
    """Return `value` as a plain int, refusing anything but a whole number within the bounds."""
    if not (_is_whole(value) and lowest <= value <= highest):
        raise UsageError(
            f"{what} must be a whole number from {lowest:,} to {highest:,}, not {value!r}."
        )
    return operator.index(value)


def _is_whole(value: Any) -> bool:
    try:
        operator.index(value)
    except TypeError:
        return False
    return not isinstance(value, bool)
