"""Brings a run that an earlier version saved up to date, so that no other code need know of it.

Earlier versions kept some facts only in their sentences. This is the one module that reads those.
The patterns here describe what was released, so they must not follow later changes of wording.
"""

import re
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from tournament.records.commands import words_of
from tournament.records.rows import LoadedWith, RunFile, StudentRow, WarningRow
from tournament.support.text import shared_length

# A warning of one of these kinds speaks of its entrant alone.
_OWN_KINDS = {
    "none",
    "live",
    "unrepeatable",
    "discarded",
    "stopped",
    "one object",
    "chosen",
    "broken",
    "built-in",
    "for two",
    "shared out",
    "lacks",
}
# So does one that starts in one of these ways. Some had no kind, and in the earliest runs none had.
_OWN_OPENINGS = (
    r"returned None",
    r"played live",
    r"reads ",
    r"changed ",
    r"is one object",
    r"not entered",
    r"replaces the built-in",
    r"matches nobody",
    r"\*.* is given nothing",
    r"'\w+' is keyword-only",
    r"'\w+' always keeps",
    r"'\w+' is taken to be short for",
)
_TOO_SLOW = "it is slow enough that a table of its decisions would cost more"
_TWINS = re.compile(r"plays identically to (?P<names>.*), so they share", re.DOTALL)
_ENDLESS = re.compile(r"against .* games were stopped at the limit", re.DOTALL)
_IMPORTS = re.compile(r"(not entered: )?it only imports the strategy in (?P<file>.*)\.", re.DOTALL)
_SKIPPED_CODE = re.compile(r"not entered: (?!.* Hand in the )")
_CANVAS_FILE = re.compile(r"[^_/]+_(LATE_)?(?P<id>\d+)_\d+_")


class _Submission(NamedTuple):
    """A student's entrant. Its name is the only one in the run, and so serves as their key."""

    key: str
    file: str
    student: StudentRow


def bring_up_to_date(saved: RunFile) -> None:
    """Fill in whatever an older run lacks. A run that lacks nothing is left as it is."""
    if saved.loaded_with is None:
        saved.loaded_with = loaded_with(saved.command)
    if saved.built_in is None:
        saved.built_in = [row.name for row in saved.standings if not (row.file or row.student)]
    _add_margins_against_optimal(saved)
    _add_students_keys(saved)
    saved.entrants = [
        replace(entrant, is_live_by_speed=True) if entrant.why_live == _TOO_SLOW else entrant
        for entrant in saved.entrants
    ]
    for rejected in saved.rejected:
        if "others" not in rejected:
            rejected["others"] = _imported_files(rejected["reason"])
    submissions = _submissions_in(saved)
    for warning in saved.warnings:
        if "others" not in warning:
            _add_kind(warning)
            warning["others"] = _others_in(warning)
        if "owner" not in warning:
            warning["owner"] = _owner_of(warning, submissions)


def loaded_with(command: str) -> LoadedWith:
    """Work out how a run's entrants were loaded from the command that repeats it."""
    words = words_of(command)
    word_after = dict(pairwise(words))
    return LoadedWith(
        entry=word_after.get("--entry"),
        sandbox="--sandbox" in words,
        classpath=word_after.get("--classpath"),
    )


def _add_margins_against_optimal(saved: RunFile) -> None:
    """The earliest runs have a "Vs optimal" only where it is exact."""
    for row in saved.standings:
        if row.vs_optimal is not None and row.vs_optimal_margin is None:
            row.vs_optimal_margin = 0.0


def _add_students_keys(saved: RunFile) -> None:
    with_students = {row.name for row in saved.standings if row.student}
    for place, entrant in enumerate(saved.entrants):
        if entrant.name in with_students and not entrant.owner:
            saved.entrants[place] = replace(entrant, owner=entrant.name)
    for rejected in saved.rejected:
        rejected.setdefault("owner", rejected["name"] if rejected.get("student") else None)


def _submissions_in(saved: RunFile) -> list[_Submission]:
    keys = {entrant.name: entrant.owner for entrant in saved.entrants}
    submissions = []
    for row in saved.standings:
        key = keys.get(row.name)
        if row.student and key:
            submissions.append(_Submission(key, row.file or "", row.student))
    for rejected in saved.rejected:
        student, key = rejected.get("student"), rejected["owner"]
        if student and key:
            submissions.append(_Submission(key, rejected["file"] or "", student))
    return submissions


def _add_kind(warning: WarningRow) -> None:
    """Give their kinds to the warnings that a page or `grades` goes by."""
    if twins := _TWINS.match(warning["message"]):
        warning["kind"] = "twins"
        warning["detail"] = f"like {twins['names']}"
    elif _ENDLESS.match(warning["message"]):
        warning["kind"] = "endless"
    elif _SKIPPED_CODE.match(warning["message"]):
        warning.setdefault("kind", "skipped")


def _others_in(warning: WarningRow) -> list[str]:
    """Return the words that may name a classmate. Of an unknown warning, that is all of them."""
    message = warning["message"]
    is_own = any(re.match(opening, message) for opening in _OWN_OPENINGS)
    if is_own or warning.get("kind") in _OWN_KINDS:
        return _imported_files(message)
    return [message]


def _imported_files(message: str) -> list[str]:
    imports = _IMPORTS.fullmatch(message)
    return [imports["file"]] if imports else []


def _owner_of(warning: WarningRow, submissions: list[_Submission]) -> str | None:
    """Return the key of a warning's student, or None if there is any doubt.

    The file tells more than the name: a warning may have a namesake's, or even that of a classmate
    whose files Canvas begins with the same letters.
    """
    file = warning["file"] or ""
    candidates = (
        _whose_file_plays(file, submissions)
        or _whose_id_is_in(file, submissions)
        or _nearest_to(file, _named(warning["name"], submissions))
    )
    if len(candidates) > 1:  # A group hands in one file.
        candidates = _named(warning["name"], candidates)
    return candidates[0].key if len(candidates) == 1 else None


def _whose_file_plays(file: str, submissions: list[_Submission]) -> list[_Submission]:
    return [submission for submission in submissions if file and submission.file == file]


def _whose_id_is_in(file: str, submissions: list[_Submission]) -> list[_Submission]:
    canvas = _CANVAS_FILE.search(file)
    if not canvas:
        return []
    return [submission for submission in submissions if submission.student["id"] == canvas["id"]]


def _named(name: str, submissions: list[_Submission]) -> list[_Submission]:
    """A warning may be from before namesakes were told apart, and so have the student's name."""
    return [
        submission
        for submission in submissions
        if name in (submission.key, submission.student["name"])
    ]


def _nearest_to(file: str, submissions: list[_Submission]) -> list[_Submission]:
    """Return those whose files share the longest start with this one."""

    def nearness(submission: _Submission) -> int:
        return shared_length([submission.file, file])

    nearest = max(map(nearness, submissions), default=0)
    return [submission for submission in submissions if nearness(submission) == nearest]
