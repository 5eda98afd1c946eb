"""Tells whose each file is in a download from a course's website, and what they called it."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from tournament.submissions.not_code import peek
from tournament.submissions.sources import MAX_FILE_BYTES, Student, new_student
from tournament.submissions.unpacking import File
from tournament.support.decoding import decode
from tournament.support.errors import TournamentError
from tournament.support.text import shared_length

# The end of a submission's path. `file` is the student's own name for it, and `order` says which
# is newer. The first system that matches has the file.
SYSTEMS = {
    "Moodle": r"(?P<name>[^/]+?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)(?:_?/|_)(?P<file>.*)",  # noqa: E501
    "Blackboard": r"(?P<name>[^/]+_[^/]+)_attempt_(?P<order>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))",  # noqa: E501
    "GitHub Classroom": r"(?P<slug>[^/]+)-submissions(?:\.zip)?/(?P=slug)-(?!submissions(?:\.zip)?/)(?P<name>[^/]+)/(?P<file>.*)",  # noqa: E501
    "Gradescope": r"(?P<name>submission_\d+)/(?P<file>.*)",
    "Canvas": r"(?P<name>[^/]*?)(?P<late>_?LATE)?(?:_anon)?_(?P<id>\d+)_(?:(?P<order>\d+)_|(?=(?:text|link)\.html$))(?P<file>.+)",  # noqa: E501
}
GRADESCOPE_NAMES = "submission_metadata.yml"

_PATTERNS = {name: re.compile(rf"(?:^|/)(?:{end})$", re.DOTALL) for name, end in SYSTEMS.items()}
_NOTHING = ("", "~", "null")  # In YAML.
_REPEAT = re.compile(r"^([^/]+)-\d{1,2}(\.\w+)$")  # Canvas's mark on a name that it has seen.


class Handed(NamedTuple):
    """A file that a student handed in. With no name, it only shows that there is such a student."""

    student: Student
    file: File
    name: str = ""
    order: str = ""
    unmarked: str = ""  # Its name without the mark of a repeat, if it may have one.


def may_be_handed_in(name: str) -> bool:
    return any(pattern.search(name) for pattern in _PATTERNS.values())


def recognise(files: Sequence[File], root: str) -> list[Handed]:
    """`root` is the name of the folder or zip that was listed, which may be part of a pattern."""
    paths, handed = {f"{root}/{file.name}": file for file in files}, []
    entries = defaultdict(set)
    for path in paths:
        folder, _, name = path.rstrip("/").rpartition("/")
        entries[folder].update([] if name.startswith((".", "_")) else [name])
    for system, pattern in _PATTERNS.items():
        downloads = defaultdict(list)
        for path, file in paths.items():
            # Many a folder's name looks like Canvas's, so each depth is judged in its turn.
            start = len(root) * (system == "Canvas")
            while match := pattern.search(path, start):
                downloads[path[: match.start()]].append((file, match.groupdict("")))
                start = match.start() + 1 if system == "Canvas" else len(path)
        for folder in sorted(downloads, key=lambda folder: folder.count("/")):
            matches = [each for each in downloads[folder] if f"{root}/{each[0].name}" in paths]
            if not matches or (
                system == "Canvas" and not _is_canvas(matches, len(entries[folder]))
            ):
                continue
            if system == "Blackboard":
                _drop_the_assignment(matches)
            if system != "Gradescope":
                found = [_handed(file, parts, system) for file, parts in matches]
            elif names := paths.get(f"{folder}/{GRADESCOPE_NAMES}"):
                found = list(_from_gradescope(matches, names))
            elif re.search(r"assignment_\d+_export", folder):
                raise TournamentError(f"{folder} lacks {GRADESCOPE_NAMES}, which has the names.")
            else:
                continue
            handed += found
            for each in found:
                paths.pop(f"{root}/{each.file.name}", None)
    return handed


def _handed(file: File, parts: dict[str, str], system: str) -> Handed:
    name, number = parts["name"], parts.get("id", parts["name"])
    if system == "Canvas" and name in ("", "anon", "LATE_anon"):
        name = f"anon-{number}"
    is_late = bool(parts.get("late")) or parts["name"] == "LATE_anon"
    student = new_student(unicodedata.normalize("NFC", name), number, late=is_late)
    unmarked = _REPEAT.sub(r"\1\2", parts["file"]) if system == "Canvas" else parts["file"]
    return Handed(student, file, parts["file"], parts.get("order", "").zfill(20), unmarked)


def _is_canvas(matches: list[tuple[File, dict[str, str]]], entries: int) -> bool:
    """Anyone might name a file `hold_20_25_v2.py`, so two of three signs are needed."""
    found = {(p["name"], p["id"], p["order"], p["file"].partition("/")[0]) for _, p in matches}
    names, ids = {name for name, *_ in found}, {number for _, number, *_ in found}
    attachments = [order for _, _, order, _ in found if order]
    is_late = any(parts["late"] for _, parts in matches)
    is_telling = len(names) > 1 or names <= {"", "anon", "LATE_anon"} or is_late
    if not is_telling and all(
        "/" in parts["file"] and len(parts["order"]) < 5 for _, parts in matches
    ):
        return False  # It is one folder or zip, like cs_101_2026_pig.
    is_long = all(len(number) > 3 for number in attachments)
    is_most = 2 * len(found) > entries
    return len(ids) >= len(names) and is_telling + is_long + is_most >= 2


def _drop_the_assignment(matches: list[tuple[File, dict[str, str]]]) -> None:
    """Both it and a user name may have underscores. A receipt has the user name; failing that,
    the assignment is what is the same for everyone."""
    names = [parts["name"].split("_") for _, parts in matches]
    shared = shared_length([words[:-1] for words in names])
    receipt = next((each for each in matches if not each[1]["file"]), None)
    user = receipt and re.match(r"Name:.*\((.+)\)\s*$", peek(receipt[0].path), re.MULTILINE)
    if receipt and user and receipt[1]["name"].endswith(f"_{user[1]}"):
        shared = min(shared, receipt[1]["name"].removesuffix(user[1]).count("_"))
    for (_, parts), words in zip(matches, names, strict=True):
        parts["name"] = "_".join(words[shared or -1 :])


def _from_gradescope(matches: list[tuple[File, dict[str, str]]], names: File) -> Iterator[Handed]:
    """Each member of a group has the group's files."""
    folders = defaultdict(list)
    for file, parts in matches:
        folders[parts["name"]].append((file, parts["file"]))
    submitters = _submitters(names)
    for folder in sorted({*folders, *submitters}):
        for student in submitters.get(folder) or [new_student(folder)]:
            for file, name in folders.get(folder, [(names, "")]):
                yield Handed(student, file, name, folder.rpartition("_")[2].zfill(20), name)


def _submitters(names: File) -> dict[str, list[Student]]:
    import yaml

    try:
        if names.path.stat().st_size > MAX_FILE_BYTES:
            raise ValueError(f"it is larger than {MAX_FILE_BYTES // 2**20} MB")
        # This loader leaves every value as text, so an id keeps its leading zeros.
        folders: Any = yaml.load(decode(names.path.read_bytes()), yaml.BaseLoader)
        people = [
            (
                folder,
                each[":name"].strip() or folder,
                each.get(":sid", "").strip(),
                each.get(":email"),
            )
            for folder, details in folders.items()
            for each in details[":submitters"]
        ]
        namesakes = Counter(name for _, name, _, _ in people)
        students = defaultdict(list)
        for folder, name, sid, email in people:
            spare = str(email or folder) if namesakes[name] > 1 else None  # Or two would be one.
            students[folder].append(new_student(name, spare if sid in _NOTHING else sid))
        return students
    except (KeyError, TypeError, AttributeError):
        why = "each submission should list its :submitters:, each with a :name:"
    except (yaml.YAMLError, OSError, ValueError, RecursionError) as error:
        why = " ".join(str(error).split())[:200]
    raise TournamentError(f"{names.name} cannot be read: {why}.")
