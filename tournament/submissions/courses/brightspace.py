"""Brightspace gives each attempt a folder: `51001-9100 - Ann Ash - Mar 1, 2026 905 PM`.

The numbers are the user's and the assignment's. In a flat download, ` - ` follows in place of `/`.
"""

import re
import unicodedata

from tournament.submissions.courses.system import CourseSystem, Download, HandedIn, handed_in
from tournament.submissions.spellings import plain_letters

_NO_DASH = r"(?:(?! - )[^/])"
_PATH_END = (
    r"(?P<id>\d+)-\d+ - (?P<name>[^/]+?) - "
    rf"(?P<when>{_NO_DASH}*?\b20\d\d\b{_NO_DASH}*)(?:/| - )(?P<file>.*)"
)

# In English, French, Spanish, Portuguese, Italian, German and Dutch. A date may cut them short.
_MONTHS = (
    "january janvier enero janeiro gennaio januari",
    "february fevrier febrero fevereiro febbraio februari",
    "march mars marzo marco marz mrz maart mrt",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juin junio junho giugno",
    "july juillet julio julho luglio",
    "august aout agosto augustus",
    "september septembre septiembre setembro settembre",
    "october octobre octubre outubro ottobre oktober",
    "november novembre noviembre novembro",
    "december decembre diciembre dezembro dicembre dezember",
)
_MONTH = r"(?P<month>[^\W\d_]{3,})\.?"
_DAY = r"(?P<day>\d\d?)"
_YEAR = r"(?P<year>\d{4})"
_CLOCK = r"(?P<hour>\d\d?)\D?(?P<minute>\d\d)\s?(?:(?P<half>[ap])\.? ?m\.?)?"
_TIMES = (
    re.compile(rf"{_MONTH} {_DAY},? {_YEAR},? {_CLOCK}"),
    re.compile(rf"{_DAY}\.? (?:de )?{_MONTH},? (?:de )?{_YEAR},? {_CLOCK}"),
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


BRIGHTSPACE = CourseSystem(
    "Brightspace", _PATH_END, _read, takes_feedback=True, has_internal_ids=True, order_is_time=True
)


def _time_in(text: str) -> str:
    """Writes a time so that a later one sorts higher. Returns "" if it cannot be read."""
    for pattern in _TIMES:
        time = pattern.fullmatch(unicodedata.normalize("NFKC", text).lower())
        if time and (month := _month_called(time["month"])):
            hour = int(time["hour"])
            if time["half"]:
                hour = hour % _HOURS_IN_HALF + (_HOURS_IN_HALF if time["half"] == "p" else 0)
            return f"{time['year']}-{month:02}-{int(time['day']):02}-{hour:02}-{time['minute']}"
    return ""


def _month_called(word: str) -> int | None:
    for number, names in enumerate(_MONTHS, 1):
        if any(name.startswith(plain_letters(word)) for name in names.split()):
            return number
    return None
