"""Tells whose each file is in a download from a course's website, and what they called it.

A course system is one file in courses/, and one line in SYSTEMS. Some need only a pattern.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tournament.submissions.courses import (
    blackboard,
    brightspace,
    canvas,
    github,
    gradescope,
    moodle,
)
from tournament.submissions.courses.system import CourseSystem, Download, HandedIn, PathMatch
from tournament.submissions.unpacking import File

# Of two that fit a folder equally well, the earlier takes it. So the loosest pattern comes last.
SYSTEMS = (
    moodle.MOODLE,
    brightspace.BRIGHTSPACE,
    blackboard.BLACKBOARD,
    github.GITHUB_CLASSROOM,
    gradescope.GRADESCOPE,
    canvas.CANVAS,
)


class Recognised(NamedTuple):
    """One download, with each of its files given to a student."""

    system: CourseSystem
    folder: str  # Its path from what was searched: "" for that itself, and ".." for its parent.
    work: list[HandedIn]


class _Candidate(NamedTuple):
    """A folder that may be one system's download."""

    system: CourseSystem
    folder: str
    matches: list[PathMatch]


def may_be_handed_in(file_name: str) -> bool:
    """Says whether some system might have given a file this name."""
    return any(system.pattern.search(f"/{file_name}") for system in SYSTEMS)


def recognise(files: Sequence[File], root: str) -> list[Recognised]:
    """Finds the downloads among these files. No file is in two.

    `root` is the name of the folder or zip that holds them, which may be part of a pattern.
    """
    entries = _entries_by_folder(files, root)
    candidates = [each for system in SYSTEMS for each in _candidates(system, files, root)]
    downloads = []
    claimed: set[File] = set()
    for system, folder, matches in sorted(candidates, key=_precedence):
        unclaimed = [match for match in matches if match.file not in claimed]
        if unclaimed and (work := system.read(Download(folder, unclaimed, entries[folder]))):
            from_root = folder.removeprefix(f"/{root}").lstrip("/") if folder else ".."
            downloads.append(Recognised(system, from_root, work))
            claimed.update(item.file for item in work)
    return downloads


def _precedence(candidate: _Candidate) -> tuple[int, int]:
    """A student may call a file anything, so the outermost pattern decides whose it is.

    Within one folder, that is the pattern that most names fit.
    """
    return candidate.folder.count("/"), -len({match.entry for match in candidate.matches})


def _entries_by_folder(files: Sequence[File], root: str) -> Mapping[str, dict[str, File]]:
    entries: defaultdict[str, dict[str, File]] = defaultdict(dict)
    for file in files:
        folder, _, name = f"/{root}/{file.name}".rstrip("/").rpartition("/")
        entries[folder][name] = file
    return entries


def _candidates(system: CourseSystem, files: Sequence[File], root: str) -> list[_Candidate]:
    matches = defaultdict(list)
    for file in files:
        for folder, match in _ways_to_match(system, file, root):
            matches[folder].append(match)
    return [_Candidate(system, folder, matches[folder]) for folder in matches]


def _ways_to_match(system: CourseSystem, file: File, root: str) -> Iterator[tuple[str, PathMatch]]:
    """Yields each folder that may be a download with this file in it."""
    path = f"/{root}/{file.name}"
    # The teacher's own name for the root must not be taken for a student's.
    start = len(f"/{root}") if system.is_loose else 0
    while match := system.pattern.search(path, start):
        folder = path[: match.start("name")].rpartition("/")[0]
        entry = path[len(folder) + 1 :].partition("/")[0]
        prefix = path[len(folder) + 1 : match.start("file")] if system.takes_feedback else ""
        yield folder, PathMatch(file, match.groupdict(""), entry, prefix, system.has_internal_ids)
        start = match.start() + 1
