"""Reads Python source however an editor saved it."""

import codecs
import io
import tokenize

_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),  # Before UTF-16, whose mark it begins with.
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
]


def decode(data: bytes) -> str:
    """The text of a source file, with plain newlines."""
    for encoding in _likely_encodings(data):
        try:
            text = data.decode(encoding)
            break
        except (UnicodeError, LookupError):
            continue
    else:
        text = data.decode("latin-1")  # Which accepts any byte.
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").rstrip("\x1a\0")


def _likely_encodings(data: bytes) -> list[str]:
    encodings = [encoding for mark, encoding in _MARKS if data.startswith(mark)]
    for offset, unmarked in ((1, "utf-16-le"), (0, "utf-16-be")):
        if data[offset::2].count(0) > len(data) / 4:
            encodings.append(unmarked)
    try:
        declared, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
    except (SyntaxError, ValueError):
        declared = "utf-8"
    return [*encodings, declared, "utf-8", "cp1252"]
