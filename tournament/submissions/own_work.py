"""Work that comes with its owner's name, as a server has it, so that nothing is left to guess."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from tournament.messages.message import Message
from tournament.submissions.sources import Student


class OwnWork(NamedTuple):
    """One student's file, notebook or zip."""

    student: Student
    file: str  # Its path from the class's folder, with forward slashes. It is shown as this.
    problem: Message | None = None  # Why it cannot play, if that is known. It is then not read.


@dataclass(frozen=True)
class ClassWork:
    """Each piece is one entrant, which sees no other file. It can be entered as a path can."""

    folder: Path  # An absolute path.
    pieces: tuple[OwnWork, ...]
