"""Why a Python entrant is played live: the ways in which something can escape being watched."""

from tournament.messages.live import CannotBeInspected
from tournament.messages.message import Message
from tournament.messages.places import where


class IsIterator(CannotBeInspected):
    def text(self) -> str:
        return f"{_subject(self)} is an iterator, which moves on each time that it is used"


class IsGenerator(CannotBeInspected):
    def text(self) -> str:
        return f"{_subject(self)} is a generator of random numbers"


class IsUnknown(CannotBeInspected):
    """It comes from a library that is not listed as one to trust."""

    def text(self) -> str:
        return f"{_subject(self)} may depend on something that cannot be inspected"


class LooksAtFiles(CannotBeInspected):
    def text(self) -> str:
        return f"{_subject(self)} looks at files, which may change"


class TooLargeToInspect(CannotBeInspected):
    def text(self) -> str:
        return f"{_subject(self)} is too large to inspect"


class SettingRunsCode(Message):
    """An attribute that `--entry` sets before each call is a property, or the like."""

    attribute: str

    def text(self) -> str:
        return f"setting {self.attribute!r} runs code of its own"


def _subject(message: CannotBeInspected) -> str:
    return f"{message.variable!r}{where(message.place)}"
