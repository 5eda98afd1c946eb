"""The constant pool: the numbered texts and references that the rest of a class file points to."""

from enum import IntEnum
from typing import NamedTuple

from tournament.languages.java.bytecode.reader import Reader


class Tag(IntEnum):
    """The kinds of constant, from section 4.4 of the Java Virtual Machine Specification."""

    TEXT = 1
    INTEGER = 3
    FLOAT = 4
    LONG = 5
    DOUBLE = 6
    CLASS = 7
    STRING = 8
    FIELD = 9
    METHOD = 10
    INTERFACE_METHOD = 11
    NAME_AND_TYPE = 12
    METHOD_HANDLE = 15
    METHOD_TYPE = 16
    DYNAMIC = 17
    INVOKE_DYNAMIC = 18
    MODULE = 19
    PACKAGE = 20


class Constant(NamedTuple):
    tag: Tag
    body: bytes

    def packed(self) -> bytes:
        """Returns the constant as a class file holds it."""
        if self.tag is Tag.TEXT:
            return self.tag.to_bytes(1) + len(self.body).to_bytes(2) + self.body
        return self.tag.to_bytes(1) + self.body


class Reference(NamedTuple):
    """A field or a method, as code refers to it."""

    owner: str  # Its class, such as "java/lang/Math".
    name: str = ""
    descriptor: str = ""  # Its types: "(II)I" takes two ints and returns one.

    @property
    def signature(self) -> tuple[str, str]:
        """The name and descriptor, which together tell the methods of one class apart."""
        return self.name, self.descriptor


class ConstantPool:
    def __init__(self, reader: Reader) -> None:
        self.next_index = reader.u2()
        self.by_index: dict[int, Constant] = {}
        index = 1
        while index < self.next_index:
            tag = Tag(reader.u1())
            size = reader.u2() if tag is Tag.TEXT else _size_of(tag)
            self.by_index[index] = Constant(tag, reader.take(size))
            # The format gives each 8-byte number two indexes.
            index += 2 if tag in (Tag.LONG, Tag.DOUBLE) else 1

    def reader_of(self, index: int) -> Reader:
        return Reader(self.by_index[index].body)

    def text(self, index: int) -> str:
        """Returns a text, or the one to which a string or a class points."""
        constant = self.by_index[index]
        if constant.tag is Tag.TEXT:
            return constant.body.decode(errors="replace")
        return self.text(self.reader_of(index).u2())

    def texts(self, tag: Tag) -> list[str]:
        """Returns the text of every constant of one kind."""
        return [self.text(index) for index, found in self.by_index.items() if found.tag is tag]

    def reference(self, index: int) -> Reference:
        member = self.reader_of(index)
        owner = self.text(member.u2())
        name_and_type = self.reader_of(member.u2())
        name = self.text(name_and_type.u2())
        descriptor = self.text(name_and_type.u2())
        return Reference(owner, name, descriptor)


def _size_of(tag: Tag) -> int:
    match tag:
        case Tag.CLASS | Tag.STRING | Tag.METHOD_TYPE | Tag.MODULE | Tag.PACKAGE:
            return 2
        case Tag.METHOD_HANDLE:
            return 3
        case Tag.LONG | Tag.DOUBLE:
            return 8
        case _:
            return 4
