"""Canvas names a file `ashann_LATE_101_9001_pig.py`: the student, their id, and the attachment's.

A download has each student's current attempt only, so attachment ids give no age within it.
Anyone might name a file `hold_20_25_v2.py`, so the pattern alone does not prove a download.
"""

import re

from tournament.submissions.courses.system import (
    CourseSystem,
    Download,
    HandedIn,
    PathMatch,
    handed_in,
)

_PATH_END = (
    r"(?P<name>[^/]*?)(?P<late>_?LATE)?(?:_anon)?_"
    r"(?P<id>\d+|(?<=[/_]anon_)[A-Za-z0-9]{5})_"
    r"(?:(?P<order>\d+)_|(?=(?:text|link)\.html$))"  # Typed text and links are no attachments.
    r"(?P<file>.+)"
)

_ANONYMOUS = {"", "anon", "LATE_anon"}
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
# A second pig.py becomes pig-1.py. The mark goes before the last dot or the first.
_REPEATS = (
    re.compile(rf"([^/]+)-{_UUID}(\.[^/]+|)"),
    re.compile(r"([^/]+)-\d{1,2}(\.\w+)"),
    re.compile(r"([^/.]+)-\d{1,2}(\.[^/]+|)"),
)

_MIN_ATTACHMENT_DIGITS = 4
_MAX_DIGITS_IN_FOLDER = 6
_YEAR = r"20\d\d"
_DAY = r"(?:0[1-9]|1[0-2])[0-3]\d|[0-3]\d(?:0[1-9]|1[0-2])"
_DATE = rf"{_YEAR}(?:{_DAY})|(?:{_DAY}){_YEAR}"
# These are tried on both numbers, as in "101_9001". No id starts with a zero.
_DATED = re.compile(rf"0\d*_\d*|\d+_0\d*|{_YEAR}_(?:{_DAY})|(?:{_DATE})_\d*|\d+_(?:{_DATE})")
_YEAR_OR_ROUND = re.compile(rf"{_YEAR}\d{{0,2}}|\d+000")


def _read(download: Download) -> list[HandedIn]:
    matches = _without_strays(download.matches)
    if not _is_canvas(download._replace(matches=matches)):
        return []
    return [_handed_in(match) for match in matches]


CANVAS = CourseSystem(
    "Canvas", _PATH_END, _read, is_loose=True, takes_feedback=True, order_is_age=False
)


def _handed_in(match: PathMatch) -> HandedIn:
    name, id = match.parts["name"], match.parts["id"]
    is_late = bool(match.parts["late"]) or name == "LATE_anon"
    if name in _ANONYMOUS:
        name = f"anon-{id}"
    file = handed_in(match, name, id, late=is_late)
    return file._replace(original_name=_without_mark(file.name))


def _without_mark(name: str) -> str:
    for pattern in _REPEATS:
        if repeat := pattern.fullmatch(name):
            return repeat[1] + repeat[2]
    return name


def _without_strays(matches: list[PathMatch]) -> list[PathMatch]:
    """Beside a class's files, the teacher's own `hold_20_25_v2.py` is no student's."""
    lengths = sorted(len(match.parts["order"]) for match in matches if match.parts["order"])
    if not lengths or lengths[len(lengths) // 2] < _MIN_ATTACHMENT_DIGITS:
        return matches
    shortest = _MIN_ATTACHMENT_DIGITS - 1  # A new site's ids may just have passed 999.
    return [match for match in matches if not 0 < len(match.parts["order"]) < shortest]


def _is_canvas(download: Download) -> bool:
    """Says whether files that fit the pattern are from Canvas, by the first case that applies."""
    matches = download.matches
    if _has_canvas_words(matches):
        return _has_long_attachment_ids(matches) or _fills_its_folder(download)
    if _are_dated(matches) or _has_more_names_than_ids(matches):
        return False
    if _has_one_year_for_all(matches):
        return False
    if len(_values(matches, "name")) > 1:  # It looks like a class.
        return _has_long_attachment_ids(matches) or _fills_its_folder(download)
    # It is one student's work, or somebody's numbered files.
    if _look_home_made(matches) or _is_a_folder(matches):
        return False
    return _has_long_attachment_ids(matches) and _fills_its_folder(download)


def _values(matches: list[PathMatch], part: str) -> set[str]:
    return {match.parts[part] for match in matches}


def _has_canvas_words(matches: list[PathMatch]) -> bool:
    return _values(matches, "name") <= _ANONYMOUS or any(_values(matches, "late"))


def _are_dated(matches: list[PathMatch]) -> bool:
    return all(_DATED.fullmatch(f"{m.parts['id']}_{m.parts['order']}") for m in matches)


def _has_more_names_than_ids(matches: list[PathMatch]) -> bool:
    return len(_values(matches, "name")) > len(_values(matches, "id"))


def _has_one_year_for_all(matches: list[PathMatch]) -> bool:
    """No two students share an attachment, so the 2026 in cs_101_2026 and cs_102_2026 is a year."""
    [order, *others] = _values(matches, "order")
    return not others and bool(_YEAR_OR_ROUND.fullmatch(order))


def _look_home_made(matches: list[PathMatch]) -> bool:
    """Canvas writes names in lower case, and its ids are not all years or round numbers."""
    has_capitals = any(name != name.lower() for name in _values(matches, "name"))
    return has_capitals or all(map(_YEAR_OR_ROUND.fullmatch, _values(matches, "order")))


def _is_a_folder(matches: list[PathMatch]) -> bool:
    """Canvas has no folders. One with a long number may be an attachment that was unpacked."""
    for match in matches:
        top, slash, _ = match.parts["file"].partition("/")
        is_folder = slash and not top.lower().endswith(".zip")
        if not is_folder or len(match.parts["order"]) > _MAX_DIGITS_IN_FOLDER:
            return False
    return True


def _has_long_attachment_ids(matches: list[PathMatch]) -> bool:
    return all(len(id) >= _MIN_ATTACHMENT_DIGITS for id in _values(matches, "order") if id)


def _fills_its_folder(download: Download) -> bool:
    """Most of what is in the folder fits the pattern. A zip counts once, whatever it holds."""
    entries = [name for name in download.entries if not name.startswith((".", "_"))]
    return len({match.entry for match in download.matches}) > len(entries) / 2
