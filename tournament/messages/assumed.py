"""Warnings that say what was assumed of an entrant's code, in any language."""

import posixpath
from dataclasses import dataclass

from tournament.messages.message import Message
from tournament.messages.places import Place, where
from tournament.pig.arguments import same_as
from tournament.pig.entry import BLANK
from tournament.support.errors import flag, unless_served
from tournament.support.text import listed, listed_briefly

MAX_MENTIONS = 5


@dataclass(frozen=True)
class Mention:
    """A function, a variable or a file, and where the entrant's code has it."""

    name: str
    place: Place | None

    def __str__(self) -> str:
        return f"{self.name}{where(self.place)}"


def some_mentions(mentions: tuple[Mention, ...], conjunction: str = "and") -> str:
    return listed_briefly(mentions, MAX_MENTIONS, conjunction)


def or_enter_it_with(parameter: str, value: object) -> str:
    """Return words to end some advice with, wherever parameters can be given."""
    return unless_served(f", or enter it as FILE:{parameter}={value}", instead="")


class PassedOver(Message):
    """Its file holds something else that may be the strategy that its author meant."""

    kind = "passed over"
    played: Mention
    unused: tuple[Mention, ...]

    def text(self) -> str:
        return (
            f"{self.played} plays, and not {some_mentions(self.unused, 'or')}. "
            "If that is the wrong one, remove or rename it."
        )


class LacksFiles(Message):
    """It plays without some data that it looks for. Each language words what it knows of that."""

    kind = "lacks"
    files: tuple[Mention, ...]
    own_file: str  # As the user knows it.

    def where_it_looks(self) -> str:
        folder = posixpath.dirname(self.own_file) or "."
        return f"A path is followed from the strategy's own folder, {folder}/."


class NeverSet(Message):
    """It decides by variables that, by the look of its code, another game would have set."""

    kind = "never set"
    variables: tuple[Mention, ...]
    uncalled: tuple[str, ...]  # The functions that would set them.
    fields: tuple[str, ...]  # Those of the variables that an entry could set.
    entry: str  # How the strategy is called now.

    def text(self) -> str:
        text = f"reads {some_mentions(self.variables)}, which nothing sets during a game"
        if self.uncalled:
            text += f", since this game never calls {listed(self.uncalled, 'or')}"
        text += ". It plays with the starting value."
        take_it = "Take what the game knows as an argument instead."
        if not self.fields:
            return f"{text} {take_it}"
        return f"{text} {unless_served(self._how_to_set_fields(), instead=take_it)}"

    def _how_to_set_fields(self) -> str:
        settings = "".join(f"self.{name} = {same_as(name) or BLANK}; " for name in self.fields)
        text = f'The game can set a field, as in {flag("entry")} "{settings}{self.entry}"'
        if all(same_as(name) for name in self.fields):
            return f"{text}."
        return f"{text}, with a value such as score in place of {BLANK}."
