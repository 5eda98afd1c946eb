"""Turns what a Java entrant has thrown into a fault that a beginner can act on."""

import posixpath
import re

import msgspec

from tournament.languages.java.messages.errors import (
    CalledExit,
    OverflowedTheStack,
    RanOutOfMemory,
    ReadTheKeyboard,
    Threw,
)
from tournament.messages.faults import Fault, InHelper
from tournament.messages.message import Message
from tournament.messages.places import Place
from tournament.pig.game import Position
from tournament.processes.runtime import line_in
from tournament.support.text import shortened

MAX_MESSAGE_LENGTH = 300

_ADDRESS = re.compile(r"@[0-9a-f]{4,}\b")  # As in Bot@1b6d3586. It would make two runs differ.


class Thrown(msgspec.Struct):
    """A fault, as host/Host.java reports it."""

    name: str  # That of the exception's class, or "exit".
    message: str
    frames: list[tuple[str, int]]  # The files and lines of the entrant's code, innermost first.

    @property
    def is_meaningless_answer(self) -> bool:
        """If so, the host threw it, and the message shows what the strategy returned."""
        return self.name == "MeaninglessAnswer"

    @property
    def tidy_message(self) -> str:
        return shortened(_ADDRESS.sub("", self.message), MAX_MESSAGE_LENGTH)


def fault_of(thrown: Thrown, position: Position | None, own_file: str) -> Fault:
    """The fault is at the innermost line of the entrant's own file, and names any helper's too."""
    reason = _reason_for(thrown, position)
    if thrown.frames:
        file, line = thrown.frames[0]
        if file != own_file:
            reason = InHelper(reason, Place(line, posixpath.basename(file)))
    return Fault(reason, line_in(own_file, thrown.frames))


def _reason_for(thrown: Thrown, position: Position | None) -> Message:
    match thrown.name:
        case "exit":
            return CalledExit(position)
        case "NobodyAnswers":
            return ReadTheKeyboard(position)
        case "StackOverflowError":
            return OverflowedTheStack(position)
        case "OutOfMemoryError":
            return RanOutOfMemory(position)
        case _:
            return Threw(position, thrown.name, thrown.tidy_message)
