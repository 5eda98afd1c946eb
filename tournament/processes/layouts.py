"""Plans a private copy: which of the user's files are really copied, and which are only linked.

A copy shows all that the original shows, from the top of the disk down. A write through a link
would reach the original, so whatever an entrant is likely to write is copied: first what its code
names, and then the nearest files, for as long as a budget lasts.

A search such as `os.walk` does not enter a link. So code that searches gets real folders, too.
"""

import math
import os
import re
from collections import deque
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tournament.processes.scratch import PREFIX, is_scratch
from tournament.submissions.ignored import is_ignored
from tournament.submissions.sources import MEGABYTE, FileSource

MAX_NAMED_ENTRIES = 10_000
MAX_NAMED_BYTES = 250 * MEGABYTE
MAX_NAMED_BYTES_IN_SANDBOX = 40 * MEGABYTE  # There the copy has to fit in the scratch folder.
MAX_NEAR_ENTRIES = 1_000
MAX_NEAR_BYTES = 20 * MEGABYTE
MAX_BYTES_ABOVE = MEGABYTE // 10  # Of one file that lies above the entrant's root, and is unnamed.
MAX_SEARCHED_ENTRIES = 10_000

# Among an entrant's names, these say that it searches whole trees, and that it may go upwards.
ALL_BELOW = "**"
ABOVE = ".."

_SLASH = re.compile(r"[/\\]")
_BETWEEN_SHELL_WORDS = re.compile(r"[\s<>|;&=]+")


class Kind(Enum):
    FOLDER = auto()  # A real one, whose contents are in the layout too.
    FILE = auto()  # A real copy.
    LINK = auto()
    MISSED = auto()  # A link to a folder that the entrant's search might have entered.


Layout = dict[str, Kind]  # By the original's path. A folder comes before what is in it.


class _Entry(NamedTuple):
    path: str
    name: str
    size: float  # It is infinite for whatever is not a file that can be copied.
    is_folder: bool = False


@dataclass
class _Budget:
    entries: int
    size: float

    def spend(self, entries: int, size: float = 0) -> bool:
        """Spend that much if there is enough left, and say whether there was."""
        if entries > self.entries or size > self.size:
            return False
        self.entries -= entries
        self.size -= size
        return True


def names_in(strings: Iterable[str]) -> frozenset[str]:
    """The names of the files and folders that these paths, or shell commands, could mean."""
    paths = [path for text in strings for path in (text, *_BETWEEN_SHELL_WORDS.split(text))]
    return frozenset(name.casefold() for path in paths for name in _SLASH.split(path))


class Layouts:
    """It reads each folder once, for all the entrants of a command."""

    def __init__(self) -> None:
        self._read_folder = cache(_read_folder)

    def around(self, source: FileSource, names: Collection[str], *, is_confined: bool) -> Layout:
        """The layout for an entrant whose code has these `names`, as `names_in` gives them."""
        folders = _folders_around(source, is_confined)
        visible = _with_their_folders(source.visible) if is_confined else None
        plan = _Plan(folders.outwards, self._read_folder, visible)
        for folder in folders.within + folders.above:
            plan.open_up(folder)

        # First comes what its code names.
        names = {*names, os.path.basename(source.path).casefold()}
        named_bytes = MAX_NAMED_BYTES_IN_SANDBOX if is_confined else MAX_NAMED_BYTES
        named_budget = _Budget(MAX_NAMED_ENTRIES, named_bytes)
        named = plan.copy_named(folders.within + folders.below_the_top, names, named_budget)

        # Then the folders that it may search. If it goes upwards, it is likeliest to go one step.
        searched = []
        if ALL_BELOW in names:
            upwards = folders.below_the_top if ABOVE in names else []
            one_step_up, farther_up = upwards[:1], upwards[1:]
            searched = folders.within + named + one_step_up
            opened = plan.open_for_search(searched, farther_up)
            plan.copy_named(opened, names, named_budget)

        # Then the nearest files, for as long as the budget lasts.
        budget = _Budget(MAX_NEAR_ENTRIES, MAX_NEAR_BYTES)
        for folder in folders.within + named:
            plan.copy_all_below(folder, budget)
        for folder in folders.below_the_top:
            plan.copy_small_files(folder, budget)
        for folder in searched:
            plan.copy_all_below(folder, budget)
        return plan.layout


class _Folders(NamedTuple):
    """The folders that an entrant's file lies in. Each list has the nearest first."""

    outwards: list[str]  # All of them, up to the top of the disk.
    within: list[str]  # Those up to its root.
    above: list[str]  # The rest, if it is shown what is in them.

    @property
    def below_the_top(self) -> list[str]:
        """Those `above`, less the top, where a name such as "tmp" is only part of a full path."""
        return self.above[:-1]


