"""Writes the file that `tournament new` starts a beginner with."""

import re
from pathlib import Path

from tournament.languages.registry import file_types, language_of
from tournament.pig.entry import Entry
from tournament.pig.rules import Rules
from tournament.submissions.sources import spelling
from tournament.support.errors import TournamentError, UsageError
from tournament.support.text import listed
from tournament.support.usual_folders import STRATEGIES, strategies_folder

_VALID_NAME = re.compile(r"[^\W_][\w -]{0,99}")


def write_starter(typed: str, entry: Entry | None, rules: Rules) -> Path:
    """`typed` is a name, perhaps with the folder before it, or a language's ending after it."""
    name = file_types().without_ending(re.sub(rf"^{STRATEGIES}[/\\]", "", typed))
    stem, _, ending = name.rpartition(".")
    if _VALID_NAME.fullmatch(stem) and ending.isalpha():
        endings = listed(file_types().usual_endings, "or")
        raise UsageError(f"A strategy's file ends in {endings}, not .{ending}.")
    if not _VALID_NAME.fullmatch(name):
        raise UsageError(
            f"A name has letters, digits, hyphens, underscores or spaces, and starts with a "
            f"letter or a digit. {typed!r} does not."
        )
    language = language_of(typed)
    starter = language.starter(name, entry, rules)
    path = strategies_folder() / (starter.stem + language.endings[0])
    _check_name_is_free(path)
    try:
        path.parent.mkdir(exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(starter.text)
    except OSError as error:
        raise TournamentError(f"Cannot write {path.as_posix()}: {error.strerror}.") from None
    return path


def _check_name_is_free(path: Path) -> None:
    """Another file may enter under the same name, though it is spelt otherwise."""
    for existing in path.parent.glob("*"):
        if file_types().is_code(existing.name) and _enters_as(existing) == _enters_as(path):
            raise TournamentError(
                f"{existing.as_posix()} already exists. Edit that file, or choose another name."
            )


def _enters_as(path: Path) -> str:
    return spelling(file_types().without_ending(path.name)).casefold()
