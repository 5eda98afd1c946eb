"""Splits the command line of a saved run, which may have been quoted for any system's shell."""

import re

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
