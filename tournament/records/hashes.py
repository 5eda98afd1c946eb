"""Tells whether the files that a run began with are still the same."""

import hashlib
import os
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from tournament.entrants.entrant import Verdict
from tournament.submissions.sources import FileSource, Source
from tournament.support.errors import TournamentError

Hashes = dict[str, str]  # The SHA-256 of each file, by a name for it.


class Change(NamedTuple):
    """A file's hash then and now. None means that there was, or is, no such file."""

    file: str
    then: str | None
    now: str | None


def source_hashes(sources: Sequence[Source]) -> Hashes:
    """Hash each source, by the name that the user knows it by."""
    return {source.file or source.name: source.sha256 for source in sources}


def check_sources(before: Hashes, sources: Sequence[Source]) -> None:
    """Raise an error if a source has changed or gone."""
    now = source_hashes(sources)
    for file, digest in before.items():
        if now.get(file) != digest:
            raise _cannot_resume(file, digest, now.get(file))


class Helpers:
    """Hashes the other files that entrants need: the same that would travel to a cluster.

    Each goes by its path from the entrant's folder, as a zip is unpacked in a new place each time.
    """

    def __init__(self, *, is_confined: bool) -> None:
        self._is_confined = is_confined
        self._digests: dict[Path, str] = {}  # A whole class may share one large file.

    def hashes(self, players: Sequence[Verdict]) -> dict[str, Hashes]:
        """Hash the helpers of each entrant's file, by the name of that file."""
        used: defaultdict[Source, set[str]] = defaultdict(set)
        for player in players:
            used[player.entrant.source].update(player.helpers)
        return {
            source.file: self._needed_by(source, paths)
            for source, paths in used.items()
            if source.file
        }

    def check(self, before: dict[str, Hashes], sources: Sequence[Source]) -> None:
        """Raise an error if a helper has changed or gone, or if an entrant has gained one."""
        for source in sources:
            if source.file is None or source.file not in before:
                continue
            if changes := self.changes(before[source.file], source):
                raise _cannot_resume(*changes[0])

    def changes(self, then: Hashes, source: Source) -> list[Change]:
        """List a source's helpers that have changed, gone or appeared since it had these."""
        folder = os.path.dirname(source.path)
        paths = [os.path.normpath(os.path.join(folder, helper)) for helper in then]
        now = self._needed_by(source, paths)
        shown_folder = posixpath.dirname(source.file or "")
        return [
            Change(
                posixpath.normpath(posixpath.join(shown_folder, helper)),
                then.get(helper),
                now.get(helper),
            )
            for helper in then | now
            if then.get(helper) != now.get(helper)
        ]

    def _needed_by(self, source: Source, used: Iterable[str]) -> Hashes:
        if not isinstance(source, FileSource) or not source.submission:
            return {}
        own = Path(source.path)
        needed = source.submission.needed_files(used, only_visible=self._is_confined)
        return {
            Path(os.path.relpath(path, own.parent)).as_posix(): self._digest(path)
            for path in sorted(needed - {own})
        }

    def _digest(self, path: Path) -> str:
        if path not in self._digests:
            with path.open("rb") as file:
                self._digests[path] = hashlib.file_digest(file, "sha256").hexdigest()
        return self._digests[path]


def _cannot_resume(file: str, then: str | None, now: str | None) -> TournamentError:
    if then is None:
        problem = "has appeared since the run began, and an entrant may use it. Move it away"
    elif now is None:
        problem = "has gone since the run began. Restore it"
    else:
        problem = "has changed since the run began. Restore it"
    return TournamentError(f"Cannot resume: {file} {problem}, or start anew.")
