"""What can be asked of host/Host.java, which reads each request's fields in the same order.

Java has no JSON reader, so a request is a list of fields, each a length and that many bytes.
"""

import struct
from collections.abc import Mapping, Sequence

import msgspec

from tournament.languages.java import values
from tournament.languages.java.bytecode.classes import Classes
from tournament.languages.java.bytecode.members import Method
from tournament.languages.java.contract import Contract
from tournament.languages.java.messages.constructors import ParameterDoesNotFit
from tournament.pig.answers import WORDS

_LENGTH = struct.Struct("=i")

Field = bytes | str | int | list[str]


class Report(msgspec.Struct):
    """The reply to `report`. Most of it is left out unless the games are watched."""

    luck_in_loading: bool
    memory: str = ""  # The first variable to change by more than a memo filling.
    is_between_games: bool = False  # That change came as an instance was made.
    hidden: str = ""  # The first variable to hold what cannot be inspected.
    memo_fills: int = 0
    set_once: dict[str, str] = {}
    outlives_a_game: bool = False


def open_entrant(classes: Classes, data_files: list[str], *, shows_prints: bool) -> bytes:
    """Hands over the entrant's code, and the meaning of each word that it may answer with."""
    return _packed(
        "open",
        shows_prints,
        data_files,
        list(WORDS),
        *(int(chance) for chance in WORDS.values()),
        [_dotted(name) for name in classes.patched],
        *classes.patched.values(),
    )


def load(
    contract: Contract,
    initialised: Sequence[str],
    constructor: Method | None,
    parameters: Mapping[str, object],
    seed: int,
) -> bytes:
    """Initialises those classes afresh. Raises Fault if a parameter does not fit its type."""
    method = contract.method
    fields: list[Field] = [
        seed,
        [_dotted(name) for name in initialised],
        _dotted(method.owner),
        method.name,
        method.descriptor,
        [f"{_dotted(field.owner)}.{field.name}" for field in contract.fields],
    ]
    if constructor:
        fields += [constructor.descriptor, _as_texts(contract, constructor, parameters)]
    return _packed("load", *fields)


def begin(seed: int, *, in_order: bool, watched: bool, maps_are_memos: bool) -> bytes:
    """Starts a block of games. Unless `maps_are_memos`, a map that gains entries is memory."""
    return _packed("begin", seed % 2**64, in_order, watched, maps_are_memos)


def weigh() -> bytes:
    """Asks how many words of memory an instance of the strategy takes."""
    return _packed("weigh")


def report() -> bytes:
    """Asks what has been seen of the strategy."""
    return _packed("report")


def _as_texts(
    contract: Contract, constructor: Method, parameters: Mapping[str, object]
) -> list[str]:
    texts = []
    for name, java_type in zip(constructor.argument_names, constructor.argument_types, strict=True):
        value = parameters[name]
        if java_type == values.STRING:
            texts.append(str(value))
        elif isinstance(value, int | float) and values.fits(value, java_type):
            texts.append(str(float(value)))
        else:
            raise contract.fault(ParameterDoesNotFit(name, repr(value)), at=constructor)
    return texts


def _dotted(class_name: str) -> str:
    """A class file writes pig/Bot, where a running program writes pig.Bot."""
    return class_name.replace("/", ".")


def _packed(*fields: Field) -> bytes:
    return b"".join(_packed_field(field) for field in fields)


def _packed_field(field: Field) -> bytes:
    if isinstance(field, list):
        return _packed(len(field), *field)
    if isinstance(field, int):
        field = f"{field:d}"  # True becomes 1.
    if isinstance(field, str):
        field = field.encode(errors="replace")
    return _LENGTH.pack(len(field)) + field
