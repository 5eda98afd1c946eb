"""What is said of an exception that a Python entrant raises. No position means it was loading."""

from tournament.languages.python.messages.loading import MAIN_GUARD, LoadingStopped
from tournament.messages.faults import ASK_FOR_MEMORY
from tournament.messages.message import Message
from tournament.messages.places import when
from tournament.pig.arguments import ARGUMENTS
from tournament.pig.game import Position
from tournament.support.errors import flag, unless_served
from tournament.support.text import as_sentence

_GUARD_IT = f"Put interactive code under {MAIN_GUARD}."
_ADVICE_ON_SYNTAX = {
    "'return' outside function": "Put it below the `def` line, and indent it.",
}


class Raised(Message):
    exception: str  # The name of its class.
    said: str
    position: Position | None

    def text(self) -> str:
        event = f"{self.exception}{when(self.position)}"
        return f"{event}: {self.said}" if self.said else event

    def is_a_lack(self) -> bool:
        return self.exception in ("ModuleNotFoundError", "ImportError")


class UndefinedName(Raised):
    name: str
    similar: str | None  # A name that it may be a slip for.

    def text(self) -> str:
        if self.name in ARGUMENTS and self.position:
            return f"{super().text()}. Add {self.name!r} to the function's arguments."
        if self.similar:
            return f"{super().text()}. Did you mean {self.similar!r}?"
        return super().text()


class NotImported(Raised):
    statement: str

    def text(self) -> str:
        return f"{super().text()}. Add `{self.statement}` at the top of the file."


class NoValueYet(Raised):
    def text(self) -> str:
        return (
            f"{super().text()}. Give it a value earlier in the function. To remember it between "
            "calls, write a class and keep it in `self`."
        )


class NotCalled(Raised):
    def text(self) -> str:
        return f"{super().text()}. To call a function, put brackets after it: `random.random()`."


class BadSyntax(Message):
    exception: str  # SyntaxError, or a subclass such as IndentationError.
    said: str

    def text(self) -> str:
        event = f"{self.exception}: {self.said}"
        advice = _ADVICE_ON_SYNTAX.get(self.said)
        return f"{event}. {advice}" if advice else event


class MisusedTheLibrary(Message):
    """It called something of this package's, which refused in words that are meant for users."""

    refusal: str

    def text(self) -> str:
        return self.refusal


class CalledExit(Message):
    status: str
    position: Position | None

    def text(self) -> str:
        advice = "Return True or False instead." if self.position else _GUARD_IT
        return f"called sys.exit({self.status}){when(self.position)}. {advice}"


class CalledInput(Message):
    position: Position | None

    def text(self) -> str:
        return f"called input(){when(self.position)}, but nobody is there to answer. {_GUARD_IT}"


class EndlessRecursion(Message):
    position: Position | None

    def text(self) -> str:
        return f"RecursionError{when(self.position)}: a function keeps calling itself without end."


class OutOfMemory(Message):
    position: Position | None

    def text(self) -> str:
        remedy = unless_served(f"raise {flag('memory')}", instead=ASK_FOR_MEMORY)
        return f"ran out of memory{when(self.position)}. If it truly needs that much, {remedy}."


class HiddenByLibrary(Message):
    module: str

    def text(self) -> str:
        return f"a library has the same name as {self.module}.py, and hides it. Rename that file."


class InsideAPackage(Message):
    package: str

    def text(self) -> str:
        advice = unless_served(
            f"Enter the folder that holds {self.package!r}, so that the import can be found.",
            instead="Import the files beside it by their own names alone.",
        )
        return f"it imports {self.package!r}, a folder that it lies within. {advice}"


class AfterLoadingStopped(Message):
    """The fault may well come from the part of the file that never ran."""

    reason: Message
    stopped: LoadingStopped

    def text(self) -> str:
        return f"{as_sentence(self.reason.text())} Its {self.stopped}"


class AfterSkipping(Message):
    """The fault may well come from a part of a notebook that was skipped."""

    reason: Message
    skipped: Message

    def text(self) -> str:
        return f"{as_sentence(self.reason.text())} Before that, {self.skipped}"
