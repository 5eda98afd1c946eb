"""What a course system is: a pattern for the paths in its downloads, and a way to read them."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from tournament.submissions.sources import Origin, Student, new_student
from tournament.submissions.unpacking import File

_ORDER_DIGITS = 20


class HandedIn(NamedTuple):
    """A file that a student handed in. One with no name only shows that the student exists."""

    student: Student
    file: File
    name: str = ""  # Its path within the submission. A folder's ends in "/".
    order: str = ""  # Of a student's files, the newest has the highest.
    original_name: str = ""  # Its name before the system marked it as a repeat, if it may have.

    @property
    def is_file(self) -> bool:
        return bool(self.name) and not self.name.endswith("/")

    @property
    def likely_name(self) -> str:
        """The name that its student most likely gave it."""
        return self.original_name or self.name


class PathMatch(NamedTuple):
    """A file whose path fits a system's pattern."""

    file: File
    parts: Mapping[str, str]  # The pattern's groups.
    entry: str  # The name, in the download's own folder, of the file or of what holds it.
    feedback_prefix: str
    id_is_internal: bool


class Download(NamedTuple):
    """A folder in which some paths fit a system's pattern."""

    folder: str
    matches: list[PathMatch]
    entries: Mapping[str, File]  # All that lies directly in the folder, by name.


def sortable(order: str) -> str:
    """Pads a number, so that as text 9 comes before 10."""
    return order.zfill(_ORDER_DIGITS)


def handed_in(match: PathMatch, name: str, id: str, *, late: bool = False) -> HandedIn:
    student = new_student(unicodedata.normalize("NFC", name), id or None, late=late)
    student = student._replace(
        feedback_prefix=match.feedback_prefix, id_is_internal=match.id_is_internal
    )
    order = sortable(match.parts.get("order", ""))
    return HandedIn(student, match.file, match.parts["file"], order)


def read_paths(download: Download) -> list[HandedIn]:
    """Reads a download whose paths say everything. If they have no id, the name serves as one."""
    return [
        handed_in(match, match.parts["name"], match.parts.get("id", match.parts["name"]))
        for match in download.matches
    ]


@dataclass(frozen=True)
class CourseSystem:
    """A website from which a teacher downloads a class's work.

    `path_end` matches the end of a submission's path. Its groups are the student's `name` and
    the student's own name for the `file`, and perhaps an `id`, and an `order` that is higher for
    newer files.
    """

    name: str
    path_end: str
    # It returns nothing for a folder that only looks like one of this system's downloads.
    read: Callable[[Download], list[HandedIn]] = read_paths
    # Whether ordinary names fit the pattern too, such as the teacher's for the whole download.
    is_loose: bool = False
    # Whether it takes back a zip of feedback, whose paths start as the submissions' did.
    takes_feedback: bool = False
    has_internal_ids: bool = False  # If so, its gradebook knows students by other ids.
    has_lasting_ids: bool = True  # Otherwise a student has another id in each assignment.
    order_is_age: bool = True  # Otherwise it only breaks ties.
    order_is_time: bool = False  # If so, it holds between downloads too.

    def origin(self, folder: str) -> Origin:
        return Origin(
            folder, self.name, self.has_lasting_ids, self.order_is_age, self.order_is_time
        )

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(rf"/(?:{self.path_end})$", re.DOTALL)
