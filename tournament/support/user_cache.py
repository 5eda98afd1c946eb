"""Keeps what is slow to make in the user's cache folder. If that cannot be used, nothing is kept.

A file there is a *seal* and then its contents. The seal is a hash of the contents and of the file's
name, so one that is damaged, cut short or misnamed is never used.
"""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from tournament.support.errors import TournamentError
from tournament.support.files import replacing

_NO_CACHE = (OSError, TournamentError, RuntimeError)  # The last is for a user with no home folder.


class CachedFile:
    def __init__(self, kind: str, depends_on: object) -> None:
        """`depends_on` is all that could change the contents, in a form that JSON can hold."""
        key = hashlib.sha256(json.dumps(depends_on).encode()).hexdigest()
        self._name = f"{kind}-{key}"

    def read(self) -> bytes | None:
        with suppress(*_NO_CACHE):
            seal, _, contents = self._path().read_bytes().partition(b"\n")
            if seal == self._seal_of(contents):
                return contents
        return None

    def write(self, contents: bytes) -> None:
        with suppress(*_NO_CACHE):
            path = self._path()
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as file:
                file.write(self._seal_of(contents) + b"\n" + contents)

    def _path(self) -> Path:
        from platformdirs import user_cache_path  # `support` loads no library as it is imported.

        return user_cache_path("pig-tournament", appauthor=False) / self._name

    def _seal_of(self, contents: bytes) -> bytes:
        return hashlib.sha256(self._name.encode() + contents).hexdigest().encode()
