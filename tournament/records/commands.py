"""Splits the command line of a saved run, which may have been quoted for any system's shell."""

import re
from itertools import pairwise, takewhile
from typing import NamedTuple

# POSIX shells have no escape within single quotes, so an apostrophe is spliced in like this.
QUOTED_APOSTROPHE = """'"'"'"""

_WORD = re.compile(
    rf"""
      ' (?P<posix> (?: [^'] | {QUOTED_APOSTROPHE} )* ) '
    | " (?P<windows> [^"]* ) "
    | (?P<bare> \S+ )
    """,
    re.VERBOSE,
)


def words_of(command: str) -> list[str]:
    """Return the words of a command, without their quotes. Backslashes stay, as in Windows."""
    words = []
    for match in _WORD.finditer(command):
        word = match["posix"] or match["windows"] or match["bare"] or ""
        words.append(word.replace(QUOTED_APOSTROPHE, "'"))
    return words


class Typed(NamedTuple):
    """The parts of a saved run's command."""

    entrants: list[str]
    values: dict[str, str]  # The word after each flag, such as "--roster".
    flags: list[str]
    live: list[str]
    plugins: list[str]  # These come before `run`.


def typed_in(command: str) -> Typed:
    """Take apart a command of the form `tournament [--plugin FILE]... run ENTRANT... OPTION...`."""
    words = words_of(command)[1:]
    plugins = []
    while words[:1] == ["--plugin"]:
        plugins += words[1:2]
        words = words[2:]
    after_run = words[1:]
    entrants = list(takewhile(lambda word: not word.startswith("--"), after_run))
    values = {flag: value for flag, value in pairwise(after_run) if flag.startswith("--")}
    flags = [word for word in after_run if word.startswith("--")]
    live = [name for flag, name in pairwise(after_run) if flag == "--live"]
    return Typed(entrants, values, flags, live, plugins)
