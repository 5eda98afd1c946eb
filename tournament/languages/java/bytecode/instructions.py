"""Splits a method's code into instructions, by chapter 6 of the JVM's specification."""

from collections.abc import Iterator
from typing import NamedTuple

from tournament.languages.java.bytecode.reader import Reader

ZEROS = (1, 3, 9, 11, 14)  # These give null, and 0 in each type of number.
LOAD_CONSTANT = (18, 19)
ARRAY_STORES = range(79, 87)  # There is one for each type of array.
GET_STATIC = 178
PUT_STATIC = 179
GET_FIELD = 180
PUT_FIELD = 181
INVOKE_VIRTUAL = 182
INVOKE_SPECIAL = 183
INVOKE_STATIC = 184
INVOKE_INTERFACE = 185
INVOKE_DYNAMIC = 186
NEW = 187

_INCREMENT = 132
_TABLE_SWITCH = 170
_LOOKUP_SWITCH = 171
_WIDE = 196
SWITCHES = (_TABLE_SWITCH, _LOOKUP_SWITCH)

# How many bytes of operands follow an opcode. The others have none, or a number that varies.
_OPERAND_BYTES = {
    16: 1,  # bipush
    17: 2,  # sipush
    18: 1,  # ldc
    19: 2,  # ldc_w
    20: 2,  # ldc2_w
    **dict.fromkeys(range(21, 26), 1),  # iload to aload
    **dict.fromkeys(range(54, 59), 1),  # istore to astore
    _INCREMENT: 2,
    **dict.fromkeys(range(153, 169), 2),  # The jumps, from ifeq to jsr
    169: 1,  # ret
    **dict.fromkeys(range(GET_STATIC, INVOKE_STATIC + 1), 2),
    INVOKE_INTERFACE: 4,
    INVOKE_DYNAMIC: 4,
    NEW: 2,
    188: 1,  # newarray
    189: 2,  # anewarray
    192: 2,  # checkcast
    193: 2,  # instanceof
    197: 3,  # multianewarray
    198: 2,  # ifnull
    199: 2,  # ifnonnull
    200: 4,  # goto_w
    201: 4,  # jsr_w
}


class Instruction(NamedTuple):
    offset: int  # From the start of the method's code.
    opcode: int
    operands: bytes

    @property
    def constant(self) -> int:
        """The index of the constant that it is about, if it is such an instruction."""
        return int.from_bytes(self.operands[:2])


def instructions_in(code: bytes) -> Iterator[Instruction]:
    reader = Reader(code)
    while reader.position < len(code):
        offset = reader.position
        opcode = reader.u1()
        _skip_operands(opcode, reader)
        yield Instruction(offset, opcode, code[offset + 1 : reader.position])


def _skip_operands(opcode: int, reader: Reader) -> None:
    if opcode == _TABLE_SWITCH:
        _skip_default_case(reader)
        lowest = reader.signed4()
        highest = reader.signed4()
        reader.skip(4 * (highest - lowest + 1))  # Each case has a jump.
    elif opcode == _LOOKUP_SWITCH:
        _skip_default_case(reader)
        reader.skip(8 * reader.u4())  # Each case has a value and a jump.
    elif opcode == _WIDE:
        widened = reader.u1()
        reader.skip(2 * _OPERAND_BYTES[widened])
    else:
        reader.skip(_OPERAND_BYTES.get(opcode, 0))


def _skip_default_case(reader: Reader) -> None:
    """A switch is padded to a multiple of four bytes, and then starts with its default jump."""
    padding = -reader.position % 4
    reader.skip(padding + 4)
