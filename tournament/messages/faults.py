"""Why an entrant cannot play, in any language."""

import math
from dataclasses import dataclass

from tournament.messages.message import Message
from tournament.messages.places import Place, when
from tournament.pig.game import Position
from tournament.support.errors import unless_served
from tournament.support.text import as_sentence

ASK_FOR_TIME = "ask whoever runs the server for more time"
ASK_FOR_MEMORY = "ask whoever runs the server for more"


@dataclass
class Fault(Exception):
    """Raised, or kept as a value, when an entrant cannot play."""

    reason: Message
    line: int | None = None  # In the entrant's own file.
    # Set if the file holds no strategy: the functions that it has instead, with their arguments.
    functions: dict[str, tuple[str, ...]] | None = None

    @property
    def lacks_a_strategy(self) -> bool:
        """Whether the file loads well enough, but has no strategy in it."""
        return self.functions is not None

    @property
    def is_of_an_empty_file(self) -> bool:
        """Whether it lacks a strategy, and has no line that looks like a misnamed one either."""
        return self.lacks_a_strategy and not self.line

    def as_if_the_file_were_empty(self) -> "Fault":
        return Fault(self.reason, line=None, functions={})

    def __reduce__(self) -> tuple[object, ...]:
        return Fault, (self.reason, self.line, self.functions)


class InCell(Message):
    """A fault in a notebook, where a line of the file itself would be of no use."""

    place: Place
    reason: Message

    def text(self) -> str:
        return f"{self.place}: {self.reason}"

    def others(self) -> tuple[str, ...]:
        return self.reason.others()


class InHelper(Message):
    """A fault that arose in another file than the entrant's own."""

    reason: Message
    place: Place

    def text(self) -> str:
        return f"{self.reason} (in {self.place})"

    def is_a_lack(self) -> bool:
        return self.reason.is_a_lack()


class MayBeMisread(Message):
    """A fault in a file whose encoding could only be assumed."""

    reason: Message

    def text(self) -> str:
        return (
            f"{as_sentence(self.reason.text())} The file is not in UTF-8, so some of its letters "
            "may have been misread. Save it as UTF-8."
        )

    def others(self) -> tuple[str, ...]:
        return self.reason.others()


class FoundEarlier(Message):
    """A fault of code that is not read again, so its line and the code there come with it."""

    words: str
    line: int | None
    code: str | None

    def text(self) -> str:
        return self.words


class TimedOut(Message):
    position: Position | None
    seconds: float

    def text(self) -> str:
        task = f"answer at {self.position}" if self.position else "finish loading"
        remedy = unless_served("raise --timeout", instead=ASK_FOR_TIME)
        return (
            f"timed out: it did not {task} within {self.seconds:g} s. "
            f"Is there an endless loop? If it is only slow, {remedy}."
        )


class TooMuchMemory(Message):
    position: Position | None
    megabytes: int

    def text(self) -> str:
        remedy = unless_served("raise --memory", instead=ASK_FOR_MEMORY)
        return (
            f"used more than {self.megabytes:,} MB of memory{when(self.position)}. "
            f"Does a list grow without end? If it truly needs that much, {remedy}."
        )


class TooManyProcesses(Message):
    position: Position | None
    limit: int

    def text(self) -> str:
        return f"started more than {self.limit} processes{when(self.position)}."


class TooSlow(Message):
    """It would use up its patience. The subclasses say where most of the time goes."""

    pace: float  # Seconds for each decision.
    decisions: float  # That it would have to make in the whole run.

    def text(self) -> str:
        seconds = self.pace * self.decisions
        duration = f"{seconds / 60:,.0f} minutes" if seconds > 100 else f"{seconds:.0f} seconds"
        enough = math.ceil(seconds / 5) * 10
        remedy = unless_served(
            f"--patience {enough} would admit it.",
            instead=f"Make it quicker, or ask whoever runs the server for a patience of {enough}.",
        )
        return f"too slow: {self.cause(duration)} {remedy}"

    def cause(self, duration: str) -> str:
        speed = f"{self.pace:.2g} s" if self.pace >= 0.1 else f"{self.pace * 1000:.2g} ms"
        return f"at {speed} a decision it would take about {duration}."


class TooSlowToLoad(TooSlow):
    def cause(self, duration: str) -> str:
        return f"loading it afresh for each block of games would take about {duration}."


class TooSlowToCreate(TooSlow):
    def cause(self, duration: str) -> str:
        return (
            f"making an instance for each game would take about {duration}. "
            "Move the slow work out of __init__, to the top of the file."
        )


class Crashed(Message):
    position: Position | None
    cause: str

    def text(self) -> str:
        return f"crashed its process{when(self.position)} ({self.cause})."


class EndedItsProcess(Message):
    position: Position | None
    status: int | None
    likely_call: str  # The one with which its language ends a process at once.

    def text(self) -> str:
        return (
            f"ended its process{when(self.position)} (exit status {self.status}). "
            f"Does it call {self.likely_call}?"
        )


class BrokeTheLine(Message):
    position: Position | None

    def text(self) -> str:
        return f"broke the line to the referee{when(self.position)}."


class AskedForOtherRules(Message):
    def text(self) -> str:
        return "asked for optimal play under other rules than the sandbox allows."


class CannotBeCopied(Message):
    cause: str

    def text(self) -> str:
        return f"could not be given a private copy of its folder: {self.cause}."


def may_not_recur(reason: Message) -> bool:
    """Say whether a fault may be the machine's or the moment's, so that it is worth another try."""
    of_the_moment = TimedOut | TooSlow | TooMuchMemory | TooManyProcesses | CannotBeCopied
    if isinstance(reason, of_the_moment | Crashed | EndedItsProcess | BrokeTheLine):
        return True
    parts = [value for value in vars(reason).values() if isinstance(value, Message)]
    return reason.is_a_lack() or any(map(may_not_recur, parts))


class CannotBeSolvedFor(Message):
    """It asked for optimal play, and the solver refused."""

    refusal: str

    def text(self) -> str:
        return self.refusal
