"""What is said of a Java strategy that plays all the same."""

from tournament.messages.assumed import MAX_MENTIONS, LacksFiles, Mention
from tournament.messages.message import Message
from tournament.messages.places import Place, where
from tournament.support.text import listed


class WillNotFind(LacksFiles):
    def text(self) -> str:
        names = listed([file.name for file in self.files[:MAX_MENTIONS]])
        place = where(self.files[0].place)
        return f"names {names}, which it will not find{place}. {self.where_it_looks()}"


class SetsBothFields(Message):
    field: Mention
    base: str

    def text(self) -> str:
        return (
            f"its own field {self.field} hides the one in {self.base}, and the game sets both. "
            "If yours is for something else, rename it."
        )


class TakenForTurnTotal(Message):
    argument: str

    def text(self) -> str:
        return f"{self.argument!r} is taken to be short for 'turnTotal'. Spell it out."


class CallCannotBeInspected(Message):
    call: str
    place: Place | None

    def text(self) -> str:
        return f"it uses {self.call}{where(self.place)}, which cannot be inspected"
