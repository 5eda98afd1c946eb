"""Finds the strategy files in a folder or a .zip, and the files that only look like them."""

import os
import re
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from tournament.submissions.downloads import Handed, recognise
from tournament.submissions.not_code import peek, why_not_entered
from tournament.submissions.sources import CODE_ENDING, Source, Student, as_shown, read_file
from tournament.submissions.unpacking import File, Listing, Tree
from tournament.support.errors import flag
from tournament.support.text import listed

LOCAL_FOLDER = "strategies"


class Skipped(NamedTuple):
    """Something that may be a submission, but does not enter."""

    path: str
    file: str
    why: str
    student: Student | None = None


class Contents(NamedTuple):
    sources: list[Source]  # A student with no Python or Java file has one that says what is wrong.
    skipped: list[Skipped]


@dataclass(frozen=True)
class Search:
    scratch_folder: Callable[[], Path]
    strategy: re.Pattern[str]  # What defines one.
    only: str | None = None  # A pattern for the names of the files that enter.
    student_in: Callable[[Sequence[str]], Student | None] = lambda parts: None
    follows_links: bool = True
    owners: dict[Path, Student] = field(default_factory=dict)  # Filled in, for the sandbox.

    def __call__(self, path: Path, shown: str) -> Contents:
        """All within `path`, which the user knows as `shown`."""
        files, found = Listing(self.scratch_folder, self.follows_links).of(path), Contents([], [])
        handed = recognise(files, path.resolve().name)
        copies = self.scratch_folder() if handed else path
        for number, own in enumerate(_by_student(handed)):
            folder = copies / str(number)
            self._add_student(list(_copied(own, folder)), folder, shown, found)
        taken, named, loose = {each.file for each in handed}, [], []
        for file in (file for file in files if file not in taken):
            if student := self.student_in(file.name.split("/")):
                named.append(Handed(student, file, file.name))
            else:
                loose.append(file)
        for own in _by_student(named):  # These have their own names, so they stay where they are.
            folders = [each.file.path for each in own if each.name.endswith("/")]
            self._add_student(own, folders[0] if folders else None, shown, found)
        if not self.follows_links:
            self.owners.update((each.file.path.resolve(), each.student) for each in handed + named)
        self._add_loose(loose, shown, found)
        return found

    def _add_loose(self, files: list[File], shown: str, found: Contents) -> None:
        wanted = [file for file in files if self._is_wanted(file.name)]
        for file in wanted:
            self._add(file, file.name, shown, None, found)
        entered = {file.name.partition("/")[0] for file in wanted}
        for file in files if self.only and wanted else ():
            folder, slash, within = file.name.partition("/")
            if slash and not within and folder not in entered:
                why = f"it has no file named {self.only}"
                found.skipped.append(Skipped(str(file.path), _known_as(file, shown), why))

    def _add_student(
        self, own: list[Handed], folder: Path | None, shown: str, found: Contents
    ) -> None:
        student = own[0].student._replace(late=any(each.student.late for each in own))
        files = [each for each in own if each.name and not each.name.endswith("/")]
        theirs = Contents([], [])
        for each in files:
            if self._is_wanted(each.name, each.unmarked):
                self._add(each.file, each.unmarked or each.name, shown, student, theirs, each.order)
        for source in theirs.sources:
            is_within = folder and folder.resolve() in Path(source.path).parents
            found.sources.append(
                replace(source, submission=os.path.realpath(folder or "") * bool(is_within))
            )
        if theirs.sources:
            found.skipped.extend(theirs.skipped)
            return
        names = [each.name for each in files if not _base(each.name).startswith(".")]
        some = listed([*names[:5], "others"] if len(names) > 6 else names or ["nothing"])
        file = _known_as((files or own)[0].file, shown)
        if theirs.skipped:
            file, why = theirs.skipped[0].file, theirs.skipped[0].why
            found.skipped.extend(theirs.skipped[1:])
        elif self.only and names:
            why = f"{flag('file')} wants {self.only}, but the submission has {some}"
        else:
            why = f"the submission has no Python or Java file. It has {some}"
        found.sources.append(
            Source(name=student.name, file=file, sha256="", student=student, problem=f"{why}.")
        )

    def _is_wanted(self, *names: str) -> bool:
        if not self.only:
            return True
        pattern = PurePosixPath(self.only.casefold().replace("\\", "/"))
        spellings = {n.casefold() for name in names for n in (name, CODE_ENDING.sub("", name))}
        files = [PurePosixPath(name) for name in spellings if name and not name.endswith("/")]
        return any(file.name == str(pattern) or file.match(str(pattern)) for file in files)

    def _add(
        self,
        file: File,
        name: str,
        shown: str,
        student: Student | None,
        found: Contents,
        order: str = "",
    ) -> None:
        name, why = _base(name), file.problem
        if CODE_ENDING.search(name) and not name.startswith(("_", ".")):
            source = read_file(file.path, _known_as(file, shown), file.root, name)
            source = replace(source, student=student, order=order)
            source = replace(source, problem=f"{why}.", text="") if why else source
            # A notebook may well be one that runs the tournament.
            if not source.cells or student or self.strategy.search(source.text):
                found.sources.append(source)
                return
            why = "it is a notebook that defines no strategy"
        if why := why or (name and why_not_entered(name, file.path, self.strategy)):
            real = os.path.join(os.path.realpath(file.path.parent), file.path.name)
            found.skipped.append(Skipped(real, _known_as(file, shown), why, student))


def _by_student(handed: Iterable[Handed]) -> Iterable[list[Handed]]:
    students: defaultdict[object, list[Handed]] = defaultdict(list)
    for each in handed:
        students[each.student.name, each.student.id].append(each)
    return students.values()


def _copied(own: list[Handed], folder: Path) -> Iterable[Handed]:
    """In a folder of their own, under the names that the student gave them. The newest has first
    pick. Only a data file might really have been called `table-1.csv`, so it gets both names,
    unless there is a `table.csv` too and their code speaks of `table-`."""
    folder.mkdir()
    tree, names = Tree(folder), {each.name for each in own}
    has_repeats = any(each.unmarked != each.name for each in own)
    code = "".join(peek(e.file.path) for e in own if has_repeats and CODE_ENDING.search(e.name))
    for each in sorted(own, key=lambda each: each.order, reverse=True):
        if not each.name or each.name.endswith("/") or each.file.problem:
            yield each
            continue
        is_code = CODE_ENDING.search(each.name)
        is_apart = each.unmarked in names and f"{PurePosixPath(each.unmarked).stem}-" in code
        spare = [] if is_code or is_apart or each.unmarked in ("", each.name) else [each.unmarked]
        try:
            for name in [*spare, each.unmarked if is_code else each.name]:
                path = tree.place(name.split("/"))
                shutil.copyfile(each.file.path, path)
            yield each._replace(file=each.file._replace(path=path, root=folder))
        except OSError as error:
            why = f"it cannot be read ({error.strerror or 'it is not an ordinary file'})"
            yield each._replace(file=each.file._replace(problem=why))


def _base(name: str) -> str:
    return name.rpartition("/")[2]


def _known_as(file: File, shown: str) -> str:
    return as_shown(PurePosixPath(shown, file.name).as_posix())
