"""Reads users' files, which may be huge, missing or not files at all."""

import os
from pathlib import Path
from typing import NamedTuple

from tournament.messages.files import (
    CannotBeRead,
    DamagedNotebook,
    FileTooLarge,
    NotAnOrdinaryFile,
    NotPlainText,
)
from tournament.messages.message import Message
from tournament.submissions.notebooks import NOTEBOOK_ENDING, Cells, NotANotebook, script_of
from tournament.submissions.sources import (
    MAX_FILE_BYTES,
    MEGABYTE,
    FileSource,
    sha256_of,
    spelling,
)
from tournament.support.decoding import decode, has_legacy_encoding

_PEEK_BYTES = 2**18


class _Code(NamedTuple):
    data: bytes = b""
    text: str = ""
    cells: Cells = ()
    problem: Message | None = None


def read_file(path: Path, shown: str | None, name: str = "") -> FileSource:
    """Reads a file of code. If that fails, the source says why, and has no text.

    `name` is the file's own, if it could not be saved under that.
    """
    name = name or path.name
    code = _read_code(path, is_notebook=name.lower().endswith(NOTEBOOK_ENDING))
    return FileSource(
        name=spelling(Path(name).stem),
        file=shown,
        sha256=sha256_of(code.data),
        path=str(real_path(path)),
        problem=code.problem,
        cells=code.cells,
        has_legacy_encoding=has_legacy_encoding(code.data),
        text=code.text,
        root=os.path.realpath(path.parent),
    )


def _read_code(path: Path, *, is_notebook: bool) -> _Code:
    try:
        if not path.is_file():
            return _Code(problem=NotAnOrdinaryFile())
        if path.stat().st_size > MAX_FILE_BYTES:
            return _Code(problem=FileTooLarge(MAX_FILE_BYTES // MEGABYTE))
        data = path.read_bytes()
    except OSError as error:
        return _Code(problem=CannotBeRead(str(error.strerror)))
    if not is_notebook:
        text = decode(data)
        return _Code(data, problem=NotPlainText()) if "\0" in text else _Code(data, text)
    try:
        script = script_of(decode(data))
    except NotANotebook:
        return _Code(data, problem=DamagedNotebook())
    return _Code(data, script.text, script.cells)


def peek(path: Path) -> str:
    """Returns the start of a file as text, or "" if it cannot be read."""
    try:
        if not path.is_file():
            return ""
        with path.open("rb") as file:
            return decode(file.read(_PEEK_BYTES))
    except OSError:
        return ""


def real_path(path: Path) -> Path:
    """Resolves the links among a file's folders. The file itself may stay a link."""
    return Path(os.path.realpath(path.parent), path.name)
