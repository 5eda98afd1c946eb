"""An entrant's files: whose they are, which it may see, and which it needs."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tournament.submissions.references import References, files_opened, files_within_reach
from tournament.submissions.surroundings import Owner, Surroundings


@dataclass(frozen=True, kw_only=True)
class Submission:
    """The files that go with one source. Making it reads nothing, so every source can have one."""

    owner: Owner
    file: str  # The source's own.
    root: str  # The folder that it was found in. Nothing outside that is ever included.
    own_folder: str | None = None  # A folder around its file in which everything is its owner's.
    # On another machine it has no surroundings, and sees only what it brought along.
    surroundings: Surroundings | None = None
    brought: tuple[str, ...] = ()

    def __getstate__(self) -> dict[str, object]:
        """What is pickled for another machine says nothing of the class's other files."""
        return {"owner": self.owner, "file": self.file, "root": self.root, "brought": self.brought}

    @cached_property
    def visible_files(self) -> frozenset[Path]:
        """All of its own folder, and what the folders around it share with it.

        Of the code there, it sees only what its own code names. Any other code is no helper, and
        is likely to be somebody's attempt at a strategy.
        """
        files = {Path(self.file), *map(Path, self.brought)}
        around = self.surroundings
        if around is None:
            return frozenset(files)
        if self.own_folder:
            files.update(around.everything_in(Path(self.own_folder)))
        folders = [folder for folder in Path(self.file).parents if folder.is_relative_to(self.root)]
        for folder in folders:
            files.update(around.data_in(folder, self.owner))

        def helpers_named_in(path: Path) -> list[Path]:
            words = self._references_of(path).words
            return [
                file for folder in folders for file in around.helpers_in(folder, self.owner, words)
            ]

        return _closure(files, helpers_named_in)

    def hidden_files(self) -> list[Path]:
        """Returns the files that its code imports or quotes, which exist but are not visible."""
        own = Path(self.file)
        named = files_opened(self._references_of(own), own.parent, self._module_ending())
        return sorted(named - self.visible_files)

    def needed_files(self, used: Iterable[str], *, only_visible: bool) -> frozenset[Path]:
        """Returns the files that it was seen to use, and any that their code names for later."""
        own, root = Path(self.file), Path(self.root)

        def can_have(path: Path) -> bool:
            if only_visible and path not in self.visible_files:
                return False
            return root in path.parents and os.path.isfile(path) and os.access(path, os.R_OK)

        def named_in(path: Path) -> list[Path]:
            references = self._references_of(path)
            return [
                file
                for folder in {own.parent, path.parent}
                for file in files_within_reach(references, folder, self._module_ending(), root)
                if can_have(file)
            ]

        return _closure(filter(can_have, [own, *map(Path, used)]), named_in)

    def is_code(self, path: Path) -> bool:
        """Its own file is code, whatever its ending."""
        if path == Path(self.file):
            return True
        return self.surroundings is not None and self.surroundings.file_types.is_code(path.name)

    def _references_of(self, path: Path) -> References:
        if self.surroundings and self.is_code(path):
            return self.surroundings.references_of(path)
        return References()

    def _module_ending(self) -> str:
        return self.surroundings.file_types.of(self.file).ending if self.surroundings else ""


def _closure(files: Iterable[Path], named_in: Callable[[Path], list[Path]]) -> frozenset[Path]:
    """Returns these files, those that they name, those that those name, and so on."""
    reached = set(files)
    unread = list(reached)
    while unread:
        for path in named_in(unread.pop()):
            if path not in reached:
                reached.add(path)
                unread.append(path)
    return frozenset(reached)
