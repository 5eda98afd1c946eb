"""A program to run, with its environment."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

PACKAGE = Path(__file__).parents[1]


class Command(NamedTuple):
    words: list[str]
    environment: Mapping[str, str]  # It adds to the user's. An empty value removes a variable.
    folder: str | None = None

    def variables(self, inherited: Mapping[str, str]) -> dict[str, str]:
        """The whole environment that the program gets."""
        variables = {**inherited, **self.environment}
        for name, value in self.environment.items():
            if not value:
                del variables[name]
        return variables

    def with_arguments(self, *arguments: object) -> "Command":
        return self._replace(words=[*self.words, *map(str, arguments)])


def start(command: Command, **streams: Any) -> "subprocess.Popen[bytes]":
    """Start it apart from the terminal, so that Ctrl-C reaches only us."""
    return subprocess.Popen(
        command.words,
        env=command.variables(os.environ),
        cwd=command.folder,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        **streams,
    )
