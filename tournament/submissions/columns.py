"""Tells which columns of a sheet hold names and ids: by their headings, or by what they hold."""

import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from tournament.submissions import headings
from tournament.submissions.sheet import EMAIL, Sheet
from tournament.submissions.spellings import plain_id, plain_letters

_NEARLY_ALL = 0.8  # A column may have a few odd cells, such as a total or a test student's.
_MANY_VALUES = 10  # More than a column such as "Status" has.
_HIGHEST_MARK = 100

_NUMBER = re.compile(r"[a-z]{0,3}\d{3,}")
_USER_NAME = re.compile(r"[a-z][a-z0-9._-]*")
_WORD_AND_NUMBER = re.compile(r"(?P<word>\D{2,})(?P<number>\d+)")
_PUNCTUATION_IN_NAMES = " ,.'\u2019-()·・"


class Columns(NamedTuple):
    """Each is a list of places in the row, with the one to prefer first."""

    whole_names: list[int]
    names: list[int]  # Headed just "Name", which may be the whole name or either part.
    first_names: list[int]
    last_names: list[int]
    ids: list[int]  # Numbers, user names and emails.
    participants: list[int]  # Those of the ids that are a word and a number: "Participant 7101".
    github_identifiers: list[int]  # A name or an id, as the teacher gave it to GitHub Classroom.
    assumed_names: list[int]  # Those of the names that might hold something else.

    @property
    def used(self) -> set[int]:
        return {*self.whole_names, *self.names, *self.first_names, *self.last_names, *self.ids}


class _Names(NamedTuple):
    columns: list[int]  # One for the whole name, or two for its parts.
    is_sure: bool


def columns_of(sheet: Sheet) -> Columns:
    plain = [plain_letters(heading) for heading in sheet.headings]

    def headed(*kinds: tuple[str, ...]) -> list[int]:
        return [plain.index(heading) for kind in kinds for heading in kind if heading in plain]

    contents = _Contents(sheet)
    unknown = [column for column, heading in enumerate(plain) if heading not in headings.KNOWN]
    whole, names = headed(headings.WHOLE_NAME), headed(headings.NAME)
    first, last = headed(headings.FIRST_NAME), headed(headings.LAST_NAME)
    is_from_github = bool(headed(headings.GITHUB_USER))
    has_names = bool(whole or names or (first and last) or is_from_github)

    # A second column of one kind may be a partner's or a tutor's, so only the first is taken.
    numbers = headed(headings.NUMBER) or contents.first(unknown, _is_number)
    emails = headed(headings.EMAIL) or contents.first(unknown, _is_email)
    users = headed(headings.USER_NAME)
    identifiers = headed(headings.IDENTIFIER)
    participants = contents.first([*identifiers, *numbers, *unknown], _is_word_and_number)
    assumed = []
    if not has_names:
        found = contents.names_among(sorted([*unknown, *first, *last]))
        if len(found.columns) == 2:
            left, right = found.columns
            first, last = ([right], [left]) if right in first or left in last else ([left], [right])
        elif found.columns and not (first or last):
            whole = found.columns
        assumed = [] if found.is_sure else [*whole, *first, *last]
        others = [column for column in unknown if column not in [*found.columns, *numbers]]
        users = users or contents.first(others, _is_user_name)

    ids = [*users, *numbers] if is_from_github else [*numbers, *users]
    return Columns(
        whole_names=whole,
        names=names,
        first_names=first,
        last_names=last,
        ids=list(dict.fromkeys([*ids, *identifiers, *emails, *participants])),
        participants=participants,
        github_identifiers=identifiers if is_from_github else [],
        assumed_names=assumed,
    )


def participants_number(cell: str) -> str:
    """Returns "7101" for "Participant 7101" in any language, and "" for an id such as "S9001"."""
    match = _WORD_AND_NUMBER.fullmatch(cell)
    if not match or match["word"].islower() or match["word"].isupper():
        return ""
    return match["number"] if plain_letters(match["word"]) else ""


class _Contents:
    """What a sheet's columns hold."""

    def __init__(self, sheet: Sheet) -> None:
        self._records = [record for record in sheet.records if any(record.cells)]

    def first(self, columns: list[int], is_id: Callable[[str], bool]) -> list[int]:
        """Finds the first column, if any, that gives each student an id of their own."""
        for column in columns:
            cells = self._filled(column)
            if self._holds(cells, is_id) and len(set(cells)) >= _NEARLY_ALL * len(cells):
                return [column]
        return []

    def names_among(self, columns: list[int]) -> _Names:
        """Names come before other words, and their parts side by side. Tries the cases in order."""
        wordy = [column for column in columns if self._may_hold_names(column)]
        wordy = [c for c in wordy if not self._holds(self._filled(c), _is_user_name)] or wordy
        if not wordy:
            return _Names([], is_sure=True)
        leftmost = wordy[0]
        are_whole = self._holds(self._filled(leftmost), _is_whole_name)
        if leftmost + 1 not in wordy:
            return _Names([leftmost], is_sure=are_whole and len(wordy) == 1)
        return _Names([leftmost, leftmost + 1], is_sure=not are_whole and len(wordy) == 2)

    def _may_hold_names(self, column: int) -> bool:
        cells = self._filled(column)
        is_varied = len(set(cells)) > min(len(cells) / 2, _MANY_VALUES)
        return is_varied and self._holds(cells, _is_name)

    def _holds(self, cells: list[str], fits: Callable[[str], bool]) -> bool:
        odd = [cell for cell in cells if not fits(cell)]
        odd_allowed = max(1, (1 - _NEARLY_ALL) * len(cells)) if len(cells) > 3 else 0
        is_filled = bool(cells) and len(cells) >= len(self._records) / 2
        return is_filled and len(odd) <= odd_allowed

    def _filled(self, column: int) -> list[str]:
        return [cell for record in self._records if (cell := record.cell(column))]


def _is_number(cell: str) -> bool:
    id = plain_id(cell)
    is_a_mark = len(id) <= len(str(_HIGHEST_MARK)) and id.isdecimal() and int(id) <= _HIGHEST_MARK
    return bool(_NUMBER.fullmatch(id)) and not is_a_mark


def _is_email(cell: str) -> bool:
    return bool(EMAIL.fullmatch(cell))


def _is_user_name(cell: str) -> bool:
    return bool(_USER_NAME.fullmatch(cell.removeprefix("#")))


def _is_word_and_number(cell: str) -> bool:
    return bool(participants_number(cell))


def _is_name(cell: str) -> bool:
    """Beside two words, a name may have a number. "Team 2" and "9 May 2026" are no names."""
    words = cell.split()
    without_numbers = [word for word in words if not any(map(str.isdigit, word))]
    if len(without_numbers) >= 2 and len(words) == len(without_numbers) + 1:
        words = without_numbers
    letters = [character for character in "".join(words) if character not in _PUNCTUATION_IN_NAMES]
    return bool(letters) and all(unicodedata.category(letter)[0] in "LM" for letter in letters)


def _is_whole_name(cell: str) -> bool:
    return " " in cell or "," in cell
