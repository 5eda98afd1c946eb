"""Builds the folders that the sandbox shows in place of the entrants' real ones."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path


class Mirrors:
    """Their files are links, which take no room, wherever the system allows that."""

    def __init__(self) -> None:
        self._copies: dict[Path, Path] = {}  # Of the files that could not be linked.

    def fill(self, mirror: Path, root: str, files: Iterable[Path]) -> Path:
        """Put the `files` in the empty folder `mirror`, laid out as they are within `root`."""
        for file in files:
            target = mirror / file.relative_to(root)
            target.parent.mkdir(parents=True, exist_ok=True)
            try:
                os.link(os.path.realpath(self._copies.get(file, file)), target)
            except OSError:  # It is on another disk, or is not ours.
                if os.access(file, os.R_OK):
                    shutil.copyfile(file, target)
                    self._copies[file] = target
        return mirror
