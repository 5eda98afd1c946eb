"""Packs an entrant's files, to travel to a machine that shares no disk with this one."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from tournament.entrants.entrant import Verdict
from tournament.languages.registry import language_of
from tournament.options.options import Options
from tournament.submissions.sources import MEGABYTE, FileSource, Source
from tournament.submissions.submission import Submission
from tournament.support.errors import TournamentError

MAX_BUNDLE_BYTES = 50 * MEGABYTE

Bundle = Mapping[str, bytes]  # By path from the source's root.


def is_self_contained(source: Source) -> bool:
    """Says whether it plainly needs no file but its own, and so is the same on any machine."""
    if not isinstance(source, FileSource):
        return False
    check = language_of(source.path).traits.is_self_contained
    return check is not None and check(source.text)


def pack(verdict: Verdict, options: Options) -> Bundle:
    """Reads the files that a live entrant needs. A solvable one travels as a table."""
    source = verdict.entrant.source
    if verdict.tabulated or not isinstance(source, FileSource) or not source.submission:
        return {}
    files = source.submission.needed_files(verdict.helpers, only_visible=options.sandbox)
    if sum(path.stat().st_size for path in files) > MAX_BUNDLE_BYTES:
        raise TournamentError(
            f"{source.file} and its helpers are too large to send to a cluster: "
            f"the limit is {MAX_BUNDLE_BYTES // MEGABYTE} MB."
        )
    return {path.relative_to(source.root).as_posix(): path.read_bytes() for path in sorted(files)}


def unpack(bundle: Bundle, source: Source, folder: Path) -> Source:
    """Writes the files into `folder`, and returns a source whose root that is."""
    if not isinstance(source, FileSource):
        return source
    # The sender may use either separator.
    own = folder.joinpath(*re.split(r"[/\\]", source.path.removeprefix(source.root)))
    files = {own: b""}  # Its text travels in the source, but its place must exist too.
    files.update({folder / name: content for name, content in bundle.items()})
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    submission = Submission(
        owner=source.owner, file=str(own), root=str(folder), brought=tuple(map(str, files))
    )
    return replace(source, path=str(own), root=str(folder), submission=submission)
