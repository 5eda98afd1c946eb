"""Where strategies come from. A source is inert data: only a child process runs it.

Every entrant's process imports this module, so it imports little.
"""

import hashlib
import os
import re
import unicodedata
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tournament.messages.message import Message
from tournament.messages.places import Place
from tournament.pig.decisions import Decisions
from tournament.submissions.notebooks import Cells
from tournament.support.decoding import decode

if TYPE_CHECKING:
    from tournament.submissions.submission import Submission

MEGABYTE = 2**20
MAX_FILE_BYTES = 20 * MEGABYTE
KEY_LENGTH = 16


class Student(NamedTuple):
    """Somebody who handed in work, or who is on the roster. Make one with `new_student`."""

    name: str  # For showing only. Two students may share it, and a roster may change it.
    id: str | None = None
    late: bool = False
    key: str = ""  # Tells students apart. It is the same in every run of the same files.
    # How the name of a file must start, for their course system to take it back as feedback.
    feedback_prefix: str = ""
    other_ids: tuple[str, ...] = ()  # From the roster, or from an earlier download.
    # Whether the id is a number of the course system's own, which a roster may have by chance.
    id_is_internal: bool = False
    is_from_roster: bool = False  # Otherwise the name and the id are a download's.
    assumed_group: str = ""  # A group whose work they were given, though no roster says so.

    @property
    def has_a_name(self) -> bool:
        """Whether their name is more than their id, as `aash` and `anon-101` are not."""
        return self.id not in (self.name, self.name.rpartition("-")[2])


def new_student(name: str, id: str | None = None, *, late: bool = False) -> Student:
    """Makes a student, whose key comes from the name and the id under which they were found."""
    key = sha256_of(ascii((name, id)).encode())[:KEY_LENGTH]
    return Student(name, id, late, key)


class Origin(NamedTuple):
    """The download, or the plain folder, that a student's work came in."""

    folder: str  # As the user knows it.
    system: str = ""  # The name of its course system, if it has one.
    has_lasting_ids: bool = True
    order_is_age: bool = True
    order_is_time: bool = False
    is_one_piece: bool = False  # If so, a student's files are not versions to choose among.


@dataclass(frozen=True, kw_only=True)
class Source:
    """Something that may offer strategies. A plain one stands for a student who has no code."""

    name: str  # What it enters as, unless it names its own strategies.
    file: str | None = None  # As the user knows it. None for a built-in.
    sha256: str
    path: str = ""  # Where its code is, as tracebacks show it.
    problem: Message | None = None  # Why it could not even be read.
    student: Student | None = None  # As the download has them.
    origin: Origin | None = None  # It has one if it has a student.
    order: str = ""  # Of a student's files, the newest has the highest, if its origin has ages.
    cells: Cells = ()  # If it is a notebook.
    has_legacy_encoding: bool = False  # If so, its text may have been misread.
    settings: str = ""  # Those of a partial, as they follow its name: ":limit=25".

    @property
    def is_built_in(self) -> bool:
        return not (self.file or self.student or isinstance(self, ObjectSource | ArraySource))

    @property
    def owner(self) -> str | None:
        """The key of the student whose it is, if it is anybody's."""
        return self.student.key if self.student else None

    def place(self, line: int) -> Place:
        """Returns a line of its code as its author would find it."""
        for first, cell in reversed(self.cells):
            if first <= line:
                return Place(line - first + 1, cell=cell)
        return Place(line)


@dataclass(frozen=True, kw_only=True)
class FileSource(Source):
    text: str = field(repr=False)
    root: str  # The folder that it was found in, whose files no entrant may change.
    # A built-in has none, and none is sent to an entrant's process.
    submission: "Submission | None" = field(default=None, repr=False, compare=False)

    @property
    def visible(self) -> frozenset[Path]:
        """The user's files that it may see. The first use may have to walk its folder."""
        return self.submission.visible_files if self.submission else frozenset([Path(self.path)])

    @property
    def own_folder(self) -> str | None:
        """A folder around it in which everything is its student's, if there is one."""
        return self.submission.own_folder if self.submission else None

    def is_code(self, path: Path) -> bool:
        """Says whether a file near it is code, in any language, and not data."""
        return self.submission is not None and self.submission.is_code(path)


@dataclass(frozen=True, kw_only=True)
class PackageSource(Source):
    entry_point: str  # "module" or "module:attribute"


@dataclass(frozen=True, kw_only=True)
class ObjectSource(Source):
    pickled: str = field(repr=False)  # In base 64.
    import_path: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class ArraySource(Source):
    decisions: Decisions = field(repr=False)
    policy: object = field(repr=False, compare=False)  # It also covers what is never reached.


def text_of(source: Source) -> str:
    """Returns a file's code, or "" for any other source."""
    return source.text if isinstance(source, FileSource) else ""


def with_lines_added(source: FileSource, text: str, below: int) -> FileSource:
    """Returns the source with a `text` that has grown just `below` a line, in that line's cell."""
    added = text.count("\n") - source.text.count("\n")
    cells = tuple((first + added if first > below else first, cell) for first, cell in source.cells)
    return replace(source, text=text, cells=cells, sha256=sha256_of(text.encode(errors="replace")))


def sha256_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def spelling(name: str) -> str:
    """Returns the one spelling of a name: hyphens for underscores, and accents composed."""
    return unicodedata.normalize("NFC", valid_text(name)).replace("_", "-")


def valid_text(name: str) -> str:
    """Mends a file name in a legacy encoding, whose surrogates could not be saved."""
    return decode(os.fsencode(name)) if re.search("[\udc80-\udcff]", name) else name


def as_shown(path: Path | str) -> str:
    """Writes a path as the user would type it: from the working folder, if it is within."""
    absolute = Path(os.path.abspath(path))
    if absolute.is_relative_to(Path.cwd()):
        path = absolute.relative_to(Path.cwd())
    return valid_text(Path(path).as_posix())
