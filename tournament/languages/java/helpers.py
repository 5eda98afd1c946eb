"""Which other .java files an entrant needs: its student's, its course's, or those beside it."""

import os
import re
from collections import deque
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tournament.languages.java.bytecode.library import JAVA_LANG, JAVA_UTIL
from tournament.languages.java.classpath import Classpath
from tournament.languages.java.javafile import JavaFile
from tournament.languages.java.messages.compiling import TooManyFiles
from tournament.languages.java.traits import is_java
from tournament.messages.faults import Fault
from tournament.submissions.sources import FileSource

MAX_FILES = 300


class Shelf:
    """Some files in which to look for a type. A shared shelf may hold several students' files."""

    def __init__(self, files: Iterable[JavaFile], *, is_shared: bool = False) -> None:
        self._is_shared = is_shared
        self._declaring: dict[str, list[JavaFile]] = {}
        for file in files:
            for name in file.types:
                self._declaring.setdefault(name, []).append(file)

    def find(self, name: str, user: JavaFile) -> JavaFile | None:
        """Returns the file that is likeliest to declare what `user` means by that name."""
        if self._is_shared and _could_be_javas_own(name, user):
            return None  # A classmate's Math.java must hide nothing.
        candidates = [file for file in self._declaring.get(name, []) if _can_see(user, file)]
        named_after_it = [file for file in candidates if file.path.stem == name]
        if named_after_it:
            candidates = named_after_it
        elif self._is_shared and len(candidates) > 1:
            return None  # There is no telling which is whose.
        beside_user = [file for file in candidates if file.path.parent == user.path.parent]
        return next(iter(beside_user or candidates), None)


def _could_be_javas_own(name: str, user: JavaFile) -> bool:
    return name in JAVA_LANG or (name in JAVA_UTIL and "java.util." in user.code)


def _can_see(user: JavaFile, file: JavaFile) -> bool:
    """Whether the file is in the user's own package, or in one that the user names."""
    if file.package == user.package:
        return True
    return bool(file.package) and ".".join(file.package) + "." in user.code


class _Folder(NamedTuple):
    helpers: Shelf
    strategies: dict[str, JavaFile]  # By the name of the file, without its ending.


class _Search(NamedTuple):
    """The shelves on which one file's types are looked for, in order."""

    up_to_classpath: list[Shelf]
    shared: list[Shelf]


class Helpers:
    """Finds the helpers of any number of entrants, and reads each file only once."""

    def __init__(self, classpath: Classpath, strategy: re.Pattern[str], is_confined: bool) -> None:
        """`strategy` finds the definition of a strategy in a file's code."""
        self._classpath = classpath
        self._course = Shelf(classpath.sources)
        self._strategy = strategy
        self._is_confined = is_confined
        self._read = cache(JavaFile.read)
        self._folder = cache(self._sort_folder)

    def needed_by(self, source: FileSource) -> list[JavaFile]:
        """Returns its own file, then those that declare the types which it names, and so on."""
        own_file = JavaFile(source.path, source.text)
        submission = Shelf(self._files_of_submission(source))
        needed = [own_file]
        declared = set(own_file.types)
        pending = deque(needed)
        while pending:
            user = pending.popleft()
            search = self._search_for(user, source, submission)
            for name in sorted(user.types_used):
                if name not in declared and (helper := self._find(name, user, search)):
                    needed.append(helper)
                    pending.append(helper)
                    declared.update(helper.types)
            if len(needed) > MAX_FILES:
                raise Fault(TooManyFiles(MAX_FILES))
        return needed

    def _find(self, name: str, user: JavaFile, search: _Search) -> JavaFile | None:
        shelves = search.up_to_classpath
        if name not in self._classpath.compiled_names:  # Otherwise javac will find it there.
            shelves = shelves + search.shared
        for shelf in shelves:
            if helper := shelf.find(name, user):
                return helper
        return None

    def _search_for(self, user: JavaFile, source: FileSource, submission: Shelf) -> _Search:
        """A folder with no other strategy is the entrant's own, and comes before the course's."""
        own, shared = [], []
        for folder in self._folders_open_to(user, source):
            if all(file.path == Path(source.path) for file in folder.strategies.values()):
                own.append(folder.helpers)
            else:
                shared.append(folder.helpers)
            if not self._is_confined:
                shared.append(_strategies_used_by(user, folder))
        return _Search([submission, *own, self._course], shared)

    def _folders_open_to(self, user: JavaFile, source: FileSource) -> list[_Folder]:
        paths = [path.resolve() for path in user.folders if os.path.isdir(path)]
        if source.own_folder or self._is_confined:
            paths = [path for path in paths if path.is_relative_to(source.root)]
        return [self._folder(path) for path in paths]

    def _sort_folder(self, path: Path) -> _Folder:
        helpers = []
        strategies = {}
        for file in self._java_files(path.iterdir()):
            if self._is_a_strategy(file):
                strategies[file.path.stem] = file
            else:
                helpers.append(file)
        return _Folder(Shelf(helpers, is_shared=True), strategies)

    def _is_a_strategy(self, file: JavaFile) -> bool:
        if file.is_abstract or file.path.name.startswith("_"):
            return False
        return bool(self._strategy.search(file.code))

    def _files_of_submission(self, source: FileSource) -> list[JavaFile]:
        if not source.own_folder:
            return []
        return self._java_files(Path(source.own_folder).rglob("*"))

    def _java_files(self, paths: Iterable[Path]) -> list[JavaFile]:
        wanted = [path for path in paths if is_java(path.name) and not path.name.startswith(".")]
        if self._is_confined:  # A link could lead to a classmate's file.
            wanted = [path for path in wanted if not path.is_symlink()]
        return [self._read(path) for path in sorted(wanted)]


def _strategies_used_by(user: JavaFile, folder: _Folder) -> Shelf:
    """Another strategy is taken only to be built on or consulted, and by the name of its file."""
    names = sorted(user.types_built_on_or_called & folder.strategies.keys())
    return Shelf([folder.strategies[name] for name in names], is_shared=True)
