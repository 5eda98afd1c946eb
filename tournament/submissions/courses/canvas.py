"""Canvas names a file `ashann_LATE_101_9001_pig.py`: the student, their id, and the attachment's.

Anyone might name a file `hold_20_25_v2.py`, so the pattern alone does not prove a download.
"""

import re

from tournament.submissions.courses.system import Download, HandedIn, Match, handed_in

PATH_END = (
    r"(?P<name>[^/]*?)(?P<late>_?LATE)?(?:_anon)?_(?P<id>\d+)_"
    r"(?:(?P<order>\d+)_|(?=(?:text|link)\.html$))"  # Typed text and links are no attachments.
    r"(?P<file>.+)"
)

_ANONYMOUS = {"", "anon", "LATE_anon"}
_REPEAT = re.compile(r"^([^/]+)-\d{1,2}(\.\w+)$")  # A second pig.py becomes pig-1.py.
_MIN_ATTACHMENT_DIGITS = 4
_YEAR_DIGITS = 4


def read(download: Download) -> list[HandedIn]:
    if not _is_canvas(download):
        return []
    return [_handed_in(match) for match in download.matches]


def _handed_in(match: Match) -> HandedIn:
    name, id = match.parts["name"], match.parts["id"]
    is_late = bool(match.parts["late"]) or name == "LATE_anon"
    if name in _ANONYMOUS:
        name = f"anon-{id}"
    file = handed_in(match, name, id, late=is_late)
    return file._replace(original_name=_REPEAT.sub(r"\1\2", file.name))


def _is_canvas(download: Download) -> bool:
    """Tries these cases in order."""
    matches = download.matches
    if _has_more_names_than_ids(matches):
        return False
    if _looks_like_a_class(matches):
        return _has_long_attachment_ids(matches) or _fills_its_folder(download)
    if _is_one_dated_folder(matches):
        return False
    # It is one student's work, or somebody's numbered files.
    return _has_long_attachment_ids(matches) and _fills_its_folder(download)


def _values(matches: list[Match], part: str) -> set[str]:
    return {match.parts[part] for match in matches}


def _has_more_names_than_ids(matches: list[Match]) -> bool:
    return len(_values(matches, "name")) > len(_values(matches, "id"))


def _looks_like_a_class(matches: list[Match]) -> bool:
    """It has several names, or one of Canvas's own words."""
    names = _values(matches, "name")
    return len(names) > 1 or names <= _ANONYMOUS or any(_values(matches, "late"))


def _is_one_dated_folder(matches: list[Match]) -> bool:
    """Everything is within a folder or a zip that has a name like cs_101_2026_pig."""
    return all(
        "/" in match.parts["file"] and len(match.parts["order"]) <= _YEAR_DIGITS
        for match in matches
    )


def _has_long_attachment_ids(matches: list[Match]) -> bool:
    return all(len(id) >= _MIN_ATTACHMENT_DIGITS for id in _values(matches, "order") if id)


def _fills_its_folder(download: Download) -> bool:
    """Most of what is in the folder fits the pattern. A zip counts once, whatever it holds."""
    attachments = {
        (parts["name"], parts["id"], parts["order"], parts["file"].partition("/")[0])
        for _, parts, _ in download.matches
    }
    entries = [name for name in download.entries if not name.startswith((".", "_"))]
    return len(attachments) > len(entries) / 2
