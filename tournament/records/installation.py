"""Tells whether Python, this package and all others are as they were."""

import contextlib
import os
import platform
import sys
from collections import Counter
from functools import cache
from importlib.machinery import all_suffixes
from importlib.util import find_spec
from pathlib import Path

from tournament.processes.commands import PACKAGE
from tournament.records.hashes import digest_of, hash_of_file
from tournament.support.version import __version__

_CODE_ENDINGS = (".py", ".java")
# What installing a package leaves beside it. The name of a .dist-info folder has its version.
_INSTALLED_ENDINGS = (".dist-info", ".egg-info", ".egg-link", ".pth")
_IMPORTED_AT_START = ("sitecustomize", "usercustomize")


class ImportPath:
    """What lies in the folders from which Python imports.

    A checkout may be one of them, with the user's own files in it. So a new module there counts for
    every entrant only if it could take the place of another.
    """

    def __init__(self) -> None:
        self.installed: list[str] = []
        self.modules: list[str] = []
        for folder in dict.fromkeys(map(os.path.realpath, sys.path)):
            for entry in _entries_in(folder):
                if entry.name.endswith(_INSTALLED_ENDINGS):
                    self.installed.append(entry.name)
                elif module := _module_at(entry):
                    self.modules.append(module)

    def clashes(self) -> list[tuple[str, int]]:
        """Count the claims to each name that has several. Python has one to each of its own."""
        claims = Counter([*sys.stdlib_module_names, *_IMPORTED_AT_START, *self.modules])
        return sorted((name, count) for name, count in claims.items() if count > 1)


def _entries_in(folder: str) -> list[os.DirEntry[str]]:
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        return sorted(entries, key=lambda entry: entry.name)
    return []


def _module_at(entry: os.DirEntry[str]) -> str | None:
    """Return the name by which a file or folder can be imported, if there is one."""
    name, dot, ending = entry.name.partition(".")
    if dot:
        return name if dot + ending in all_suffixes() else None
    return name if name != "__pycache__" and os.path.isdir(entry) else None


def installation_digest(path: ImportPath) -> str:
    """Sum up all that is installed which may matter to any entrant, whatever it imports.

    Our own code counts as well as its version, since a checkout changes without a new one.
    """
    python = sys.version, platform.machine()
    return digest_of(__version__, _own_code(), python, path.installed, path.clashes())


@cache
def _own_code() -> str:
    """Hash it only once, since a program goes on with the code that it has imported."""
    files = sorted(
        Path(folder, name)
        for folder, _, names in os.walk(PACKAGE)
        for name in names
        if name.endswith(_CODE_ENDINGS)
    )
    return digest_of([hash_of_file(file) for file in files])


def stamp_of_package(name: str) -> str | None:
    """Return something that changes if an installed package is edited, or installed again.

    It is not imported. Sizes and times stand in for hashes, since a package may be huge.
    """
    is_stamped_already = name in sys.stdlib_module_names or name == PACKAGE.name
    if is_stamped_already or not name.isidentifier():
        return None
    spec = find_spec(name)
    if not spec:
        return None
    files = [Path(spec.origin)] if spec.origin else []
    for folder in spec.submodule_search_locations or ():
        files += sorted(Path(folder).rglob("*"))
    stats = [path.stat() for path in files if path.suffix != ".pyc" and path.is_file()]
    return digest_of(name, [(stat.st_size, stat.st_mtime_ns) for stat in stats])
