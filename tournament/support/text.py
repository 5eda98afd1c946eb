"""Small helpers for wording, and for keeping users' text harmless."""

import sys
import unicodedata
from collections.abc import Sequence
from itertools import takewhile

_DIRECTION_CONTROLS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def printable(text: str) -> str:
    """`text` on one line, with whatever could steer a terminal spelt out as an escape."""
    if text.isprintable():
        return text
    return "".join(map(_printable_character, text))


def _printable_character(character: str) -> str:
    if character.isspace():
        return " "
    if unicodedata.category(character) in ("Cc", "Cs") or character in _DIRECTION_CONTROLS:
        return ascii(character)[1:-1]
    return character


def shortened(text: str, width: int) -> str:
    """`text` cut in the middle to fit: similar names tend to differ at one end."""
    if len(text) <= width:
        return text
    tail = (width - 1) // 3
    return f"{text[: width - 1 - tail]}…{text[len(text) - tail :]}"


def command_line(*words: str) -> str:
    """Quoted, so that it can be pasted into this system's shell."""
    if sys.platform == "win32":
        from mslex import join
    else:
        from shlex import join
    return join(list(words))


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(words: Sequence[object], conjunction: str = "and") -> str:
    """Words as a sentence lists them: "a, b and c"."""
    *others, last = map(str, words)
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def percent(rate: float, decimals: int = 2) -> str:
    return f"{100 * rate:.{decimals}f}%"


def shared_length(sequences: Sequence[Sequence[object]]) -> int:
    """Of the start that they all have."""
    columns = zip(*sequences, strict=False)
    return len(list(takewhile(lambda column: len(set(column)) == 1, columns)))
