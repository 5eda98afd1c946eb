"""Finds the strategy files in a folder or a .zip, and the files that only look like them."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from tournament.messages.files import (
    CannotBeCollected,
    CannotBeUnpacked,
    FolderLacksFile,
    NotebookWithoutStrategy,
    NotPlainText,
    SubmissionLacksCode,
    SubmissionLacksFile,
)
from tournament.messages.message import Message
from tournament.submissions.courses.system import HandedIn, sortable
from tournament.submissions.downloads import Recognised, recognise
from tournament.submissions.file_types import FileTypes
from tournament.submissions.groups import shared_with_members
from tournament.submissions.named_paths import NamedPaths
from tournament.submissions.not_code import why_not_code, why_not_entered
from tournament.submissions.own_folders import copied_into
from tournament.submissions.own_work import KeptCopy, OwnWork
from tournament.submissions.reading import read_file, real_path
from tournament.submissions.roster import Roster
from tournament.submissions.sources import FileSource, Origin, Source, Student, as_shown, spelling
from tournament.submissions.submission import Submission
from tournament.submissions.surroundings import Owner, Surroundings
from tournament.submissions.unpacking import File, files_in, files_of_one


class Skipped(NamedTuple):
    """Something that may be a submission, but does not enter."""

    path: str
    file: str  # As the user knows it.
    why: Message
    owner: Owner = None
    origin: Origin | None = None


@dataclass
class Contents:
    """What a search finds. A student who has no code has a source that says what is wrong."""

    sources: list[Source] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)

    @property
    def is_whole(self) -> bool:
        """False if a file could not be written, as when the disk was full."""
        problems = [each.problem for each in self.sources] + [each.why for each in self.skipped]
        return not any(isinstance(each, CannotBeCollected | CannotBeUnpacked) for each in problems)

    def extend(self, more: "Contents") -> None:
        self.sources += more.sources
        self.skipped += more.skipped

    def that_came_in(self, origin: Origin) -> "Contents":
        sources = [replace(source, origin=origin) for source in self.sources]
        return Contents(sources, [file._replace(origin=origin) for file in self.skipped])


@dataclass(frozen=True, kw_only=True)
class Search:
    """How to look for sources. It runs none of their code."""

    file_types: FileTypes
    scratch_folder: Callable[[], Path]
    only: str | None = None  # A pattern for the names of the files that enter.
    roster: Roster | None = None
    private: Sequence[str] = ()  # Files that no entrant may see.
    follow_links: bool = True

    def all_in(self, path: Path, shown: str) -> Contents:
        """Searches a folder or a zip, which the user knows as `shown`.

        A file is a student's if a download says so, or else if it is named after somebody on the
        roster. Any other is unowned.
        """
        files = files_in(path, self.scratch_folder, follow_links=self.follow_links)
        root = path.resolve().name
        downloads = self._downloads_in(files, root)
        downloaded = [item for download in downloads for item in download.work]
        on_roster = []
        if self._named_paths:
            on_roster = self._named_paths.owned(_besides(downloaded, files), root, downloads)
        owned = [*downloaded, *on_roster]
        owners = {real_path(item.file.path): item.student.key for item in owned}
        reader = _Reader(self, shown, Surroundings(self.file_types, self.private, owners.get))
        contents = Contents()
        for download in downloads:
            origin = download.system.origin(
                as_shown(os.path.normpath(Path(shown, download.folder)))
            )
            copies = self.scratch_folder()
            for number, work in enumerate(_by_student(download.work)):
                folder = copies / str(number)
                own_files = copied_into(folder, work, self.file_types)
                contents.extend(
                    reader.read_work_of_one_student(own_files, folder).that_came_in(origin)
                )
        for work in _by_student(on_roster):  # These have their own names, so they need no copy.
            folders = [item.file.path for item in work if not item.is_file]
            theirs = reader.read_work_of_one_student(work, folders[0] if folders else None)
            contents.extend(theirs.that_came_in(Origin(shown)))
        contents.extend(reader.read_unowned_files(_besides(owned, files)))
        return contents

    def one_file(self, path: Path, shown: str) -> FileSource:
        """Reads a file that the user named, which enters whatever its ending if it may be code."""
        reader = _Reader(self, shown, self._around_named_files)
        source = reader.source(File("", path, path.parent), path.name, self.student_at(path))
        was_read = source.problem is None or isinstance(source.problem, NotPlainText)
        if was_read and (why := why_not_code(path.name, source.text, self.file_types)):
            source = replace(source, problem=why, text="")
        return replace(source, origin=Origin(as_shown(path.parent))) if source.student else source

    def own_work(self, work: OwnWork, folder: Path, kept: KeptCopy | None = None) -> Contents:
        """Reads one student's file or zip, from a copy that has nothing else around it."""
        if not kept:
            return self._copy_of(work, folder)
        if kept.contents:
            return kept.contents
        contents = replace(self, scratch_folder=kept.scratch_folder)._copy_of(work, folder)
        if contents.is_whole:
            kept.contents = contents
        return contents

    def _copy_of(self, work: OwnWork, folder: Path) -> Contents:
        path, student = folder / work.file, work.student
        origin = Origin("", is_one_piece=True)
        if work.problem:
            return Contents([_without_code(student, work.file, work.problem)]).that_came_in(origin)
        handed_in = [
            HandedIn(student, file, file.name if file.path.is_dir() else file.name or path.name)
            for file in files_of_one(path, self.scratch_folder)
        ]
        own_folder = self.scratch_folder() / "work"
        copies = copied_into(own_folder, handed_in, self.file_types)
        surroundings = Surroundings(self.file_types, self.private, lambda _: student.key)
        reader = _Reader(self, work.file, surroundings)
        contents = reader.read_work_of_one_student(copies, own_folder)
        return contents.that_came_in(origin)

    def is_wanted(self, *names: str) -> bool:
        """Says whether a file that has these names fits `only`, with its ending or without."""
        if not self.only:
            return True
        pattern = str(PurePosixPath(self.only.casefold().replace("\\", "/")))
        spellings = {*names, *map(self.file_types.without_ending, names)}
        paths = [PurePosixPath(n.casefold()) for n in spellings if n and not n.endswith("/")]
        return any(path.name == pattern or path.match(pattern) for path in paths)

    def _downloads_in(self, files: list[File], root: str) -> list[Recognised]:
        """Lists them in order of name, with each group's work given to its members."""
        downloads = sorted(recognise(files, root), key=lambda each: _place_of(each.folder))
        named_paths = self._named_paths
        if not named_paths:
            return downloads
        return [
            download._replace(work=shared_with_members(download.work, named_paths.roster))
            for download in downloads
            if not named_paths.is_within_a_students_folder(download)
        ]

    def student_at(self, path: Path) -> Student | None:
        return self._named_paths.student_at(path) if self._named_paths else None

    @cached_property
    def _named_paths(self) -> NamedPaths | None:
        return NamedPaths(self.roster, self.file_types) if self.roster else None

    @cached_property
    def _around_named_files(self) -> Surroundings:
        def owner_of(path: Path) -> Owner:
            student = self.student_at(path)
            return student.key if student else None

        return Surroundings(self.file_types, self.private, owner_of)


