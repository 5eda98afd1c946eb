"""An entrant's files, packed to travel to a machine that shares no disk with this one."""

import ast
import os
import re
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from tournament.entrants.entrant import Verdict
from tournament.options.options import Options
from tournament.submissions.sources import FileSource, Source, is_java
from tournament.support.decoding import decode
from tournament.support.errors import TournamentError

MAX_BUNDLE_BYTES = 50 * 2**20

_NEED_NO_FILES = {"math", "random", "functools", "itertools", "collections", "statistics", "typing"}
_MAY_NEED_FILES = {"open", "eval", "exec", "__import__", "__file__"}

Bundle = Mapping[str, bytes]  # By path from the entrant's folder.


def is_self_contained(source: Source) -> bool:
    """Whether it plainly needs no file but its own, and so is the same on any machine."""
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(source.text))) if isinstance(source, FileSource) else []
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    imported = {each.name for node in nodes if isinstance(node, ast.Import) for each in node.names}
    imported |= {node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)}
    named = {node.id for node in nodes if isinstance(node, ast.Name)}
    return bool(nodes) and imported <= _NEED_NO_FILES and named.isdisjoint(_MAY_NEED_FILES)


def pack(verdict: Verdict, options: Options) -> Bundle:
    """The files that it was seen to use, and any others that its code names and may use later."""
    source = verdict.entrant.source
    if verdict.tabulated or not isinstance(source, FileSource):
        return {}
    visible = source.visible if options.sandbox and not source.is_built_in else None
    folder, own = Path(source.root), Path(source.path)
    bundle: dict[str, bytes] = {}
    pending = [own, *map(Path, verdict.helpers)]
    while pending:
        path = pending.pop()
        if folder not in path.parents or (visible is not None and path not in visible):
            continue
        name = path.relative_to(folder).as_posix()
        if name in bundle or not os.access(path, os.R_OK):
            continue
        if path.stat().st_size + sum(map(len, bundle.values())) > MAX_BUNDLE_BYTES:
            raise TournamentError(
                f"{source.file} and its helpers are too large to send to a cluster: "
                f"the limit is {MAX_BUNDLE_BYTES // 2**20} MB."
            )
        bundle[name] = path.read_bytes()
        if (path == own and not is_java(source.path)) or path.suffix.lower() == ".py":
            pending += _files_named_in(decode(bundle[name]), {own.parent, path.parent})
    return bundle


def _files_named_in(code: str, folders: set[Path]) -> Iterator[Path]:
    imported = re.findall(r"\w+", " ".join(re.findall(r"^.*\bimport\b.*$", code, re.MULTILINE)))
    quoted = re.findall(r"""["']([^"'\n\0]{1,200})["']""", code)
    for folder in folders:
        for name in {*imported, *quoted}:
            path = Path(os.path.normpath(folder / name))
            if folder not in path.parents:
                continue
            yield from filter(os.path.isfile, [path, Path(f"{path}.py")])
            if os.path.isdir(path):
                yield from filter(os.path.isfile, path.glob("*.py" if name in imported else "*"))


def unpack(bundle: Bundle, source: Source, folder: Path) -> Source:
    """Write the files into `folder`, and return a source that finds them there."""
    if not isinstance(source, FileSource):
        return source
    for name, content in bundle.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    # The sender may use either separator.
    own = folder.joinpath(*re.split(r"[/\\]", source.path.removeprefix(source.root)))
    own.parent.mkdir(parents=True, exist_ok=True)
    own.touch()
    visible = frozenset([own, *(folder / name for name in bundle)])
    return replace(source, path=str(own), root=str(folder), submission=str(folder), visible=visible)
