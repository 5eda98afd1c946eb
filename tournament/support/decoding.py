"""Reads Python source however an editor saved it."""

import math
import re

# Likeliest first. Latin-1 accepts any byte, so there is always a reading.
_ENCODINGS = ["utf_32", "utf_16", "ascii", "utf_8", "cp1252", "latin_1"]
_DECLARATION = re.compile(rb"(?:.*\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)")  # PEP 263


def decode(data: bytes) -> str:
    """The text of a source file, with plain newlines."""
    from charset_normalizer import from_bytes

    others = [match[1].decode()] if (match := _DECLARATION.match(data)) else []
    if b"\0" in data.rstrip(b"\0"):  # Offered these always, it takes some cp1252 for Chinese.
        others += ["utf_16_le", "utf_16_be"]
    # Its scores are for prose: on code, they refuse "# £" and misread "# ó". So none is used.
    readings = from_bytes(
        data, threshold=math.inf, cp_isolation=_ENCODINGS + others, preemptive_behaviour=False
    )
    rank = {name: n for n, name in enumerate(_ENCODINGS)}
    texts = [
        str(each).lstrip("\ufeff").rstrip("\x1a\0")
        for each in sorted(readings, key=lambda each: rank.get(each.encoding, rank["utf_8"]))
    ]
    # Misread UTF-16 is full of zeros, or has no spaces.
    text = min(texts, key=lambda text: ("\0" in text, " " not in text))
    return text.replace("\r\n", "\n").replace("\r", "\n")