@dataclass(frozen=True)
class _Reader:
    """Makes sources of the files in one folder or zip."""

    search: Search
    shown: str
    surroundings: Surroundings

    def read_work_of_one_student(self, work: list[HandedIn], own_folder: Path | None) -> Contents:
        """Gives at least one source, so that no student vanishes."""
        is_late = any(item.student.late for item in work)
        work = [item._replace(student=item.student._replace(late=is_late)) for item in work]
        student = work[0].student
        contents = Contents()
        for item in work:
            if item.is_file and self.search.is_wanted(item.name, item.likely_name):
                match self._read(item.file, item.likely_name, item.student, own_folder):
                    case Source() as source:
                        contents.sources.append(replace(source, order=item.order))
                    case Skipped() as skipped:
                        contents.skipped.append(skipped)
        if contents.sources:
            return contents
        if contents.skipped:
            first, *others = contents.skipped
            return Contents([_without_code(student, first.file, first.why)], others)
        files = [item for item in work if item.is_file]
        file = self._as_shown((files or work)[0].file)
        return Contents([_without_code(student, file, self._what_is_lacking(files))])

    def read_unowned_files(self, files: list[File]) -> Contents:
        """Reads files that are no student's, each of which enters by itself."""
        wanted = [file for file in files if self.search.is_wanted(file.name)]
        contents = Contents()
        for file in wanted:
            match self._read(file, file.name):
                case Source() as source:
                    contents.sources.append(source)
                case Skipped() as skipped:
                    contents.skipped.append(skipped)
        if self.search.only and wanted:
            why = FolderLacksFile(self.search.only)
            for folder in _top_folders_without(wanted, files):
                contents.skipped.append(Skipped(str(folder.path), self._as_shown(folder), why))
        return contents

    def source(
        self, file: File, name: str, student: Student | None, own_folder: Path | None = None
    ) -> FileSource:
        source = read_file(file.path, self._as_shown(file), name)
        if file.problem:
            source = replace(source, problem=file.problem, text="")
        is_in_own_folder = own_folder and own_folder.resolve() in Path(source.path).parents
        submission = Submission(
            owner=student.key if student else None,
            file=source.path,
            root=os.path.realpath(file.root),
            own_folder=os.path.realpath(own_folder) if own_folder and is_in_own_folder else None,
            surroundings=self.surroundings,
        )
        return replace(
            source,
            name=spelling(self.search.file_types.without_ending(name) or name),
            student=student,
            root=submission.root,
            submission=submission,
        )

    def _read(
        self, file: File, name: str, student: Student | None = None, own_folder: Path | None = None
    ) -> Source | Skipped | None:
        """Returns None for a file that is plainly no submission."""
        file_types = self.search.file_types
        name = _last_part(name)
        why = file.problem
        if file_types.is_code(name) and not name.startswith(("_", ".")):
            source = self.source(file, name, student, own_folder)
            # A notebook that is nobody's may well be the one that runs the tournament.
            if not source.cells or student or file_types.defines_strategy(source.text):
                return source
            why = NotebookWithoutStrategy()
        elif name and not why:
            why = why_not_entered(name, file.path, file_types)
        if not why:
            return None
        owner = student.key if student else None
        return Skipped(str(real_path(file.path)), self._as_shown(file), why, owner)

    def _what_is_lacking(self, files: list[HandedIn]) -> Message:
        names = tuple(item.name for item in files if not _last_part(item.name).startswith("."))
        if self.search.only and names:
            return SubmissionLacksFile(self.search.only, names)
        return SubmissionLacksCode(self.search.file_types.languages, names)

    def _as_shown(self, file: File) -> str:
        return as_shown(PurePosixPath(self.shown, file.name).as_posix())


def _without_code(student: Student, file: str, problem: Message) -> Source:
    return Source(name=student.name, file=file, sha256="", student=student, problem=problem)


def _place_of(folder: str) -> str:
    """A sort key that puts `week9.zip` before `week9 late.zip`, and that before `week10.zip`."""
    name = folder.casefold().replace(".zip", "")
    return re.sub(r"\d+", lambda number: sortable(number[0]), name)


def _besides(owned: list[HandedIn], files: list[File]) -> list[File]:
    taken = {item.file for item in owned}
    return [file for file in files if file not in taken]


def _by_student(items: Iterable[HandedIn]) -> list[list[HandedIn]]:
    work = defaultdict(list)
    for item in items:
        work[item.student.key].append(item)
    return list(work.values())


def _top_folders_without(wanted: list[File], files: list[File]) -> list[File]:
    with_a_file = {file.name.partition("/")[0] for file in wanted}
    top_folders = [file for file in files if file.name.endswith("/") and file.name.count("/") == 1]
    return [folder for folder in top_folders if folder.name.removesuffix("/") not in with_a_file]


def _last_part(name: str) -> str:
    return name.rpartition("/")[2]
