"""Gives a student on the roster the files and folders that are named after them."""

import re
from dataclasses import dataclass
from pathlib import Path

from tournament.submissions.courses.system import HandedIn
from tournament.submissions.downloads import Recognised
from tournament.submissions.file_types import FileTypes
from tournament.submissions.not_code import stems_of
from tournament.submissions.roster import Roster
from tournament.submissions.sources import Student
from tournament.submissions.unpacking import File

_ZIP_ENDING = re.compile(r"\.zip$", re.IGNORECASE)
_SMALLEST_CLASS = 2


@dataclass(frozen=True)
class NamedPaths:
    """Tells whose a path is by its outermost name. A folder that holds a class is nobody's."""

    roster: Roster
    file_types: FileTypes

    def is_within_a_students_folder(self, download: Recognised) -> bool:
        if not self._student_in(f"{download.folder}/"):
            return False
        on_the_roster = self.roster.claims(list({item.student for item in download.work}))
        return len(on_the_roster) < _SMALLEST_CLASS

    def owned(self, files: list[File], root: str, downloads: list[Recognised]) -> list[HandedIn]:
        """Gives students their `files`, which lie in the folder `root` but in no download."""
        around_a_class = {name for each in downloads for name in each.folder.split("/") if name}
        named = []
        for file in files:
            path = "/".join(part for part in file.name.split("/") if part not in around_a_class)
            if student := self._student_in(path):
                named.append(HandedIn(student, file, file.name))
        if not downloads and (owner := self._owner_of(root, {item.student for item in named})):
            return [HandedIn(owner, file, file.name) for file in files]
        return named

    def student_at(self, path: Path) -> Student | None:
        """Says whose a file is that was named by itself."""
        named = self._student_in(path.name)
        return self._owner_of(path.parent.name, {named} if named else set()) or named

    def _owner_of(self, folder: str, named_within: set[Student]) -> Student | None:
        """A student may name a file after a classmate. A folder called 101 may be a course's."""
        owner = self._student_in(f"{folder}/")
        others = named_within - {owner}
        if len(others) >= _SMALLEST_CLASS or (others and folder.isdigit()):
            return None
        return owner

    def _student_in(self, path: str) -> Student | None:
        *folders, file = path.split("/")
        names = [_ZIP_ENDING.sub("", folder) for folder in folders]
        return self.roster.student_in([*names, *stems_of(file, self.file_types)])
