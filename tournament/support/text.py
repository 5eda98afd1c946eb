"""Small helpers for wording, and for keeping users' text harmless."""

import re
import sys
import unicodedata
from collections.abc import Sequence

_CONTROLS_AND_SURROGATES = ("Cc", "Cs")  # As Unicode names these categories.
_DIRECTION_CONTROLS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def printable(text: str) -> str:
    """Return `text` on one line, with whatever could steer a terminal spelt out as an escape."""
    if text.isprintable():
        return text
    return "".join(map(_printable_character, text))


def printable_code(line: str) -> str:
    """Do as `printable` does, but keep the tabs, since they may be what the code means."""
    return "\t".join(printable(part) for part in line.split("\t"))


def _printable_character(character: str) -> str:
    if character.isspace():
        return " "
    is_control = unicodedata.category(character) in _CONTROLS_AND_SURROGATES
    if is_control or character in _DIRECTION_CONTROLS:
        return ascii(character).strip("'")
    return character


def shortened(text: str, width: int) -> str:
    """Cut `text` in the middle to fit, since similar names tend to differ at one end."""
    if len(text) <= width:
        return text
    tail = (width - 1) // 3
    head = width - 1 - tail
    return f"{text[:head]}…{text[len(text) - tail :]}"


def command_line(*words: str) -> str:
    """Join and quote the words, so that they can be pasted into this system's shell."""
    if sys.platform == "win32":
        from mslex import join
    else:
        from shlex import join
    return join(list(words))


def counted(count: int, noun: str, plural: str = "") -> str:
    """Write a count with its noun: "1 game", or "2,000 games"."""
    if count == 1:
        return f"{count:,} {noun}"
    return f"{count:,} {plural or noun + 's'}"


def listed(words: Sequence[object], conjunction: str = "and") -> str:
    """List words as a sentence does: "a, b and c"."""
    *others, last = map(str, words)
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def listed_briefly(words: Sequence[object], most: int, conjunction: str = "and") -> str:
    """List up to `most` of the words, and then "others" if any are left."""
    if len(words) > most:
        return listed([*words[:most], "others"], conjunction)
    return listed(words, conjunction)


def as_sentence(text: str) -> str:
    """End the text with a full stop, unless it has an ending already."""
    return text if text.endswith((".", "?", "!")) else f"{text}."


def percent(rate: float, decimals: int = 2) -> str:
    return f"{100 * rate:.{decimals}f}%"


def percent_with_margin(rate: float, margin: float, decimals: int = 2) -> str:
    """Write a rate as "49.10% ± 0.25", or as "49.10%" if it has no margin."""
    text = percent(rate, decimals)
    if not margin:
        return text
    return f"{text} ± {max(100 * margin, 0.01):.2f}"  # "± 0.00" would pass for exact.


def shared_length(sequences: Sequence[Sequence[object]]) -> int:
    """Return the length of the start that all the sequences have in common."""
    length = 0
    for items in zip(*sequences, strict=False):
        if len(set(items)) > 1:
            break
        length += 1
    return length


def savable(text: str) -> str:
    """Return `text` without lone surrogates, which can be neither printed nor saved as UTF-8."""
    return text.encode(errors="replace").decode()


def lines_of_code(text: str) -> list[str]:
    """Split `text` as compilers count lines. `splitlines` would also split at a form feed."""
    return re.split(r"\r\n?|\n", text)
