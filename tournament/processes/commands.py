"""The programs that entrants run in."""

import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

PACKAGE = Path(__file__).parents[1]

# The child imports this very copy of the package, and nothing from the working folder.
_START = """\
import sys
sys.path.insert(0, sys.argv[1]); import tournament; del sys.path[0]
from tournament.languages.python.main import main
main()
"""


class Command(NamedTuple):
    words: list[str]
    environment: Mapping[str, str]  # Besides the user's. An empty one is removed.
    folder: str | None = None
    is_java: bool = False

    def variables(self, inherited: Mapping[str, str]) -> dict[str, str]:
        own = self.environment
        return {name: value for name, value in {**inherited, **own}.items() if own.get(name) != ""}

    def given(self, *arguments: object) -> "Command":
        return self._replace(words=[*self.words, *map(str, arguments)])


PYTHON = Command(
    [sys.executable, "-P", "-c", _START, str(PACKAGE.parent)],
    {
        "PYTHONHASHSEED": "0",  # The order of a set must not vary from run to run.
        "PYTHONUTF8": "1",
        "PYTHONUNBUFFERED": "",
        "PYTHONIOENCODING": "utf-8:replace",
        "MPLBACKEND": "agg",
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
    },
)


def start(command: Command, **streams: Any) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        command.words,
        env=command.variables(os.environ),
        cwd=command.folder,
        # Apart from the terminal, so that Ctrl-C reaches only us.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        **streams,
    )
