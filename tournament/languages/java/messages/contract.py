"""Why a Java strategy's method cannot be called."""

from tournament.messages.message import Message
from tournament.pig.arguments import ARGUMENTS, camel_case, suggestion_for
from tournament.support.errors import flag, unless_served
from tournament.support.text import counted, listed


class NoMethod(Message):
    wanted: str
    misspelt: str = ""  # A method that it has with nearly that name.

    def text(self) -> str:
        advice = f" Rename {self.misspelt!r}." if self.misspelt else ""
        return f"it defines no class with a method named {self.wanted}.{advice}"


class SeveralMethods(Message):
    method: str
    count: int

    def text(self) -> str:
        return f"it has {counted(self.count, 'method')} named {self.method}. Keep one."


class IsVoid(Message):
    method: str

    def text(self) -> str:
        return f"{self.method} is void. Return true to roll or false to hold."


class NoArgumentNames(Message):
    method: str

    def text(self) -> str:
        advice = unless_served(f"Use {flag('entry')}.", instead="Write it in your own class.")
        return f"{self.method} was compiled without its arguments' names. {advice}"


class NotProvided(Message):
    method: str
    argument: str

    def text(self) -> str:
        provided = [name for name in ARGUMENTS if name != "rules"]
        hint = suggestion_for(self.argument) or f" It provides {listed(provided)}."
        asks = f"{self.method} asks for {self.argument!r}"
        return f"{asks}, which the game does not provide.{camel_case(hint)}"


class WrongType(Message):
    variable: str
    wanted: str

    def text(self) -> str:
        return f"{self.variable!r} must be {self.wanted}."


class OnlyForPython(Message):
    """--entry gives it a value that Java has no type for."""

    expression: str
    objects: tuple[str, ...]  # What Java can be given besides numbers.

    def text(self) -> str:
        return f"Java can be given numbers, {listed(self.objects)}, but not {self.expression}."


class EntryDoesNotFit(Message):
    """The method cannot be called as --entry says. The subclasses say why."""

    method: str
    entry: str

    def text(self) -> str:
        return f"{self.method} cannot be called as {self.entry}: {self.cause()}."

    def cause(self) -> str:
        raise NotImplementedError


class NoFieldToSet(EntryDoesNotFit):
    field: str

    def cause(self) -> str:
        return f"its class has no field {self.field!r} that can be set"


class FieldIsNotStatic(EntryDoesNotFit):
    field: str

    def cause(self) -> str:
        return f"it is static, and {self.field!r} is not"


class WrongArgumentCount(EntryDoesNotFit):
    count: int

    def cause(self) -> str:
        return f"it takes {counted(self.count, 'argument')}"


class NothingGivenFor(EntryDoesNotFit):
    argument: str

    def cause(self) -> str:
        return f"nothing is given for {self.argument!r}"


class CannotBeGiven(Message):
    """One of --entry's expressions went wrong at some position. The subclasses say how."""

    expression: str
    variable: str

    def text(self) -> str:
        return f"{self.expression} cannot be given to {self.variable!r}: {self.cause()}."

    def cause(self) -> str:
        raise NotImplementedError


class ExpressionFails(CannotBeGiven):
    error: str

    def cause(self) -> str:
        return self.error


class ExpressionIsNoNumber(CannotBeGiven):
    def cause(self) -> str:
        return "Java can be given only numbers"


class ExpressionDoesNotFit(CannotBeGiven):
    value: str  # As Python writes it.

    def cause(self) -> str:
        return f"it can be {self.value}"
