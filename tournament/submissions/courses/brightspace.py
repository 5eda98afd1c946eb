"""Brightspace gives each attempt a folder: `51001-9100 - Ann Ash - Mar 1, 2026 905 PM`.

The numbers are the user's and the assignment's. In a flat download, ` - ` follows in place of `/`.
"""

import re

from tournament.submissions.courses.system import CourseSystem, Download, HandedIn, handed_in

_NO_DASH = r"(?:(?! - )[^/])"
_PATH_END = (
    r"(?P<id>\d+)-\d+ - (?P<name>[^/]+?) - "
    rf"(?P<when>{_NO_DASH}*?\b20\d\d\b{_NO_DASH}*)(?:/| - )(?P<file>.*)"
)

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(?P<day>\d\d?)"
_YEAR = r"(?P<year>\d{4})"
_CLOCK = r"(?P<hour>\d\d?)\D?(?P<minute>\d\d)\s?(?:(?P<half>[ap])\.?m\.?)?"
_TIMES = (
    re.compile(rf"{_MONTH} {_DAY},? {_YEAR},? {_CLOCK}"),
    re.compile(rf"{_DAY} {_MONTH},? {_YEAR},? {_CLOCK}"),
)
_HOURS_IN_HALF = 12


def _read(download: Download) -> list[HandedIn]:
    """If a time cannot be read, none of that student's attempts is taken to be the latest."""
    times = {match.parts["when"]: _time_in(match.parts["when"]) for match in download.matches}
    undated = {match.parts["id"] for match in download.matches if not times[match.parts["when"]]}
    files = []
    for match in download.matches:
        id = match.parts["id"]
        order = "" if id in undated else times[match.parts["when"]]
        files.append(handed_in(match, match.parts["name"], id)._replace(order=order))
    return files


BRIGHTSPACE = CourseSystem("Brightspace", _PATH_END, _read, takes_feedback=True, order_is_time=True)


def _time_in(text: str) -> str:
    """Writes a time so that a later one sorts higher. Returns "" if it is not in English."""
    for pattern in _TIMES:
        if time := pattern.fullmatch(text.lower()):
            hour = int(time["hour"])
            if time["half"]:
                hour = hour % _HOURS_IN_HALF + (_HOURS_IN_HALF if time["half"] == "p" else 0)
            month = _MONTHS.index(time["month"]) + 1
            return f"{time['year']}-{month:02}-{int(time['day']):02}-{hour:02}-{time['minute']}"
    return ""
