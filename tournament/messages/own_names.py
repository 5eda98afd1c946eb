"""Words the positions in a message with the names that the strategy's author gave its arguments."""

from collections.abc import Mapping
from copy import copy

from tournament.messages.message import Message
from tournament.pig.game import Position


class _NamedPosition(Position):
    names: Mapping[str, str]

    def __str__(self) -> str:
        # If an author calls the turn total `score`, the game's own `score` would only confuse.
        taken = self.names.values()
        return ", ".join(
            f"{self.names.get(name, name)}={value}"
            for name, value in self._asdict().items()
            if name in self.names or name not in taken
        )


def with_own_names(message: Message, names: Mapping[str, str]) -> Message:
    """Return a message that uses the author's `names`, which are given by the game's names."""
    if not names:
        return message
    renamed = copy(message)
    for field, value in vars(message).items():
        if isinstance(value, Message):
            setattr(renamed, field, with_own_names(value, names))
        elif isinstance(value, Position):
            position = _NamedPosition(*value)
            position.names = names
            setattr(renamed, field, position)
    return renamed
