"""Finds a place on disk for files whose names came from another system."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

_MAX_NAME_LENGTH = 240  # Most systems allow 255, and a number may be added.


class Tree:
    """A new folder, in which each name gets a place of its own that this system allows."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.names: dict[Path, str] = {}  # What each place should be called when it is shown.
        self._folders: dict[tuple[Path, str], Path] = {}
        self._copies: Counter[tuple[Path, str]] = Counter()

    def folder(self, parts: Sequence[str]) -> Path:
        """Returns the folder that stands for this path, and makes it if it is new."""
        folder = self.root
        for part in parts:
            if (folder, part) not in self._folders:
                place = self._free_place(folder, part)
                place.mkdir()
                self._folders[folder, part] = place
            folder = self._folders[folder, part]
        return folder

    def new_file(self, parts: Sequence[str]) -> Path:
        """Returns a place for a file. A second `pig.py` becomes `pig (2).py`."""
        return self._free_place(self.folder(parts[:-1]), parts[-1])

    def _free_place(self, folder: Path, name: str) -> Path:
        from pathvalidate import sanitize_filename

        self._copies[folder, name] += 1
        shown = _numbered(name, self._copies[folder, name])
        allowed = sanitize_filename(shown, "_", platform="auto", max_len=_MAX_NAME_LENGTH)
        allowed = allowed or "unnamed"
        # Different names can still meet, where case is ignored or a character was replaced.
        copy = 1
        while os.path.lexists(folder / _numbered(allowed, copy)):
            copy += 1
        place = folder / _numbered(allowed, copy)
        self.names[place] = shown
        return place


def _numbered(name: str, copy: int) -> str:
    if copy == 1:
        return name
    stem, ending = os.path.splitext(name)
    return f"{stem} ({copy}){ending}"
