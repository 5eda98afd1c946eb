"""Where strategies come from. A source is inert data: only a child process runs it."""

import hashlib
import os
import re
import sys
import unicodedata
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tournament.messages.places import Place
from tournament.pig.decisions import Decisions
from tournament.submissions.notebooks import Cells, script_of
from tournament.support.decoding import decode

MAX_FILE_BYTES = 20 * 2**20
KEY_LENGTH = 16
CODE_ENDING = re.compile(r"(\.py|\.java)+(\.txt)?$|\.ipynb$", re.IGNORECASE)


class Student(NamedTuple):
    """Somebody who handed in work, or who is on the roster. Make one with `new_student`."""

    name: str  # For showing only. Two students may share it, and a roster may change it.
    id: str | None = None
    late: bool = False
    key: str = ""  # Tells students apart. It is the same in every run of the same files.

    def row(self) -> dict[str, str | bool | None]:
        """Returns what the results show of a student, which does not include the key."""
        return {"name": self.name, "id": self.id, "late": self.late}


def new_student(name: str, id: str | None = None, *, late: bool = False) -> Student:
    """Makes a student, whose key comes from the name and the id under which they were found."""
    key = sha256_of(ascii((name, id)).encode())[:KEY_LENGTH]
    return Student(name, id, late, key)


@dataclass(frozen=True, kw_only=True)
class Source:
    name: str  # What it enters as, unless it names its own strategies.
    file: str | None = None  # As the user knows it. None for a built-in.
    sha256: str
    path: str = ""  # Where its code is, as tracebacks show it.
    problem: str = ""  # Why it could not even be read.
    student: Student | None = None  # As the download has them.
    order: str = ""  # Of a student's files, the newest has the highest.
    cells: Cells = ()  # If it is a notebook.
    submission: str = ""  # A folder around it in which everything is its student's.
    settings: str = ""  # Those of a partial, as they follow its name: ":limit=25".

    @property
    def is_built_in(self) -> bool:
        return not (self.file or self.student or isinstance(self, ObjectSource | ArraySource))

    def place(self, line: int) -> Place:
        """A line of its code, as its author would find it."""
        for first, cell in reversed(self.cells):
            if first <= line:
                return Place(line - first + 1, cell=cell)
        return Place(line)


@dataclass(frozen=True, kw_only=True)
class FileSource(Source):
    text: str = field(repr=False)
    root: str  # The folder that it was found in, whose files no entrant may change.
    visible: frozenset[Path] = field(default=frozenset(), repr=False, compare=False)  # Sandboxed.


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


def is_java(file: str) -> bool:
    return file.lower().endswith((".java", ".java.txt"))


def is_users_module(module: object) -> bool:
    """Whether it is the user's own code, as opposed to part of Python or an installed package."""
    namespace = getattr(module, "__dict__", {})
    file, package = namespace.get("__file__"), str(namespace.get("__name__")).partition(".")[0]
    if not isinstance(file, str) or package in sys.stdlib_module_names or package == "tournament":
        return False
    return file.lower().endswith(".py") and not {"site-packages", "dist-packages"} & set(
        Path(file).parts
    )


def sha256_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def spelling(name: str) -> str:
    """The one spelling of a name: hyphens for underscores, and accents composed."""
    return unicodedata.normalize("NFC", valid_text(name)).replace("_", "-")


def valid_text(name: str) -> str:
    """A file name in some legacy encoding reaches Python as surrogates, which cannot be saved."""
    return decode(os.fsencode(name)) if re.search("[\udc80-\udcff]", name) else name


def as_shown(path: Path | str) -> str:
    """A path as the user would type it: from the working folder, if it is within."""
    absolute = Path(os.path.abspath(path))
    if absolute.is_relative_to(Path.cwd()):
        path = absolute.relative_to(Path.cwd())
    return valid_text(Path(path).as_posix())


def may_offer_by_name(source: Source) -> bool:
    """Whether it has hooks, and so may offer strategies that are not named after it."""
    if not isinstance(source, FileSource):
        return not source.problem
    try:
        with warnings.catch_warnings(action="ignore"):
            names = compile(source.text, source.path, "exec", dont_inherit=True).co_names
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return not {"hookimpl", "tournament_strategies", "tournament_strategy_named"}.isdisjoint(names)


def read_file(path: Path, file: str | None, root: Path | None = None, name: str = "") -> FileSource:
    """`name` is the file's own, if it could not be saved under that."""
    data, problem, name = b"", "", name or path.name
    try:
        if not path.is_file():
            problem = "it is a broken link, or not an ordinary file."
        elif path.stat().st_size > MAX_FILE_BYTES:
            problem = f"it is larger than {MAX_FILE_BYTES // 2**20} MB."
        else:
            data = path.read_bytes()
    except OSError as error:
        problem = f"it cannot be read: {error.strerror}."
    text, cells = decode(data), Cells()
    if name.lower().endswith(".ipynb") and not problem:
        try:
            text, cells = script_of(text)
        except ValueError as error:
            text, problem = "", str(error)
    return FileSource(
        name=spelling(CODE_ENDING.sub("", name) or name),
        file=file,
        sha256=sha256_of(data),
        path=os.path.join(os.path.realpath(path.parent), path.name),
        problem=problem,
        cells=cells,
        text=text,
        root=os.path.realpath(root or path.parent),
    )
