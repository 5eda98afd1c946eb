"""The code in a submission, as lines to show. None of it is run."""

import tempfile
from pathlib import Path
from typing import NamedTuple

from tournament.languages.registry import file_types
from tournament.submissions.reading import read_file
from tournament.submissions.unpacking import files_of_one
from tournament.support.text import lines_of_code

MAX_FILES = 20
MAX_CHARACTERS = 50_000  # Of each file.


class Listing(NamedTuple):
    name: str
    lines: list[str]
    is_cut_short: bool


def listings_of(path: Path) -> list[Listing]:
    """List a file of code, the code of a notebook, or the first files of code in a zip."""
    types = file_types()
    with tempfile.TemporaryDirectory() as scratch:
        files = files_of_one(path, lambda: Path(tempfile.mkdtemp(dir=scratch)))
        named = [(file.name or path.name, file.path) for file in files if not file.problem]
        code = [(name, file) for name, file in named if types.is_code(name)]
        return [_listing(name, read_file(file, None).text) for name, file in code[:MAX_FILES]]


def _listing(name: str, text: str) -> Listing:
    lines = lines_of_code(text[:MAX_CHARACTERS].rstrip())
    return Listing(name, lines, is_cut_short=len(text) > MAX_CHARACTERS)
