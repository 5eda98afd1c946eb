"""Turns what a Java entrant has thrown into a reason that a beginner can act on."""

import re
from typing import NamedTuple

import msgspec

from tournament.messages import places
from tournament.messages.faults import Fault
from tournament.messages.message import Worded
from tournament.pig.game import Position
from tournament.processes.runtime import line_in
from tournament.support.errors import flag
from tournament.support.text import shortened

MAX_MESSAGE = 300


class Thrown(msgspec.Struct):
    name: str
    message: str
    frames: list[tuple[str, int]]  # The entrant's own, innermost first.


class Site(NamedTuple):
    file: str  # The entrant's own.
    method: str
    line: int | None  # The method's.


def fault_from(thrown: Thrown, position: Position | None, site: Site) -> Fault:
    when, frames = places.when(position), thrown.frames
    # Addresses and the loader's name would make two runs differ.
    message = shortened(re.sub(r"@[0-9a-f]{4,}\b", "", thrown.message), MAX_MESSAGE)
    elsewhere = "Keep such code in main." if not position else "Return true or false instead."
    match thrown.name:
        case "MeaninglessAnswer":
            reason = (
                f"{site.method} returned {message}{when}. Return true to roll or false to hold."
            )
            return Fault(Worded(reason), site.line)
        case "exit":
            reason = f"called System.exit{when}. {elsewhere}"
        case "NobodyAnswers":
            reason = f"read System.in{when}, but nobody is there to answer. {elsewhere}"
        case "StackOverflowError":
            reason = f"StackOverflowError{when}: a method keeps calling itself without end."
        case "OutOfMemoryError":
            reason = (
                f"ran out of memory{when}. Does a list grow without end? "
                f"If it truly needs that much, raise {flag('memory')}."
            )
        case name:
            reason = f"{name}{when}: {message}" if message else f"{name}{when}"
    if frames and frames[0][0] != site.file:
        reason += f" (in {frames[0][0].rpartition('/')[2]}:{frames[0][1]})"
    return Fault(Worded(reason), line_in(site.file, frames))
