"""All that is said only of Java entrants."""

from tournament.messages.message import Message
from tournament.messages.places import Place, where
from tournament.pig.arguments import ARGUMENTS, camel_case, suggestion_for
from tournament.support.errors import flag
from tournament.support.text import counted, listed

# It cannot be compiled.


class TooManyFiles(Message):
    limit: int

    def text(self) -> str:
        return f"it needs more than {self.limit} Java files."


# Its method cannot be called.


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
        return f"{self.method} was compiled without its arguments' names. Use {flag('entry')}."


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


class ExpressionFails(Message):
    expression: str
    variable: str
    error: str

    def text(self) -> str:
        return f"{self.expression} cannot be given to {self.variable!r}: {self.error}."


class ExpressionDoesNotFit(Message):
    expression: str
    variable: str
    value: str  # As Python writes it.

    def text(self) -> str:
        return f"{self.expression} cannot be given to {self.variable!r}: it can be {self.value}."


# No instance of it can be made.


class NoUsableConstructor(Message):
    class_name: str

    def text(self) -> str:
        return f"{self.class_name} needs a constructor that takes no arguments."


class NeedsParameter(Message):
    class_name: str
    parameter: str

    def text(self) -> str:
        return (
            f"{self.class_name} needs {self.parameter!r} to be created. "
            f"Add a constructor without it, or enter it as FILE:{self.parameter}=VALUE."
        )


class NoConstructorTakes(Message):
    parameters: tuple[str, ...]

    def text(self) -> str:
        return f"no constructor takes just {listed(self.parameters or ['nothing'])}."


class ParameterDoesNotFit(Message):
    parameter: str
    value: str  # As Python writes it.

    def text(self) -> str:
        return f"its constructor's {self.parameter!r} cannot be {self.value}."


# It plays, but with a warning.


class TakenForTurnTotal(Message):
    argument: str

    def text(self) -> str:
        return f"{self.argument!r} is taken to be short for 'turnTotal'. Spell it out."


class CallCannotBeInspected(Message):
    call: str
    place: Place | None

    def text(self) -> str:
        return f"it uses {self.call}{where(self.place)}, which cannot be inspected"
