"""The files that a Java entrant may open. That cannot be seen, so its strings must tell."""

import glob
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tournament.languages.java.bytecode.classes import Classes
from tournament.submissions.sources import FileSource

MAX_FILES = 10_000

_RESOURCES = ("src/main/resources", "resources", "res")


class Data(NamedTuple):
    runs_in: str
    files: list[str]


def data_of(source: FileSource, program: Classes) -> Data:
    """A terminal would run it in its own folder or its package's top, and an IDE above `src`.
    It runs in the first of those in which it would find something."""
    own, root = Path(source.path).parent, Path(source.root)
    around = [each for each in (own, *own.parents) if each.is_relative_to(root)]
    folders = [own, *around[program.own_file.count("/") :][:1]]
    folders += [each.parent for each in around[:-1] if each.name.lower() == "src"]
    strings = {text for file in program for text in file.strings()}
    found = {
        folder: {
            path
            for text in strings
            for path in _named(text, folder, root)
            if not source.is_code(path)
        }
        for folder in [*folders, *(folders[-1] / name for name in _RESOURCES)]
    }
    files = sorted(set[Path]().union(*found.values()))[:MAX_FILES]
    return Data(str(next(filter(found.get, folders), own)), list(map(str, files)))


def _named(text: str, folder: Path, root: Path) -> Iterator[Path]:
    """Those whose paths start as `text` does. A resource's name may start with a slash."""
    text = re.split(r"[%\1\2]", text)[0].lstrip("/")  # From there on, it is filled in.
    start = Path(os.path.normpath(folder / text))
    if 2 < len(text) < 200 and text.isprintable() and root in start.parents and start != folder:
        for path in map(Path, glob.glob(f"{glob.escape(str(start))}*")):
            within = path.rglob("*") if path == start and path.is_dir() else [path]
            yield from (p for p in within if p.is_file())


def lacking(helpers: list[str], program: Classes) -> list[str]:
    """What its own code seems to name as a file, though there is none."""
    own = program.in_own_file()
    strings = [text for file in own for text in file.strings()]
    names = [text for text in strings if re.fullmatch(r"[\w.:/\\-]*\w\.[a-z]{3,4}", text)]
    there = {os.path.basename(path) for path in helpers}
    return [name for name in dict.fromkeys(names) if re.split(r"[/\\]", name)[-1] not in there]
