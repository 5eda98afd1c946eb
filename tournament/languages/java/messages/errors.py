"""How a Java strategy can fail as it runs. With no position, it was still loading."""

from tournament.messages.faults import ASK_FOR_MEMORY
from tournament.messages.message import Message
from tournament.messages.places import when
from tournament.pig.game import Position
from tournament.support.errors import flag, unless_served


class Threw(Message):
    position: Position | None
    exception: str
    message: str

    def text(self) -> str:
        text = f"{self.exception}{when(self.position)}"
        return f"{text}: {self.message}" if self.message else text


class MeaninglessAnswer(Message):
    position: Position | None
    method: str
    answer: str

    def text(self) -> str:
        return (
            f"{self.method} returned {self.answer}{when(self.position)}. "
            "Return true to roll or false to hold."
        )


class CalledExit(Message):
    position: Position | None

    def text(self) -> str:
        return f"called System.exit{when(self.position)}. {_what_to_do_instead(self.position)}"


class ReadTheKeyboard(Message):
    position: Position | None

    def text(self) -> str:
        advice = _what_to_do_instead(self.position)
        return f"read System.in{when(self.position)}, but nobody is there to answer. {advice}"


def _what_to_do_instead(position: Position | None) -> str:
    return "Return true or false instead." if position else "Keep such code in main."


class OverflowedTheStack(Message):
    position: Position | None

    def text(self) -> str:
        return (
            f"StackOverflowError{when(self.position)}: a method keeps calling itself without end."
        )


class RanOutOfMemory(Message):
    position: Position | None

    def text(self) -> str:
        remedy = unless_served(f"raise {flag('memory')}", instead=ASK_FOR_MEMORY)
        return (
            f"ran out of memory{when(self.position)}. Does a list grow without end? "
            f"If it truly needs that much, {remedy}."
        )
