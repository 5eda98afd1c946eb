"""Keeps the layout of the teacher's disk out of a page: paths begin at the class's folder.

A run may have been saved on any system, so paths are treated as text, with either kind of slash.
"""

import posixpath
import re
from dataclasses import replace

import msgspec
import pandas as pd

from tournament.entrants.notices import Notice, Rejection
from tournament.messages.message import Message, Worded
from tournament.records.commands import QUOTED_APOSTROPHE, words_of
from tournament.records.results import Results
from tournament.records.rows import SavedEntrant
from tournament.support.text import shared_length

_FROM_OUTSIDE = re.compile(r"([A-Za-z]:|~|\.\.)?[/\\]")  # How such a path starts.
_PARAMETERS = re.compile(r":\w+=.*")
_FROM_A_WILDCARD_ON = re.compile(r"[*?].*")
_QUOTED_FOLDER = re.compile(
    r"""
    (?<=['"(])                  # Python's own errors put a path in quotes or brackets.
    (?:[A-Za-z]:)? [/\\]        # This one is absolute.
    [^'"()]+ [/\\]              # Its folders are matched,
    (?=[^'"()/\\]+ ['")])       # but not the name of its file.
    """,
    re.VERBOSE,
)
_NOTHING = re.compile(r"(?!)")


def with_short_paths(run: Results) -> Results:
    """Return the run without the folders above the class's. All its lists keep their order."""
    short = _Shortener(run)
    standings = run.standings
    files = [short.file(file) for file in standings.file]
    return replace(
        run,
        command=short.path(run.command),
        baseline=short.name(run.baseline) if run.baseline else None,
        entrants=[short.entrant(entrant) for entrant in run.entrants],
        standings=standings.assign(
            name=standings.name.map(short.names),
            file=pd.Series(files, standings.index, dtype=object),
            description=standings.description.map(short.text),
        ),
        pairings=run.pairings.assign(
            a=run.pairings.a.map(short.names), b=run.pairings.b.map(short.names)
        ),
        tables=run.tables.assign(
            names=run.tables.names.map(lambda names: [short.name(name) for name in names])
        ),
        rejections=[short.rejection(rejection) for rejection in run.rejections],
        notices=[short.notice(notice) for notice in run.notices],
        live_mistakes={short.name(name): mistakes for name, mistakes in run.live_mistakes.items()},
    )


class _Shortener:
    """Takes the folders above the class's out of each kind of thing that a run holds."""

    def __init__(self, run: Results) -> None:
        self._folders_above = _pattern_for(_folders_above(run))
        # A name is a path if nothing less told it apart, and it must still do that.
        self.names = {name: self.path(name) for name in run.names}
        if len(set(self.names.values())) < len(self.names):
            self.names = {name: name for name in run.names}

    def path(self, path: str) -> str:
        return self._folders_above.sub("", path)

    def file(self, file: str | None) -> str | None:
        return self.path(file) if file else None

    def name(self, name: str) -> str:
        return self.names.get(name, name)

    def text(self, text: str) -> str:
        """Shorten the class's paths in a text, and hide the folders of any others."""
        return _QUOTED_FOLDER.sub("…/", self.path(text))

    def message(self, message: Message) -> Message:
        others = tuple(self.text(other) for other in message.others())
        return Worded(self.text(message.text()), message.kind, self.text(message.detail()), others)

    def entrant(self, entrant: SavedEntrant) -> SavedEntrant:
        why_live = self.text(entrant.why_live) if entrant.why_live else None
        return msgspec.structs.replace(entrant, name=self.name(entrant.name), why_live=why_live)

    def rejection(self, rejection: Rejection) -> Rejection:
        return rejection._replace(
            name=self.name(rejection.name),
            file=self.file(rejection.file),
            cause=self.message(rejection.cause),
        )

    def notice(self, notice: Notice) -> Notice:
        return notice._replace(
            name=self.name(notice.name), file=self.file(notice.file), what=self.message(notice.what)
        )


def _folders_above(run: Results) -> set[str]:
    """Return the folders that lead to whatever the command named outside the working folder."""
    typed = [word for word in words_of(run.command) if _FROM_OUTSIDE.match(word)]
    folders = {_folder_of(path) for path in typed}
    # The command does not say where a ~ led, so that is worked out from the files.
    starts = tuple(folder.rstrip("/") + "/" for folder in folders)
    elsewhere = [file for file in _files_from_outside(run) if not file.startswith(starts)]
    if elsewhere:
        folders.add(posixpath.dirname(_common_folder(elsewhere)))
    return folders - {"", "/"}


def _folder_of(typed: str) -> str:
    path = _PARAMETERS.sub("", typed).replace("\\", "/")
    path = _FROM_A_WILDCARD_ON.sub("", path)
    return posixpath.dirname(posixpath.normpath(path))


def _files_from_outside(run: Results) -> list[str]:
    files = [
        *run.standings.file,
        *(rejection.file for rejection in run.rejections),
        *(notice.file for notice in run.notices),
    ]
    return [file for file in files if file and _FROM_OUTSIDE.match(file)]


def _common_folder(files: list[str]) -> str:
    folders = [file.split("/")[:-1] for file in files]
    return "/".join(folders[0][: shared_length(folders)])


def _pattern_for(folders: set[str]) -> re.Pattern[str]:
    """Match any of the folders at the start of a path, however a shell or a system writes it."""
    if not folders:
        return _NOTHING
    longest_first = sorted(folders, key=len, reverse=True)
    any_folder = "|".join(re.escape(folder) for folder in longest_first)
    any_folder = any_folder.replace("/", r"[/\\]+").replace("'", f"(?:{QUOTED_APOSTROPHE}|')")
    return re.compile(rf"(?<![\w./\\])(?:{any_folder})[/\\]+")
