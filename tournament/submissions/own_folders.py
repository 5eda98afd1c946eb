"""Copies one student's files out of a download, so that their code finds its helpers and data."""

import shutil
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from tournament.messages.files import CannotBeCollected
from tournament.submissions.courses.system import HandedIn
from tournament.submissions.file_types import FileTypes
from tournament.submissions.reading import peek
from tournament.submissions.tree import Tree


def copied_into(folder: Path, work: Sequence[HandedIn], file_types: FileTypes) -> list[HandedIn]:
    """Gives the files the names that their student gave them. The newest has first pick."""
    folder.mkdir()
    tree = Tree(folder)
    numbered = _numbered_on_purpose(work, file_types)
    copies = []
    for item in sorted(work, key=lambda item: item.order, reverse=True):
        if not item.is_file or item.file.problem:
            copies.append(item)
        elif file_types.is_code(item.name):
            copies.append(_copy(item, [item.likely_name], tree))
        elif item.likely_name == item.name or item.name in numbered:
            copies.append(_copy(item, [item.name], tree))
        else:  # Data might really have been called `table-1.csv`, so it gets both names.
            copies.append(_copy(item, [item.likely_name, item.name], tree))
    return copies


def _numbered_on_purpose(work: Sequence[HandedIn], file_types: FileTypes) -> set[str]:
    """`table-1.csv` is no repeat of the student's `table.csv`, if their code speaks of `table-`."""
    names = {item.name for item in work}
    repeats = [item for item in work if item.likely_name != item.name and item.likely_name in names]
    if not repeats:
        return set()
    code = "".join(peek(item.file.path) for item in work if file_types.is_code(item.name))
    return {item.name for item in repeats if f"{PurePosixPath(item.likely_name).stem}-" in code}


def _copy(item: HandedIn, names: list[str], tree: Tree) -> HandedIn:
    """Copies a file under each name. It is then to be read under the last."""
    try:
        for name in names:
            path = tree.new_file(name.split("/"))
            shutil.copyfile(item.file.path, path)
    except OSError as error:
        problem = CannotBeCollected(error.strerror or "it is not an ordinary file")
        return item._replace(file=item.file._replace(problem=problem))
    return item._replace(file=item.file._replace(path=path, root=tree.root))
