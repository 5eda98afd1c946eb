"""Reads source code, whichever encoding an editor saved it in."""

import math
import re

# Likeliest first. Latin-1 accepts any byte, so there is always a reading.
_USUAL_ENCODINGS = ["utf_32", "utf_16", "ascii", "utf_8", "cp1252", "latin_1"]
_DECLARATION = re.compile(rb"(?:.*\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)")  # PEP 263

_BYTE_ORDER_MARK = "\ufeff"
_END_OF_FILE_MARKS = "\x1a\0"


def decode(data: bytes) -> str:
    """Return the text of a source file, with plain newlines."""
    text = min(_readings(data), key=_signs_of_misreading)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def has_legacy_encoding(data: bytes) -> bool:
    """Say whether `decode` has to assume that the file has the letters of Western Europe."""
    is_utf_8 = data.decode(errors="ignore").encode() == data
    is_utf_16_or_32 = b"\0" in data
    return not (is_utf_8 or is_utf_16_or_32 or _DECLARATION.match(data))


def _readings(data: bytes) -> list[str]:
    """Decode the data in every encoding that accepts it, with the likeliest first."""
    from charset_normalizer import from_bytes

    # Its scores are for prose: on code, they refuse "# £" and misread "# ó". So none is used.
    readings = from_bytes(
        data, threshold=math.inf, cp_isolation=_encodings_for(data), preemptive_behaviour=False
    )
    return [
        str(reading).lstrip(_BYTE_ORDER_MARK).rstrip(_END_OF_FILE_MARKS)
        for reading in sorted(readings, key=lambda reading: _rank(reading.encoding))
    ]


def _encodings_for(data: bytes) -> list[str]:
    encodings = list(_USUAL_ENCODINGS)
    if declaration := _DECLARATION.match(data):
        encodings.append(declaration[1].decode())
    if b"\0" in data.rstrip(b"\0"):  # Offered these always, it takes some cp1252 for Chinese.
        encodings += ["utf_16_le", "utf_16_be"]
    return encodings


def _rank(encoding: str) -> int:
    """An encoding that the file itself points to is as likely as UTF-8."""
    return _USUAL_ENCODINGS.index(encoding if encoding in _USUAL_ENCODINGS else "utf_8")


def _signs_of_misreading(text: str) -> tuple[bool, bool]:
    """Misread UTF-16 is full of zeros, or else has no spaces."""
    return "\0" in text, " " not in text