def _folders_around(source: FileSource, is_confined: bool) -> _Folders:
    outwards = [str(folder) for folder in Path(source.path).parents]
    within = [folder for folder in outwards if Path(folder).is_relative_to(source.root)]
    # Above an unpacked download lie only the run's own files, and those of other students.
    shows_above = not (is_confined or is_scratch(source.root))
    return _Folders(outwards, within, outwards[len(within) :] if shows_above else [])


class _Plan:
    """A layout in the making. Everything enters it as a link, and may then be made real."""

    def __init__(
        self,
        outwards: list[str],
        read_folder: Callable[[str], list[_Entry]],
        visible: set[str] | None,
    ) -> None:
        self.layout: Layout = dict.fromkeys(reversed(outwards), Kind.FOLDER)
        self._read_folder = read_folder
        self._visible = visible
        self._walked: set[str] = set()

    def open_up(self, folder: str) -> None:
        self.layout[folder] = Kind.FOLDER
        for entry in self._entries_of(folder):
            self.layout.setdefault(entry.path, Kind.LINK)

    def copy_named(self, folders: list[str], names: set[str], budget: _Budget) -> list[str]:
        """Follow the names down from these folders. Returns the folders that this makes real."""
        opened = []
        waiting = deque(folders)
        while waiting:
            for entry in self._entries_of(waiting.popleft()):
                is_named = entry.name.casefold() in names
                if is_named and self._make_real(entry, budget) and entry.is_folder:
                    opened.append(entry.path)
                    waiting.append(entry.path)
        return opened

    def open_for_search(self, likely: list[str], farther: list[str]) -> list[str]:
        """Make the folders below these real, the nearest first. Returns all the real ones."""
        budget = _Budget(MAX_SEARCHED_ENTRIES, 0)
        real: dict[str, None] = {}
        for top in likely + farther:
            waiting = deque([top])
            while waiting:
                folder = waiting.popleft()
                if folder in real:
                    continue
                real[folder] = None
                for entry in self._entries_of(folder):
                    if entry.is_folder and not _is_passed_over(entry.path):
                        self._make_real(entry, budget)
                        if self.layout[entry.path] is Kind.FOLDER:
                            waiting.append(entry.path)
                        elif top in likely:
                            self.layout[entry.path] = Kind.MISSED
        return list(real)

    def copy_all_below(self, top: str, budget: _Budget) -> None:
        """Go down one level at a time, and pass over such folders as .git and venv."""
        waiting = deque([top])
        while waiting and budget.entries:
            folder = waiting.popleft()
            if folder in self._walked:
                continue
            self._walked.add(folder)
            for entry in self._entries_of(folder):
                if budget.entries and not (entry.is_folder and _is_passed_over(entry.path)):
                    self._make_real(entry, budget)
                if self.layout[entry.path] is Kind.FOLDER:
                    waiting.append(entry.path)

    def copy_small_files(self, folder: str, budget: _Budget) -> None:
        for entry in self._entries_of(folder):
            if entry.size <= MAX_BYTES_ABOVE and not entry.name.startswith("."):
                self._make_real(entry, budget)

    def _make_real(self, entry: _Entry, budget: _Budget) -> bool:
        """Says whether it did so. It does not if the entry is real already, or costs too much."""
        if self.layout[entry.path] is not Kind.LINK or not budget.entries:
            return False
        if entry.is_folder and budget.spend(1 + len(self._entries_of(entry.path))):
            self.open_up(entry.path)
            return True
        if not entry.is_folder and budget.spend(1, entry.size):
            self.layout[entry.path] = Kind.FILE
            return True
        return False

    def _entries_of(self, folder: str) -> list[_Entry]:
        entries = self._read_folder(folder)
        if self._visible is None:
            return entries
        return [entry for entry in entries if entry.path in self._visible]


def _read_folder(folder: str) -> list[_Entry]:
    """The smallest files come first, so that a budget covers as many as it can."""
    try:
        names = os.listdir(folder)
    except OSError:  # Some folders above may only be passed through.
        return []
    entries = [_entry_at(folder, name) for name in names if not name.startswith(PREFIX)]
    return sorted(entries, key=lambda entry: (entry.size, entry.name))


def _entry_at(folder: str, name: str) -> _Entry:
    path = os.path.join(folder, name)
    if os.path.isdir(path):
        return _Entry(path, name, math.inf, is_folder=True)
    with suppress(OSError):
        if os.path.isfile(path) and os.access(path, os.R_OK):
            return _Entry(path, name, os.path.getsize(path))
    return _Entry(path, name, math.inf)


def _is_passed_over(folder: str) -> bool:
    """A link to a folder may lead round in a circle."""
    return os.path.islink(folder) or is_ignored(Path(folder))


def _with_their_folders(files: Iterable[Path]) -> set[str]:
    paths: set[str] = set()
    for file in files:
        path = str(file)
        while path not in paths:
            paths.add(path)
            path = os.path.dirname(path)
    return paths
