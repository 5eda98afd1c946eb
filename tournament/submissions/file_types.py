"""What this package knows of the languages: how to tell their files, and a strategy in one.

It names no language. languages/registry.py makes a FileTypes, which is passed down.
"""

import re
from collections.abc import Callable, Sequence
from pathlib import PurePath
from typing import NamedTuple

from tournament.submissions.notebooks import NOTEBOOK_ENDING

_ADDED_BY_NOTEPAD = ".txt"


class Traits(NamedTuple):
    """Finer points about a language's files. Each has a default that is safe."""

    # It is compiled before it runs. So the sandbox hides all its source files, and `--update` takes
    # its errors to follow from its code alone, and not from what Python could import.
    is_compiled: bool = False
    # A file with the usual name may be only the course's interface, which others implement.
    has_interfaces: bool = False
    # The endings of what its compiler makes. The first is what it makes of one source file.
    compiled_endings: tuple[str, ...] = ()
    # Finds a function of any name in a text, if prose could not be taken for one.
    any_function: re.Pattern[str] | None = None
    # Says whether a text is a whole source file. Without it, any that defines a strategy is.
    is_source: Callable[[str], bool] | None = None
    # Says whether a source file plainly uses no other file. Without it, any may.
    is_self_contained: Callable[[str], bool] | None = None
    # Finds where a source file may learn of the world by other means than opening a file.
    looks_around: re.Pattern[str] | None = None
    # Says whether a source file uses this project's solver. Without it, none can.
    uses_solver: Callable[[str], bool] | None = None
    # Says whether a source file may offer its strategies through hooks. Without it, none can.
    may_have_hooks: Callable[[str], bool] | None = None
    # Tells a beginner how to give a strategy the parameter {name}.
    to_add_a_parameter: str = ""


class FileType(NamedTuple):
    """One language's files."""

    language: str
    endings: tuple[str, ...]  # In lower case, the usual one first.
    usual_file: str  # The name that marks which of a student's files is to play.
    definition: re.Pattern[str]  # Finds where a text seems to define a strategy.
    traits: Traits = Traits()

    @property
    def ending(self) -> str:
        return self.endings[0]

    def is_source(self, text: str) -> bool:
        if self.traits.is_source:
            return self.traits.is_source(text)
        return bool(self.definition.search(text))


class FileTypes:
    """The files of all the languages. The first takes a file that has none of their endings."""

    def __init__(self, types: Sequence[FileType]) -> None:
        self.all = tuple(types)
        self.default = types[0]
        self.languages = tuple(file_type.language for file_type in types)
        self.usual_endings = tuple(file_type.ending for file_type in types)
        self._usual_names = {PurePath(file_type.usual_file).stem.casefold() for file_type in types}
        self._code_ending = _pattern_of_endings(types)

    def is_code(self, file_name: str) -> bool:
        return bool(self._code_ending.search(file_name))

    def without_ending(self, file_name: str) -> str:
        """Takes off an ending of code, and leaves any other."""
        return self._code_ending.sub("", file_name)

    def of(self, file_name: str) -> FileType:
        name = file_name.lower().removesuffix(_ADDED_BY_NOTEPAD)
        for file_type in self.all:
            if name.endswith(file_type.endings):
                return file_type
        return self.default

    def is_usual_name(self, name: str) -> bool:
        """Says whether a name, without its ending, marks its file as the one to play."""
        return name.casefold() in self._usual_names

    def defines_strategy(self, text: str) -> bool:
        return any(file_type.definition.search(text) for file_type in self.all)


def _pattern_of_endings(types: Sequence[FileType]) -> re.Pattern[str]:
    """A system that hides endings leads people to save `pig.py.py`, or `pig.py.txt`."""
    endings = {ending for file_type in types for ending in file_type.endings} - {NOTEBOOK_ENDING}
    plain = "|".join(map(re.escape, sorted(endings)))
    notepad, notebook = re.escape(_ADDED_BY_NOTEPAD), re.escape(NOTEBOOK_ENDING)
    return re.compile(rf"({plain})+({notepad})?$|{notebook}$", re.IGNORECASE)
