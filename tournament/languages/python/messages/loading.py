"""What may go wrong in finding the strategies in a Python file."""

from tournament.messages.assumed import LacksFiles, Mention, some_mentions
from tournament.messages.message import Message
from tournament.messages.places import Place
from tournament.pig.arguments import FUNCTION_NAME
from tournament.support.errors import unless_served

MAIN_GUARD = "`if __name__ == '__main__':`"


class LoadingStopped(Message):
    """A warning that the file's own program ended early, after the strategy had been defined."""

    kind = "stopped"
    call: str  # Such as "input()".
    place: Place
    called_from: Place | None  # The line at the left margin, if the call is in a function.

    def text(self) -> str:
        caller = f", called from {self.called_from}" if self.called_from else ""
        return (
            f"loading stopped at {self.call} ({self.place}{caller}), so nothing after "
            f"that has run. Put such code under {MAIN_GUARD}."
        )


class CellFailed(Message):
    """A warning that a notebook went on to its next cell, after its strategy had been defined."""

    exception: str
    said: str
    place: Place

    def text(self) -> str:
        error = f"{self.exception}: {self.said}" if self.said else self.exception
        return f"a cell failed at {self.place} ({error}). The rest of it was skipped."


class LineSkipped(Message):
    code: str
    place: Place

    def text(self) -> str:
        return f"`{self.code}` ({self.place}) was skipped, since it works only inside a notebook."


class DidNotFind(LacksFiles):
    def text(self) -> str:
        return (
            f"did not find {some_mentions(self.files, 'or')}, and plays without that data. "
            f"{self.where_it_looks()}"
        )


class CouldNotImport(Message):
    kind = "lacks code"
    modules: tuple[Mention, ...]

    def text(self) -> str:
        return (
            f"could not import {some_mentions(self.modules, 'or')}, and plays without that code. "
            "A helper belongs in the strategy's own folder, and a package has to be installed."
        )


class NoSuchFunction(Message):
    wanted: str
    advice: Message | None = None

    def text(self) -> str:
        fact = f"it defines no function named {self.wanted}."
        return f"{fact} {self.advice}" if self.advice else fact


class Rename(Message):
    function: str

    def text(self) -> str:
        return f"Rename {self.function!r}."


class PlaysAWholeTurn(Message):
    function: str

    def text(self) -> str:
        return (
            f"{self.function} plays a whole turn with its own dice, but here the game rolls them. "
            "Keep only the test that decides whether to roll again, as in: "
            f"def {FUNCTION_NAME}(turn_total): return turn_total < 20"
        )


class InsideAnotherBlock(Message):
    function: str

    def text(self) -> str:
        return f"{self.function} is inside another block. Move it out, to the left margin."


class NotOfferedAgain(Message):
    name: str

    def text(self) -> str:
        return f"it offered {self.name!r} once, but not when it was loaded again."


# The rest are about files that offer their strategies through hooks.


class OffersOtherThings(Message):
    def text(self) -> str:
        advice = unless_served("Load it with --plugin.", instead="Send a strategy instead.")
        return f"it offers variants or scenarios, not strategies. {advice}"


class OffersNothing(Message):
    def text(self) -> str:
        return "tournament_strategies offers nothing. Return a list of Strategy."


class OffersNamesakes(Message):
    name: str

    def text(self) -> str:
        return f"it offers two strategies named {self.name!r}."


class OffersWrongType(Message):
    class_name: str

    def text(self) -> str:
        return f"its hook offers a {self.class_name}. Offer Strategy(name, function) instead."


class StrategyLacksAName(Message):
    given: str  # The repr of what it has instead.

    def text(self) -> str:
        return f"a Strategy's first argument is its name, not {self.given}."
