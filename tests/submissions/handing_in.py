"""Makes downloads for the tests, and searches or runs them."""

import io
import json
import tempfile
import zipfile
from pathlib import Path

from tournament.languages.registry import file_types
from tournament.submissions.roster import Roster
from tournament.submissions.roster_file import rows_of
from tournament.submissions.search import Search
from tournament.submissions.sheet import sheet_in

# With these, `support.limits` can tell where each entrant holds.
AGAINST_HOLD_AT_20 = ("--baseline", "hold-at-20", "--exact", "--seed", 1, "--games", 200)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def download(files, name="download.zip"):
    Path(name).write_bytes(zipped(files))
    return str(name)


def from_moodle(**students):
    """Each student's files, under the paths that Moodle gives them."""
    return {
        f"{student}_{number}_assignsubmission_file_/{name}": content
        for number, (student, files) in enumerate(students.items(), 1)
        for name, content in files.items()
    }


def from_canvas(**students):
    """Each student's files, as Canvas names them if they were attached in this order."""
    return {
        f"{student}_{number}_9{number}0{order}_{name}": content
        for number, (student, files) in enumerate(students.items(), 101)
        for order, (name, content) in enumerate(files.items())
    }


def notebook(*cells):
    """A cell that starts with "# " is prose."""
    kinds = ["markdown" if cell.startswith("# ") else "code" for cell in cells]
    saved = [{"cell_type": kind, "source": cell} for kind, cell in zip(kinds, cells, strict=True)]
    return json.dumps({"cells": saved})


def roster_of(text):
    return Roster(rows_of(sheet_in(text)))


def new_search(**settings):
    def scratch_folder():
        return Path(tempfile.mkdtemp(prefix=".scratch", dir=".")).resolve()

    return Search(file_types=file_types(), scratch_folder=scratch_folder, **settings)


def search(path, **settings):
    return new_search(**settings).all_in(Path(path), str(path))
