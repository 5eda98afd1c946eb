"""What may be wrong with the way in which a Python strategy asks for its arguments."""

from tournament.messages.assumed import Mention, or_enter_it_with
from tournament.messages.message import Message
from tournament.messages.places import Place, where
from tournament.pig.arguments import not_provided, suggestion_for


class NotAFunction(Message):
    function: str
    value: str  # Its repr.

    def text(self) -> str:
        return f"{self.function} must be a function, not {self.value}."


class LacksSelf(Message):
    function: str

    def text(self) -> str:
        return f"{self.function} is a method, so its first argument must be 'self'."


class DecoratorHidesArguments(Message):
    function: str

    def text(self) -> str:
        return f"a decorator hides the arguments of {self.function}. Use functools.wraps in it."


class UnknownArgument(Message):
    function: str
    argument: str

    def text(self) -> str:
        return f"{self.function} {not_provided(self.argument)}"


class EntryNeedsAMethod(Message):
    function: str
    entry: str

    def text(self) -> str:
        return f"{self.function} must be a method of a class, to be called as {self.entry}."


class EntryDoesNotFit(Message):
    function: str
    entry: str
    mismatch: str  # In Python's words.

    def text(self) -> str:
        return f"{self.function} cannot be called as {self.entry}: {self.mismatch}."


class NeedsParameter(Message):
    class_name: str
    parameter: str

    def text(self) -> str:
        return (
            f"{self.class_name} needs {self.parameter!r} to be created. "
            f"Give it a default{or_enter_it_with(self.parameter, 'VALUE')}."
        )


# The rest are only warnings.


class NeverGiven(Message):
    """The game passes nothing for something among a function's arguments."""

    name: str  # Such as "score" or "**kwargs".
    place: Place | None = None


class GivenNothing(NeverGiven):
    def text(self) -> str:
        return f"{self.name}{where(self.place)} is given nothing: name each argument that you want."


class NotFilledIn(NeverGiven):
    def text(self) -> str:
        return (
            f"{self.name!r}{where(self.place)} is keyword-only with a default, so it is a "
            "parameter, and the game does not fill it in. Remove the default if it should."
        )


class KeepsItsDefault(NeverGiven):
    def text(self) -> str:
        return (
            f"{self.name!r}{where(self.place)} always keeps its default value."
            f"{suggestion_for(self.name)}"
        )


class DefaultOverridden(Message):
    argument: Mention
    default: float
    given: int | None  # If it is always the same.

    def text(self) -> str:
        name = self.argument.name
        value = f"{self.given}, the score that wins" if self.given else "the game's own value"
        return (
            f"{name!r}{where(self.argument.place)} is given {value}, and not its default of "
            f"{self.default:g}. If {self.default:g} is a limit of your own, rename it."
        )


class KeepsAnotherGoal(Message):
    parameter: Mention
    default: float
    goal: int

    def text(self) -> str:
        name = self.parameter.name
        return (
            f"{name!r}{where(self.parameter.place)} keeps its default of {self.default:g}, but "
            f"the goal of this game is {self.goal}. Take 'goal' as an argument beside the turn "
            f"total{or_enter_it_with(name, self.goal)}."
        )


class WrapperMisses(Message):
    sought: Mention
    function: str

    def text(self) -> str:
        return (
            f"a decorator looks for {self.sought} by name, but the game passes the arguments of "
            f"{self.function} by position. Give the decorator's inner function the same "
            "arguments, in the same order."
        )


class IsOneObject(Message):
    kind = "one object"

    def text(self) -> str:
        return (
            "is one object, so its memory lasts from game to game. "
            "Enter its class to get a new one for each game."
        )
