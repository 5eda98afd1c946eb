"""Gradescope has a folder `submission_71` for each submission, and one file of who made them."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from tournament.submissions.courses.system import Download, HandedIn, Match, sortable
from tournament.submissions.sources import MAX_FILE_BYTES, MEGABYTE, Student, new_student
from tournament.submissions.unpacking import File
from tournament.support.decoding import decode
from tournament.support.errors import TournamentError

PATH_END = r"(?P<name>submission_\d+)/(?P<file>.*)"
METADATA = "submission_metadata.yml"

_EXPORT = re.compile(r"assignment_\d+_export")
_YAML_NULLS = ("", "~", "null")
_MAX_ERROR_LENGTH = 200


class _Submitter(NamedTuple):
    folder: str
    name: str
    id: str
    email: str


def read(download: Download) -> list[HandedIn]:
    """Gives each member of a group all of the group's files."""
    metadata = download.entries.get(METADATA)
    if metadata is None:
        if _EXPORT.search(download.folder):
            raise TournamentError(f"{download.folder} lacks {METADATA}, which has the names.")
        return []
    students = _students_by_folder(_submitters_in(metadata))
    matches: defaultdict[str, list[Match]] = defaultdict(list)
    for match in download.matches:
        matches[match.parts["name"]].append(match)
    files = []
    for folder in sorted({*matches, *students}):
        order = sortable(folder.rpartition("_")[2])
        for student in students.get(folder) or [new_student(folder)]:
            theirs = [HandedIn(student, m.file, m.parts["file"], order) for m in matches[folder]]
            files += theirs or [HandedIn(student, metadata, "", order)]
    return files


def _students_by_folder(submitters: list[_Submitter]) -> dict[str, list[Student]]:
    namesakes = Counter(submitter.name for submitter in submitters)
    students = defaultdict(list)
    for submitter in submitters:
        if submitter.id not in _YAML_NULLS:
            student = new_student(submitter.name, submitter.id)
        elif namesakes[submitter.name] > 1:  # Without some id, two students would be one.
            student = new_student(submitter.name, submitter.email or submitter.folder)
        else:
            student = new_student(submitter.name)
        students[submitter.folder].append(student)
    return students


def _submitters_in(metadata: File) -> list[_Submitter]:
    import yaml

    try:
        if metadata.path.stat().st_size > MAX_FILE_BYTES:
            raise ValueError(f"it is larger than {MAX_FILE_BYTES // MEGABYTE} MB")
        # This loader leaves every value as text, so an id keeps its leading zeros.
        submissions = yaml.load(decode(metadata.path.read_bytes()), yaml.BaseLoader)
        return [
            _Submitter(
                folder=folder,
                name=person[":name"].strip() or folder,
                id=person.get(":sid", "").strip(),
                email=str(person.get(":email") or ""),
            )
            for folder, submission in submissions.items()
            for person in submission[":submitters"]
        ]
    except (KeyError, TypeError, AttributeError):
        why = "each submission should list its :submitters:, each with a :name:"
    except (yaml.YAMLError, OSError, ValueError, RecursionError) as error:
        why = " ".join(str(error).split())[:_MAX_ERROR_LENGTH]
    raise TournamentError(f"{metadata.name} cannot be read: {why}.")
