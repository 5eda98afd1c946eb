"""Which files a Java entrant may open. That cannot be watched, so its string literals must tell."""

import glob
import os
import re
from pathlib import Path
from typing import NamedTuple

from tournament.languages.java.bytecode.classes import Classes
from tournament.submissions.sources import FileSource

MAX_FILES = 10_000

_PATH_LENGTHS = range(3, 200)  # A shorter string would be the start of too many names.
_RESOURCE_FOLDERS = ("src/main/resources", "resources", "res")
# Where a value is filled in: at % in a format, and at \1 or \2 where javac has joined strings.
_PLACEHOLDER = re.compile("[%\1\2]")


class Data(NamedTuple):
    runs_in: Path
    files: list[Path]


def data_of(source: FileSource, classes: Classes) -> Data:
    if not classes.may_open_files():
        return Data(Path(source.path).parent, [])
    strings = {text for compiled in classes for text in compiled.strings()}
    package_depth = classes.own_file.count("/")
    return _data_named_by(strings, source, package_depth)


def _data_named_by(strings: set[str], source: FileSource, package_depth: int) -> Data:
    """It runs in the first of the likely folders from which a string names something."""
    own_folder = Path(source.path).parent
    working_folders = _likely_working_folders(own_folder, package_depth, Path(source.root))
    resource_folders = [working_folders[-1] / name for name in _RESOURCE_FOLDERS]
    named_from = {
        folder: {path for text in strings for path in _files_named(text, folder, source)}
        for folder in working_folders + resource_folders
    }
    runs_in = next((folder for folder in working_folders if named_from[folder]), own_folder)
    files = {path for paths in named_from.values() for path in paths}
    return Data(runs_in, sorted(files)[:MAX_FILES])


def _likely_working_folders(own_folder: Path, package_depth: int, root: Path) -> list[Path]:
    """A terminal would run it in its own folder or its package's top, and an IDE above `src`."""
    outwards = [path for path in (own_folder, *own_folder.parents) if path.is_relative_to(root)]
    folders = [own_folder]
    if package_depth < len(outwards):
        folders.append(outwards[package_depth])
    return folders + [
        path.parent for path in outwards if path.name.lower() == "src" and path != root
    ]


def _files_named(text: str, folder: Path, source: FileSource) -> list[Path]:
    """Returns the files whose paths start as the text does, or that lie in the folder it names."""
    fixed_part = _PLACEHOLDER.split(text)[0].lstrip("/")  # A resource's name may start with "/".
    if len(fixed_part) not in _PATH_LENGTHS or not fixed_part.isprintable():
        return []
    start = Path(os.path.normpath(folder / fixed_part))
    if start == folder or Path(source.root) not in start.parents:
        return []
    paths = [Path(path) for path in glob.glob(f"{glob.escape(str(start))}*")]
    if os.path.isdir(start):
        paths += start.rglob("*")
    return [path for path in paths if path.is_file() and not source.is_code(path)]
