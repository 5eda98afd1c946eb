"""What may be wrong with the value that a Python strategy returns."""

from tournament.languages.python.messages.loading import PlaysAWholeTurn
from tournament.messages.assumed import Mention
from tournament.messages.message import Message
from tournament.pig.game import Position


class ReturnedValue(Message):
    shown: str  # Its repr, cut short.

    def text(self) -> str:
        return f"returned {self.shown}"


class ReturnedObject(Message):
    class_name: str

    def text(self) -> str:
        return f"returned a {self.class_name} object"


class ReturnedArray(Message):
    shape: str

    def text(self) -> str:
        return f"returned an array of shape {self.shape}, not one answer,"


class NotAnAnswer(Message):
    function: str
    returned: Message  # One of the three above.
    position: Position | None
    plays_a_turn: bool

    def text(self) -> str:
        advice = "Return True to roll or False to hold."
        if self.plays_a_turn:
            advice = PlaysAWholeTurn(self.function).text()
        return f"{self.function} {self.returned} at {self.position}. {advice}"


class OnlyReturnsNone(Message):
    function: str
    position: Position

    def text(self) -> str:
        return (
            f"{self.function} only ever returns None, as at {self.position}. Is a `return` missing?"
        )


class ReturnedNone(Message):
    kind = "none"
    position: Position
    function: Mention

    def text(self) -> str:
        return (
            f"returned None at {self.position}, which counts as holding. "
            f"A branch of {self.function} has no `return` with an answer."
        )
