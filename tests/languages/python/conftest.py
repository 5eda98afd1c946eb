import contextlib
import io
import json

import pytest

from tournament.cli.commands import status_of


@pytest.fixture(scope="module")
def shared_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("shared")


@pytest.fixture(scope="module")
def shared_run(shared_folder):
    """Like `run`, but in `shared_folder`, and for a fixture that a whole module shares."""

    def invoke(*arguments, games=2000):
        command = ["run", "--seed", 1, "--no-save", "--format", "json", *arguments]
        if games:
            command += ["--games", games]
        output = io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
        with contextlib.chdir(shared_folder), contextlib.redirect_stdout(output):
            assert status_of([str(word) for word in command]) == 0
        return json.loads(output.buffer.getvalue())

    return invoke
