"""Tells whether Python, this package and all others are as they were."""

import contextlib
import os
import platform
import sys
from importlib.util import find_spec
from pathlib import Path

from tournament.processes.commands import PACKAGE
from tournament.records.hashes import FileHashes, digest_of
from tournament.support.version import __version__

_CODE_ENDINGS = (".py", ".java")


def installation_digest() -> str:
    """Our own code counts as well as its version, since a checkout changes without a new one."""
    files = FileHashes()
    own_code = [files.of(path) for path in _code_in(PACKAGE)]
    return digest_of(__version__, sys.version, platform.machine(), own_code, _importable())


def stamp_of_package(name: str) -> str | None:
    """Return something that changes if an installed package is edited, or installed again.

    It is not imported. Sizes and times stand in for hashes, since a package may be huge.
    """
    is_stamped_already = name in sys.stdlib_module_names or name == PACKAGE.name
    spec = find_spec(name) if name.isidentifier() and not is_stamped_already else None
    if not spec:
        return None
    files = [Path(spec.origin)] if spec.origin else []
    for folder in spec.submodule_search_locations or ():
        files += sorted(Path(folder).rglob("*"))
    stats = [path.stat() for path in files if path.suffix != ".pyc" and path.is_file()]
    return digest_of(name, [(stat.st_size, stat.st_mtime_ns) for stat in stats])


def _code_in(package: Path) -> list[Path]:
    return sorted(
        Path(folder, name)
        for folder, _, names in os.walk(package)
        for name in names
        if name.endswith(_CODE_ENDINGS)
    )


def _importable() -> list[str]:
    """List what can be imported. A package's version is in the name of its .dist-info folder."""
    folders = sys.path if sys.flags.safe_path else sys.path[1:]  # An entrant has not our script's.
    names = []
    for folder in folders:
        with contextlib.suppress(OSError):
            names += sorted(os.listdir(folder))
    return [name for name in names if not name.startswith((".", "__pycache__"))]
