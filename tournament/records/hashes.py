"""Hashes files and values, to tell later whether they are still the same."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tournament.languages.registry import file_types
from tournament.options.options import Options
from tournament.submissions.ignored import IGNORED_FOLDERS
from tournament.submissions.sources import sha256_of

Hashes = dict[str, str]  # The SHA-256 of each file, by a name for it.


class Change(NamedTuple):
    """A file's hash then and now. None means that there was, or is, no such file."""

    file: str
    then: str | None
    now: str | None


def digest_of(*values: object) -> str:
    """Hash some plain values, which must be written alike in every process: so no sets."""
    return sha256_of(ascii(values).encode())


class FileHashes:
    """Hashes each file once, as a whole class may share a large one."""

    def __init__(self) -> None:
        self.of = cache(_hash_of_file)


def _hash_of_file(path: Path) -> str:
    """Return "" unless it is an ordinary file that can be read."""
    if os.path.isfile(path):
        with suppress(OSError), path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


def hashes_on_classpath(places: Sequence[str]) -> Hashes:
    """Hash its archives and compiled code. Its folders may hold students' sources too."""
    endings = [ending for kind in file_types().all for ending in kind.traits.compiled_endings]
    files = FileHashes()
    hashes: Hashes = {}
    for place in map(Path, places):
        compiled = [path for path in place.rglob("*") if _is_compiled(path, endings)]
        hashes |= {path.as_posix(): files.of(path) for path in [place, *sorted(compiled)]}
    return {file: digest for file, digest in hashes.items() if digest}


def _is_compiled(path: Path, endings: list[str]) -> bool:
    return path.suffix in endings and path.parent.name not in IGNORED_FOLDERS


def option_hashes(options: Options) -> Hashes:
    """Hash the files that a run's options name."""
    files = FileHashes()
    named = [file for file in (options.roster, *options.plugins) if file]
    on_classpath = hashes_on_classpath(options.classpath_places)
    return {file: files.of(Path(file)) for file in named} | on_classpath
