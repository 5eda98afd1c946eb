"""What a language has to say about its processes, so that they can be started and understood."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from tournament.processes.commands import Command

Frame = tuple[str, int | None]  # A file, and a line in it.


class Mount(NamedTuple):
    """A file or a folder that the sandbox shows."""

    real: str
    seen_as: str = ""  # If this is set, it stands in for another folder.
    is_writable: bool = False


class CrashLog(NamedTuple):
    """What a process has written about where it is, or where it died."""

    stacks: int  # How many it has finished writing.
    frames: list[Frame]  # Those of the latest stack, innermost first.
    cause: str | None = None  # Of its crash, if the log tells that.


class Runtime(NamedTuple):
    """How the processes of one language behave."""

    exit_call: str  # The call with which an entrant could end its process at once.
    read_crash_log: Callable[[str], CrashLog]
    can_fork: bool = False  # Given no arguments, its command serves forker.py.
    answers_signal: bool = False  # SIGUSR1 makes it write its stack. Otherwise it polls WHERE.
    sleeps_only_to_wait: bool = False  # A virtual machine's first thread sleeps while others work.
    hides_its_errors: bool = False  # It keeps the entrant's standard error off the terminal itself.


class Launch(NamedTuple):
    """All that is needed to start one entrant's process.

    The command is given the path of the activity file. Outside the sandbox, it is also given our
    process's id, and the timeout.
    """

    runtime: Runtime
    command: Command
    own_file: str  # The entrant's, as its stacks name it.
    is_confined: bool = False
    mounts: Sequence[Mount] = ()  # What the sandbox shows it, besides the system.


def line_in(own_file: str, frames: Iterable[Frame]) -> int | None:
    """The line of the innermost frame that is in the entrant's own file."""
    # A crash log escapes what is not ASCII, so the name may come in either form.
    escaped = own_file.encode("ascii", "backslashreplace").decode()
    for file, line in frames:
        if file in (own_file, escaped):
            return line
    return None
