"""All that is said only of Java entrants."""

from tournament.messages.assumed import MAX_MENTIONS, LacksFiles, Mention
from tournament.messages.message import Message
from tournament.messages.places import Place, when, where
from tournament.pig.arguments import ARGUMENTS, camel_case, suggestion_for
from tournament.pig.game import Position
from tournament.support.errors import flag
from tournament.support.text import counted, listed

# It cannot be compiled.


class NoJdk(Message):
    oldest_version: int

    def text(self) -> str:
        return (
            f"Java needs a JDK, version {self.oldest_version} or later. Install one, such as "
            "Temurin or the package default-jdk, and put it on PATH or in JAVA_HOME."
        )

    def is_a_lack(self) -> bool:
        return True


class FileTooLarge(Message):
    megabytes: int

    def text(self) -> str:
        return f"it is larger than {self.megabytes} MB, the limit for Java."


class TooManyFiles(Message):
    limit: int

    def text(self) -> str:
        return f"it needs more than {self.limit} Java files."


class CannotRunJavac(Message):
    cause: str

    def text(self) -> str:
        return f"it cannot be compiled: {self.cause}."

    def is_a_lack(self) -> bool:
        return True


class CompilingTimedOut(Message):
    seconds: int

    def text(self) -> str:
        return f"it took more than {self.seconds} s to compile."


class JavacFailed(Message):
    """javac refused it without pointing to any line."""

    output: str

    def text(self) -> str:
        return f"it does not compile: {self.output}"


class DoesNotCompile(Message):
    error: str
    symbol: str  # What javac could not find, if that is the error.
    in_helper: Place | None
    is_missing_class: bool
    left_out: str | None = None  # A class of Java's own, which it has to import.

    def text(self) -> str:
        text = f"it does not compile: {self.error}"
        if self.symbol:
            text += f": {self.symbol}"
        if self.in_helper:
            text += f" (in {self.in_helper})"
        if self.left_out:
            text += f". Add `import {self.left_out};` at the top of the file"
        elif self.is_missing_class:
            text += f". If that is the course's own, add {flag('classpath')}"
        return f"{text}."

    def is_a_lack(self) -> bool:
        return self.is_missing_class


class NoClass(Message):
    def text(self) -> str:
        return "it has no class. Put the method inside one."


# Its method cannot be called.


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


# It fails as it runs. With no position, it was still loading.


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
        return (
            f"ran out of memory{when(self.position)}. Does a list grow without end? "
            f"If it truly needs that much, raise {flag('memory')}."
        )


class InHelper(Message):
    """One of the faults above, when it arose in another file than the entrant's own."""

    reason: Message
    place: Place

    def text(self) -> str:
        return f"{self.reason} (in {self.place})"


# It plays, but with a warning.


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
