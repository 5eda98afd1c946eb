"""Tells whether the files that a run began with are still the same."""

import hashlib
import os
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tournament.entrants.entrant import Verdict
from tournament.languages.registry import file_types
from tournament.options.options import Options
from tournament.submissions.ignored import IGNORED_FOLDERS
from tournament.submissions.sources import FileSource, Source, sha256_of
from tournament.support.errors import TournamentError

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


def check_option_files(before: Hashes, options: Options) -> None:
    """Raise an error if a file that the options name has changed, gone or appeared."""
    now = option_hashes(options)
    for file in before | now:
        if before.get(file) != now.get(file):
            raise _cannot_resume(file, before.get(file), now.get(file) or None)


def check_course_code(before: Hashes, players: Sequence[Verdict]) -> None:
    """Raise an error if the code that an entrant takes from the classpath has changed."""
    for name, now in course_code_hashes(players).items():
        if before.get(name, now) != now:
            raise _cannot_resume(f"the code on the classpath that {name} uses", before[name], now)


def course_code_hashes(players: Sequence[Verdict]) -> Hashes:
    return {player.name: player.entrant.classpath_sha256 or "none" for player in players}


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
            Path(os.path.relpath(path, own.parent)).as_posix(): self._files.of(path)
            for path in sorted(needed - {own})
        }


def _cannot_resume(file: str, then: str | None, now: str | None) -> TournamentError:
    if then is None:
        problem = "has appeared since the run began, and an entrant may use it. Move it away"
    elif now is None:
        problem = "has gone since the run began. Restore it"
    else:
        problem = "has changed since the run began. Restore it"
    return TournamentError(f"Cannot resume: {file} {problem}, or start anew.")
