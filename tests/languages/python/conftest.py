import pytest
from support import run_in


@pytest.fixture(scope="module")
def shared_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("shared")


@pytest.fixture(scope="module")
def shared_run(shared_folder):
    """Like `run`, but in `shared_folder`, and for a fixture that a whole module shares."""

    def invoke(*arguments, games=2000):
        return run_in(shared_folder, *arguments, "--games", games)

    return invoke
