"""How tips are written into a strategy's function. A language may offer this, but need not."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, runtime_checkable

from tournament.engine.lines import TipLine, renamed
from tournament.languages.language import Program, Wanted
from tournament.languages.observations import Offer
from tournament.pig.entry import Entry
from tournament.submissions.sources import Source

USUAL_STEP = "    "


class Pasted(NamedTuple):
    """A file with some lines pasted in."""

    text: str
    heading: str  # The line that declares the function's arguments, as it now is.
    top: int  # The number of the line at which the function starts.


@dataclass(frozen=True, kw_only=True)
class Editor(ABC):
    """Writes lines for the top of one strategy's function."""

    function: str  # Its name.
    names: Mapping[str, str]  # How it gets at the game's values, by the game's names for them.
    new_names: Mapping[str, str]  # The same, for those that it could add to its arguments.
    spot: str = ""  # Where its top is, as in "above line 4". Empty if it cannot be edited.
    indent: str = ""  # That of its body.
    step: str = USUAL_STEP  # One level of indent.
    is_called: bool = False  # Whether its own file calls it, as a student's tests do.

    @abstractmethod
    def code(self, line: TipLine) -> list[str]:
        """Write one line, which may take several lines of text, with no indent before the first."""

    def pasted(self, code: Sequence[str], new_values: Sequence[str]) -> Pasted:
        """Put the code at the `spot`, and add arguments for the values, as a person would."""
        raise NotImplementedError

    def spelt(self, comparison: str) -> str:
        return renamed(comparison, {**self.new_names, **self.names})


class ToEdit(NamedTuple):
    """One strategy, with all that its language has made of it."""

    source: Source
    program: Program | None
    wanted: Wanted
    offer: Offer
    entry: Entry | None


@runtime_checkable
class Edits(Protocol):
    """A Language that has this method gets tips in its own words."""

    def editor(self, strategy: ToEdit) -> Editor: ...


class PlainWords(Editor):
    """Stands in for a language that has no editor."""

    def code(self, line: TipLine) -> list[str]:
        condition, answer = line
        if isinstance(answer, str):
            action = f"roll only while {answer}"
        else:
            action = "roll" if answer else "hold"
        return [f"If {condition}, {action}." if condition.comparisons else f"Always {action}."]


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
