"""Gradescope has a folder `submission_71` for each submission, and one file of who made them."""

import re
from collections import Counter, defaultdict
from functools import cache
from typing import Any, NamedTuple

from tournament.submissions.courses.system import (
    CourseSystem,
    Download,
    HandedIn,
    PathMatch,
    sortable,
)
from tournament.submissions.sources import MAX_FILE_BYTES, MEGABYTE, Student, new_student
from tournament.submissions.unpacking import File
from tournament.support.decoding import decode
from tournament.support.errors import TournamentError

_PATH_END = r"(?P<name>submission_\d+)/(?P<file>.*)"
METADATA = "submission_metadata.yml"

_EXPORT = re.compile(r"assignment_\d+_export")
_YAML_NULLS = ("", "~", "null")
_MAX_ERROR_LENGTH = 200
_MAX_GROWTH = 20  # A real export has a few aliases, for times and the like.


class _Submitter(NamedTuple):
    folder: str
    name: str
    id: str
    email: str


def _read(download: Download) -> list[HandedIn]:
    """Gives each member of a group all of the group's files."""
    metadata = download.entries.get(METADATA)
    if metadata is None:
        if _EXPORT.search(download.folder):
            raise TournamentError(f"{download.folder} lacks {METADATA}, which has the names.")
        return []
    students = _students_by_folder(_submitters_in(metadata))
    matches: defaultdict[str, list[PathMatch]] = defaultdict(list)
    for match in download.matches:
        matches[match.parts["name"]].append(match)
    files = []
    for folder in sorted({*matches, *students}):
        order = sortable(folder.rpartition("_")[2])
        for student in students.get(folder) or [new_student(folder)]:
            theirs = [HandedIn(student, m.file, m.parts["file"], order) for m in matches[folder]]
            files += theirs or [HandedIn(student, metadata, "", order)]
    return files


GRADESCOPE = CourseSystem("Gradescope", _PATH_END, _read)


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
        submissions = _load(decode(metadata.path.read_bytes()))
        return [
            _Submitter(
                folder=folder,
                name=person[":name"].strip() or folder,
                id=person.get(":sid", "").strip(),
                email=person.get(":email", "").strip(),
            )
            for folder, submission in submissions.items()
            for person in submission[":submitters"]
        ]
    except (KeyError, TypeError, AttributeError):
        why = "each submission should list its :submitters:, each with a :name:"
    except RecursionError:
        why = "it is nested too deeply"
    except (yaml.YAMLError, OSError, ValueError) as error:
        why = " ".join(str(error).split())[:_MAX_ERROR_LENGTH]
    raise TournamentError(f"{metadata.name} cannot be read: {why}.")


def _load(text: str) -> Any:
    """Refuses aliases of aliases, with which a few lines can stand for gigabytes."""
    import yaml

    @cache
    def written_size(node: yaml.Node) -> int:
        if isinstance(node, yaml.ScalarNode):
            return 1 + len(node.value)
        if isinstance(node, yaml.MappingNode):
            return 1 + sum(written_size(key) + written_size(value) for key, value in node.value)
        return 1 + sum(map(written_size, node.value))

    loader = yaml.BaseLoader(text)  # It leaves every value as text, so an id keeps its zeros.
    document = loader.get_single_node()
    if document is None:
        raise ValueError("it is empty")
    if written_size(document) > _MAX_GROWTH * len(text):
        raise ValueError(f"its aliases would make it over {_MAX_GROWTH} times as large")
    return loader.construct_document(document)
