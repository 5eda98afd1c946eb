"""Hashes files and values, to tell later whether they are still the same."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tournament.submissions.sources import sha256_of

Hashes = dict[str, str]  # The SHA-256 of each file, by a name for it.


class Change(NamedTuple):
    """A file's hash then and now. None means that there was, or is, no such file."""

    file: str
    then: str | None
    now: str | None


def changes_between(then: Hashes, now: Hashes) -> list[Change]:
    """List the files that have changed, gone or appeared."""
    changes = [Change(file, then.get(file), now.get(file)) for file in then | now]
    return [change for change in changes if change.then != change.now]


def digest_of(*values: object) -> str:
    """Hash some plain values, which must be written alike in every process: so no sets."""
    return sha256_of(ascii(values).encode())


def hash_of_file(path: Path) -> str:
    """Hash an ordinary file that can be read. Anything else gives ""."""
    if os.path.isfile(path):
        with suppress(OSError), path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


class FileHashes:
    """Hashes each file once, as a whole class may share a large one."""

    def __init__(self) -> None:
        self._by_path: dict[Path, str] = {}

    def of(self, path: Path) -> str:
        if path not in self._by_path:
            self._by_path[path] = hash_of_file(path)
        return self._by_path[path]
