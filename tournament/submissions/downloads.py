"""Tells whose each file is in a download from a course's website, and what they called it.

To add a course system, add an entry to SYSTEMS. Most need only a pattern.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from tournament.submissions.courses import blackboard, canvas, gradescope
from tournament.submissions.courses.system import CourseSystem, Download, HandedIn, Match
from tournament.submissions.unpacking import File

# A file belongs to the first system that recognises it, so the loosest pattern comes last.
SYSTEMS = (
    CourseSystem(
        "Moodle",  # Ann Ash_101_assignsubmission_file_/pig.py
        r"(?P<name>[^/]+?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)(?:_?/|_)(?P<file>.*)",
        takes_feedback=True,
    ),
    CourseSystem("Blackboard", blackboard.PATH_END, blackboard.read),
    CourseSystem(
        "GitHub Classroom",  # pig-submissions/pig-aash/pig.py
        r"(?P<assignment>[^/]+)-submissions(?:\.zip)?/"
        r"(?P=assignment)-(?!submissions(?:\.zip)?/)(?P<name>[^/]+)/(?P<file>.*)",
    ),
    CourseSystem("Gradescope", gradescope.PATH_END, gradescope.read),
    CourseSystem("Canvas", canvas.PATH_END, canvas.read, is_loose=True, takes_feedback=True),
)


def may_be_handed_in(file_name: str) -> bool:
    """Says whether some system might have given a file this name."""
    return any(system.pattern.search(file_name) for system in SYSTEMS)


def recognise(files: Sequence[File], root: str) -> list[HandedIn]:
    """Returns those of the files that are part of a download, each with its student.

    `root` is the name of the folder or zip that holds them, which may be part of a pattern.
    """
    entries = _entries_by_folder(files, root)
    handed_in: list[HandedIn] = []
    claimed: set[File] = set()
    for system in SYSTEMS:
        matches = _matches_by_folder(system, [file for file in files if file not in claimed], root)
        for folder in sorted(matches, key=lambda folder: folder.count("/")):  # Outermost first.
            unclaimed = [match for match in matches[folder] if match.file not in claimed]
            if unclaimed:
                recognised = system.read(Download(folder, unclaimed, entries[folder]))
                handed_in += recognised
                claimed.update(item.file for item in recognised)
    return handed_in


def _entries_by_folder(files: Sequence[File], root: str) -> Mapping[str, dict[str, File]]:
    entries: defaultdict[str, dict[str, File]] = defaultdict(dict)
    for file in files:
        folder, _, name = f"{root}/{file.name}".rstrip("/").rpartition("/")
        entries[folder][name] = file
    return entries


def _matches_by_folder(
    system: CourseSystem, files: Sequence[File], root: str
) -> dict[str, list[Match]]:
    matches = defaultdict(list)
    for file in files:
        for folder, match in _ways_to_match(system, file, root):
            matches[folder].append(match)
    return matches


def _ways_to_match(system: CourseSystem, file: File, root: str) -> Iterator[tuple[str, Match]]:
    """Yields each folder that may be a download with this file in it."""
    path = f"{root}/{file.name}"
    # The teacher's own name for the root must not be taken for a student's.
    start = len(root) if system.is_loose else 0
    while match := system.pattern.search(path, start):
        prefix = path[match.start() : match.start("file")].removeprefix("/")
        parts = match.groupdict("")
        yield path[: match.start()], Match(file, parts, prefix if system.takes_feedback else "")
        if not system.is_loose:
            return
        start = match.start() + 1
