"""Work that comes with its owner's name, as a server has it, so that nothing is left to guess."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tournament.messages.message import Message
from tournament.submissions.sources import Student

if TYPE_CHECKING:
    from tournament.submissions.search import Contents


class OwnWork(NamedTuple):
    """One student's file, notebook or zip."""

    student: Student
    file: str  # Its path from the class's folder, with forward slashes. It is shown as this.
    problem: Message | None = None  # Why it cannot play, if that is known. It is then not read.


@dataclass
class KeptCopy:
    """A place for one piece's files that outlasts a run, and what was found in them."""

    scratch_folder: Callable[[], Path]
    made_at: float
    contents: "Contents | None" = None


@dataclass(frozen=True)
class ClassWork:
    """Each piece is one entrant, which sees no other file. It can be entered as a path can."""

    folder: Path  # An absolute path.
    pieces: tuple[OwnWork, ...]
    copies: Mapping[OwnWork, KeptCopy] = field(default_factory=dict, compare=False)
