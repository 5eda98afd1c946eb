"""Hashes the helpers and data files that an entrant needs, so that a change can be named."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from tournament.entrants.entrant import Verdict
from tournament.records.hashes import Change, FileHashes, Hashes
from tournament.records.unchanged import cannot_resume
from tournament.submissions.sources import FileSource, Source


class Helpers:
    """Hashes the other files that entrants need: the same that would travel to a cluster.

    Each goes by its path from the entrant's folder, as a zip is unpacked in a new place each time.
    """

    def __init__(self, *, is_confined: bool) -> None:
        self._is_confined = is_confined
        self._files = FileHashes()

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
                raise cannot_resume(*changes[0])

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
            Path(os.path.relpath(path, own.parent)).as_posix(): self._files.of(path)
            for path in sorted(needed - {own})
        }
