"""Notices the files that an entrant looks for and does not find."""

import os
import sys
import traceback
from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from tournament.languages.python.modules import Modules
from tournament.languages.python.quoting import quoted
from tournament.messages.assumed import Mention
from tournament.messages.places import Place

MAX_REMEMBERED = 100

# Opening a file raises an audit event, but these do not.
_QUESTIONS = [
    *((os.path, name) for name in ("exists", "isfile", "isdir")),
    *((Path, name) for name in ("exists", "is_file", "is_dir")),
]
_LISTINGS = ("os.listdir", "os.scandir")  # `glob` and `os.walk` raise the second.
_exists = os.path.exists


class _Miss(NamedTuple):
    path: str  # In full.
    shown: str


class Lookups:
    """A process makes one, before its entrant loads."""

    def __init__(self, modules: Modules, texts: Mapping[str, str]) -> None:
        """`texts` will have the code of each of the entrant's files, by its path."""
        self._modules = modules
        self._texts = texts
        self._misses: dict[Place | None, _Miss] = {}  # The first at each line.
        self._opened: set[str] = set()  # The names of the files that it has found, or made.
        sys.addaudithook(self._audit)
        for owner, name in _QUESTIONS:
            setattr(owner, name, self._noting(getattr(owner, name)))

    def missing(self) -> tuple[Mention, ...]:
        """Leaves out a file that it found somewhere else, or went on to write, such as a cache."""
        places: dict[str, Place | None] = {}
        for place, miss in self._misses.items():
            if os.path.basename(miss.path) not in self._opened and not _exists(miss.path):
                places.setdefault(miss.shown, place)
        return tuple(Mention(shown, place) for shown, place in places.items())

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _LISTINGS and isinstance(arguments[0], str | os.PathLike):
            if not _exists(arguments[0]):
                self._note_miss(os.fsdecode(arguments[0]))
        elif event == "open" and self._texts and isinstance(arguments[0], str | os.PathLike):
            path, _, flags = arguments
            if flags & os.O_CREAT or _exists(path):
                self._opened.add(os.path.basename(path))
            else:
                self._note_miss(os.fsdecode(path))

    def _noting(self, ask: Callable[..., bool]) -> Callable[..., bool]:
        @wraps(ask)
        def ask_and_note(path: Any, **keywords: Any) -> bool:
            is_there = ask(path, **keywords)
            is_ours = str(sys._getframe(1).f_globals.get("__name__")).startswith("tournament.")
            if not (is_there or is_ours) and isinstance(path, str | os.PathLike):
                self._note_miss(os.fsdecode(path))
            return is_there

        return ask_and_note

    def _note_miss(self, given: str) -> None:
        if len(self._misses) >= MAX_REMEMBERED:
            return
        for frame, line in traceback.walk_stack(sys._getframe()):
            file = frame.f_code.co_filename
            if file.startswith("<frozen importlib"):  # A library is looking for its own settings.
                return
            if file in self._texts:
                if shown := self._as_shown(given):
                    place = self._modules.place(file, line)
                    self._misses.setdefault(place, _Miss(os.path.abspath(given), quoted(shown)))
                return

    def _as_shown(self, given: str) -> str | None:
        """The path as its author knows it, or None if it is no data file of theirs."""
        path = PurePath(given)
        if path.is_absolute() and not path.suffix:  # As when it asks whether it runs in Colab.
            return None
        if not path.is_absolute() or self._is_in_its_code(given):
            return given.replace(os.sep, "/")
        folder = PurePath(str(sys.modules[self._modules.main_name].__file__)).parent
        if path.is_relative_to(folder):
            return path.relative_to(folder).as_posix()
        # The rest of the path may be that of a private copy, which differs from run to run.
        return f"…/{path.name}" if self._is_in_its_code(path.name) else None

    def _is_in_its_code(self, words: str) -> bool:
        return any(words in text for text in self._texts.values())
