"""An entrant's files, packed to travel to a machine that shares no disk with this one."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from tournament.entrants.entrant import Entrant
from tournament.players.messages import Recipe
from tournament.plugins.decoding import decode
from tournament.plugins.sources import FileSource
from tournament.support.errors import TournamentError

MAX_BUNDLE_BYTES = 50 * 2**20

Bundle = Mapping[str, bytes]  # By path from the entrant's folder.


def pack(entrant: Entrant) -> Bundle:
    """The files that it was seen to use, and any others that its code names and may use later."""
    source = entrant.candidate.source
    if not isinstance(source, FileSource):
        return {}
    folder, own = Path(source.path).parent, Path(source.path)
    bundle: dict[str, bytes] = {}
    pending = [own, *map(Path, entrant.helpers)]
    while pending:
        path = pending.pop()
        name = path.relative_to(folder).as_posix()
        if name in bundle or not os.access(path, os.R_OK):
            continue
        if path.stat().st_size + sum(map(len, bundle.values())) > MAX_BUNDLE_BYTES:
            raise TournamentError(
                f"{source.file} and its helpers are too large to send to a cluster: "
                f"the limit is {MAX_BUNDLE_BYTES // 2**20} MB."
            )
        bundle[name] = path.read_bytes()
        if path == own or path.suffix.lower() == ".py":
            pending += _files_named_in(decode(bundle[name]), {folder, path.parent})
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


def unpack(bundle: Bundle, recipe: Recipe, folder: Path) -> Recipe:
    """Write the files into `folder`, and return a recipe that finds them there."""
    if not bundle:
        return recipe
    for name, content in bundle.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    own = re.split(r"[/\\]", recipe.source.path)[-1]  # The sender may use either separator.
    return replace(recipe, source=replace(recipe.source, path=str(folder / own)))
