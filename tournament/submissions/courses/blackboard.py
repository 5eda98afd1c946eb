"""Blackboard names a file `Pig_aash_attempt_2026-03-01-10-00-00_pig.py`.

Each attempt also has a receipt, whose name ends in `.txt` straight after the time.
"""

import re

from tournament.submissions.courses.system import (
    CourseSystem,
    Download,
    HandedIn,
    PathMatch,
    handed_in,
)
from tournament.submissions.reading import peek
from tournament.support.text import shared_length

_PATH_END = (
    r"(?P<name>[^/]+?_[^/]+?)_attempt_(?P<order>\d{4}(?:-\d\d){5})"  # The assignment, and the user.
    r"(?:\.txt|_(?P<file>.+))"
)

_USER_ON_RECEIPT = re.compile(r"Name:.*\((.+)\)\s*$", re.MULTILINE)


def _read(download: Download) -> list[HandedIn]:
    assignment_words = _words_in_assignment(download.matches)
    files = []
    for match in download.matches:
        words = match.parts["name"].split("_")
        user = "_".join(words[assignment_words:]) if assignment_words else words[-1]
        files.append(handed_in(match, user, user))
    return files


BLACKBOARD = CourseSystem("Blackboard", _PATH_END, _read, order_is_time=True)


def _words_in_assignment(matches: list[PathMatch]) -> int:
    """Finds where the user name starts, since both it and the assignment may have underscores.

    The assignment is what everyone has in common, unless a receipt shows it to be shorter.
    """
    in_common = shared_length([match.parts["name"].split("_")[:-1] for match in matches])
    receipts = [match for match in matches if not match.parts["file"]]
    if not receipts:
        return in_common
    name = receipts[0].parts["name"]
    user = _USER_ON_RECEIPT.match(peek(receipts[0].file.path))
    if user and name.endswith(f"_{user[1]}"):
        return min(in_common, name.removesuffix(user[1]).count("_"))
    return in_common
