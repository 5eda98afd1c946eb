"""Finds what a piece of code names, without running it: words, modules and quoted paths.

It goes by the text alone, so it finds too much rather than too little.
"""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

_MAX_PACKAGE_DEPTH = 20

_WORD = re.compile(r"[\w-]+")
# No real module has a longer name, and the work of listing its packages grows with the square.
_DOTTED_NAME = re.compile(r"[\w.]{1,200}")
_IMPORT = re.compile(rf"\s*(?:from\s+(?P<package>{_DOTTED_NAME.pattern})\s+)?import\b(?P<names>.*)")
# A closing quote may also open the next match, so that a stray apostrophe hides nothing.
_QUOTED = re.compile(r"""["']([^"'\n\0]{1,200})(?=["'])""")


class References(NamedTuple):
    words: frozenset[str] = frozenset()
    modules: frozenset[str] = frozenset()  # As paths: `import a.b` gives "a" and "a/b".
    quoted: frozenset[str] = frozenset()


def references_in(code: str) -> References:
    modules = {module for name in _imported_by(code) for module in _with_its_packages(name)}
    return References(
        words=frozenset(_WORD.findall(code)),
        modules=frozenset(modules),
        quoted=frozenset(_QUOTED.findall(code)),
    )


def _imported_by(code: str) -> Iterator[str]:
    """`from a import b` gives a and a.b, since b may be a module too."""
    for statement in _statements_in(code):
        if match := _IMPORT.match(statement):
            package = match["package"] or ""
            yield package
            for item in match["names"].split(","):
                if name := _DOTTED_NAME.search(item):  # Its first word, before any `as`.
                    yield f"{package}.{name[0]}"


def _statements_in(code: str) -> Iterator[str]:
    for line in code.splitlines():
        if "import" in line:
            yield from re.split("[;:]", line.partition("#")[0])


def _with_its_packages(dotted_name: str) -> list[str]:
    parts = [part for part in dotted_name.split(".") if part][:_MAX_PACKAGE_DEPTH]
    return ["/".join(parts[:length]) for length in range(1, len(parts) + 1)]


def paths_from(folder: Path, names: Iterable[str], ending: str = "") -> set[Path]:
    """Returns where these names would lead, if they were paths from this folder."""
    return {Path(os.path.normpath(folder / f"{name}{ending}")) for name in names}


def files_opened(references: References, folder: Path, ending: str) -> set[Path]:
    """Returns the files that code in this folder imports, or names in quotes."""
    paths = paths_from(folder, references.modules, ending) | paths_from(folder, references.quoted)
    return set(filter(os.path.isfile, paths))


def files_within_reach(references: References, folder: Path, ending: str, root: Path) -> set[Path]:
    """Returns the files under `root` that code may come to use, if it runs in this folder.

    Besides those that it opens, a quoted name may be a module's, and a folder may be listed.
    """

    def is_named_folder(path: Path) -> bool:
        return root in path.parents and not folder.is_relative_to(path) and os.path.isdir(path)

    paths = files_opened(references, folder, ending) | paths_from(folder, references.quoted, ending)
    for package in filter(is_named_folder, paths_from(folder, references.modules)):
        paths.update(package.glob(f"*{ending}"))
    for data in filter(is_named_folder, paths_from(folder, references.quoted)):
        paths.update(data.glob("*"))
    return {path for path in paths if root in path.parents and os.path.isfile(path)}
