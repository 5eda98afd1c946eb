"""Why no instance of a Java strategy can be made."""

from tournament.messages.assumed import or_enter_it_with
from tournament.messages.message import Message
from tournament.support.text import listed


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
            f"Add a constructor without it{or_enter_it_with(self.parameter, 'VALUE')}."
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
