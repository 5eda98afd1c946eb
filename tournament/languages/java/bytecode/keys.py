"""Reads whether a method looks up in a map only the very keys that it stores there.

A memo does: it asks for the answer that it is about to work out. A record is asked about others.
"""

import re
from typing import NamedTuple

from tournament.languages.java.bytecode import instructions
from tournament.languages.java.bytecode.instructions import Instruction
from tournament.languages.java.bytecode.members import Step

_MAP = re.compile(r"L?java/util/(concurrent/)?(\w*Map|Hashtable);?")
_LOOKUPS = ("get", "getOrDefault", "containsKey")
_FIELD_READS = (instructions.GET_STATIC, instructions.GET_FIELD)

Key = list[tuple[int, bytes]]  # The opcodes and operands that work it out.


class MapUse(NamedTuple):
    field: str  # Empty if the map comes from anywhere but a field.
    is_by_another_key: bool


def map_uses_in(code: list[tuple[Instruction, list[Step]]]) -> dict[int, MapUse]:
    """Returns what each call on a map does, by its offset. `code` is that of one method."""
    plain = [(instruction.opcode, instruction.operands) for instruction, _ in code]
    waiting: list[tuple[str, int]] = []  # The maps on the stack, and where their keys start.
    calls: list[tuple[int, str, str, Key]] = []
    for index, (instruction, steps) in enumerate(code):
        for step in steps:
            target = step.target
            if instruction.opcode in _FIELD_READS and _MAP.fullmatch(target.descriptor):
                waiting.append((target.name, index + 1))
            elif step.is_call and _MAP.fullmatch(target.owner):
                field, start = waiting.pop() if waiting else ("", index)
                end = _start_of_default(index, plain) if target.name == "getOrDefault" else index
                calls.append((instruction.offset, target.name, field, plain[start:end]))

    stores = [(field, key) for _, name, field, key in calls if name.startswith(("put", "compute"))]
    uses = {}
    for offset, name, field, key in calls:
        is_stored = any(other == field and given[: len(key)] == key for other, given in stores)
        uses[offset] = MapUse(field, name in _LOOKUPS and not is_stored)
    return uses


def _start_of_default(call: int, code: Key) -> int:
    """A default is taken to be one value, which may be boxed."""
    is_boxed = code[call - 1][0] == instructions.INVOKE_STATIC
    return call - 2 if is_boxed else call - 1
