"""Hashes the helpers and data files that an entrant needs, so that a change can be named.

They are the files that would travel with it to a cluster. run.json keeps their hashes.
"""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from tournament.entrants.entrant import Verdict
from tournament.records.hashes import Change, FileHashes, Hashes, changes_between
from tournament.submissions.sources import FileSource, Source


class Helpers:
    """Each goes by its path from the entrant's folder, as a zip is unpacked somewhere new."""

    def __init__(self, files: FileHashes, *, is_confined: bool) -> None:
        self._files = files
        self._is_confined = is_confined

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

    def changes(self, then: Hashes, source: Source) -> list[Change]:
        """List a source's helpers that have changed, gone or appeared since it had these."""
        folder = os.path.dirname(source.path)
        paths = [os.path.normpath(os.path.join(folder, helper)) for helper in then]
        changes = changes_between(then, self._needed_by(source, paths))
        return [change._replace(file=_as_shown(change.file, source)) for change in changes]

    def _needed_by(self, source: Source, used: Iterable[str]) -> Hashes:
        if not isinstance(source, FileSource) or not source.submission:
            return {}
        own = Path(source.path)
        needed = source.submission.needed_files(used, only_visible=self._is_confined)
        return {
            Path(os.path.relpath(path, own.parent)).as_posix(): self._files.of(path)
            for path in sorted(needed - {own})
        }


def _as_shown(helper: str, source: Source) -> str:
    """Write a helper's path from the same place as the standings write its entrant's."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(source.file or ""), helper))
