"""What a message is, and how it travels as JSON."""

from dataclasses import dataclass
from typing import Any, dataclass_transform

_TYPE_KEY = "message_type"
_types: dict[str, type["Message"]] = {}


@dataclass_transform(frozen_default=True)
class Message:
    """Something that happened to an entrant. Code goes by its class and values, never its text.

    A subclass lists its values as a dataclass does, and words them in `text`. The values must be
    ones that JSON can hold: numbers, text, tuples, dataclasses or other messages.
    """

    # The `kind` in a saved run's JSON. An entrant keeps only its first warning of each kind, and
    # many entrants' warnings of one kind are shown together.
    kind: str = ""

    def __init_subclass__(cls) -> None:
        # Generating methods and docstrings for so many classes would slow every process's start.
        cls.__doc__ = cls.__doc__ or cls.__name__
        dataclass(cls, eq=False, repr=False)
        _types[_name_of(cls)] = cls

    def text(self) -> str:
        """The words that follow the entrant's name and a colon."""
        raise NotImplementedError

    def detail(self) -> str:
        """What is left to say of this entrant, when it is listed under the heading for its kind."""
        return ""

    def others(self) -> tuple[str, ...]:
        """The other entrants that it names, or their files, as its text writes them."""
        return ()

    def is_a_lack(self) -> bool:
        """Whether the entrant needs something that is not here, such as a package or a compiler."""
        return False

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({vars(self)})"

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((type(self), *vars(self).values()))


def _name_of(message_type: type[Message]) -> str:
    return f"{message_type.__module__}.{message_type.__name__}"


class Worded(Message):
    """A message of which only the words are left, as when it is read from a saved run."""

    words: str
    kind: str = ""
    brief: str = ""
    named: tuple[str, ...] = ()

    def text(self) -> str:
        return self.words

    def detail(self) -> str:
        return self.brief

    def others(self) -> tuple[str, ...]:
        return self.named


def first_of_each_kind(warnings: list[Message]) -> list[Message]:
    """Drop repeats, since one warning may come up in many games, with other values each time."""
    firsts: dict[str | Message, Message] = {}
    for warning in warnings:
        firsts.setdefault(warning.kind or warning, warning)
    return list(firsts.values())


def to_json(value: object) -> dict[str, Any]:
    """The `default` for json.dumps, with which it can write messages and dataclasses."""
    if isinstance(value, Message):
        return {_TYPE_KEY: _name_of(type(value)), **vars(value)}
    return vars(value)


def from_json(wanted: type, plain: Any) -> Message:
    """The `dec_hook` for msgspec.convert, with which it can read messages.

    Raises ValueError for one that cannot be worded, since an entrant may have forged it.
    """
    import msgspec

    try:
        message = msgspec.convert(plain, _types[plain[_TYPE_KEY]], dec_hook=from_json)
        message.text()
    except Exception as error:
        raise ValueError(f"not a message: {error}") from None
    return message
