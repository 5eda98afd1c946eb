"""Reads a class file, as chapter 4 of the Java Virtual Machine Specification lays it out."""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

PRIVATE, STATIC, FINAL, ABSTRACT, SYNTHETIC = 0x2, 0x8, 0x10, 0x400, 0x1000

UTF8, CLASS, STRING, FIELD, METHOD, INTERFACE_METHOD, HANDLE = 1, 7, 8, 9, 10, 11, 15
# How each other kind of constant is packed. A long or a double takes two places.
_CONSTANTS = {5: "8x", 6: "8x", HANDLE: "BH"} | dict.fromkeys([CLASS, STRING, 16, 19, 20], "H")
_CONSTANTS |= dict.fromkeys([3, 4, FIELD, METHOD, INTERFACE_METHOD, 12, 17, 18], "HH")

GET_STATIC, PUT_STATIC, GET_FIELD, PUT_FIELD, VIRTUAL, SPECIAL, CALL_STATIC = range(178, 185)
INTERFACE, DYNAMIC, NEW = range(185, 188)
STORE_ITEM = 79  # The first of eight, one for each type of array.
_SWITCHES, _WIDE, _INCREMENT = (170, 171), 196, 132
_OPERAND_BYTES = {
    **dict.fromkeys([16, 18, *range(21, 26), *range(54, 59), 169, 188], 1),
    **dict.fromkeys([17, 19, 20, _INCREMENT, *range(153, 169), *range(178, 185)], 2),
    **dict.fromkeys([NEW, 189, 192, 193, 198, 199], 2),
    197: 3,
    **dict.fromkeys([INTERFACE, DYNAMIC, 200, 201], 4),
}
_CALL_BY_HANDLE = {5: VIRTUAL, 6: CALL_STATIC, 7: SPECIAL, 8: SPECIAL, 9: INTERFACE}


class Step(NamedTuple):
    """An instruction that reaches beyond its method's own variables."""

    kind: int
    owner: str
    name: str
    descriptor: str
    file: str
    line: int
    is_deferred: bool = False  # A lambda or a method reference, which may be called much later.


@dataclass(eq=False)
class Member:
    owner: str
    access: int
    name: str
    descriptor: str
    names: list[str] = field(default_factory=list)  # Of its arguments, if javac kept them.
    line: int | None = None
    steps: list[Step] = field(default_factory=list)

    @property
    def types(self) -> list[str]:
        return re.findall(r"\[*(?:L[^;]+;|[A-Z])", self.descriptor.partition(")")[0])


class ClassFile:
    def __init__(self, data: bytes) -> None:
        self.data, self._at = data, 8
        self.constants: dict[int, tuple[Any, ...]] = {}  # Each starts with its kind.
        self.spans: dict[int, tuple[int, int]] = {}  # Where each lies.
        self.news: list[int] = []  # Where each `new` names its class.
        self._read_constants()
        self.end_of_constants = self._at
        self.access, own, parent = self._read("HHH")
        self.name, self.parent = self.text(own), self.text(parent) if parent else ""
        self.interfaces = [self.text(self._short()) for _ in range(self._short())]
        fields, methods = self._members(), self._members()
        attributes = self._attributes()
        name = self.text(self._seek(attributes["SourceFile"])) if "SourceFile" in attributes else ""
        self.file = self.name[: self.name.rfind("/") + 1] + name
        self._bootstraps = [
            (self._short(), *self._read(f"{self._short()}H"))
            for _ in range(self._seek(attributes.get("BootstrapMethods")))
        ]
        self.fields = {each.name: each for each, _ in fields}
        self.methods = {(each.name, each.descriptor): each for each, _ in methods}
        for method, attributes in methods:
            count = self._seek(attributes.get("MethodParameters"), "B")
            method.names = [self.text(n) for n in self._read(f"{2 * count}H")[::2] if n]
            if "Code" in attributes:
                self._read_code(method, attributes["Code"])

    def text(self, index: int) -> str:
        """That of a text, a string or a class's name."""
        kind, value, *_ = self.constants[index]
        return str(value.decode(errors="replace")) if kind == UTF8 else self.text(value)

    def reference(self, index: int) -> tuple[str, str, str]:
        """A field's or a method's owner, name and descriptor."""
        _, owner, member = self.constants[index]
        _, name, descriptor = self.constants[member]
        return self.text(owner), self.text(name), self.text(descriptor)

    def classes_named(self) -> set[str]:
        """And perhaps some other words."""
        texts = self._texts()
        return {*texts, *(name for text in texts for name in re.findall(r"L([^;<]+)[;<]", text))}

    def strings(self) -> list[str]:
        return [self.text(n) for n, constant in self.constants.items() if constant[0] == STRING]

    def kinds_of_key(self) -> list[str]:
        """Of the sets and maps that it declares."""
        return re.findall(
            r"java/util/(?:Hash)?(?:Set|Map|table)<L([^;<]+)", " ".join(self._texts())
        )

    def _texts(self) -> list[str]:
        return [self.text(n) for n, constant in self.constants.items() if constant[0] == UTF8]

    def _read(self, packing: str) -> tuple[Any, ...]:
        values = struct.unpack_from(f">{packing}", self.data, self._at)
        self._at += struct.calcsize(f">{packing}")
        return values

    def _short(self) -> int:
        return int(self._read("H")[0])

    def _seek(self, attribute: int | None, packing: str = "H") -> int:
        """The number with which an attribute starts, or 0 if it is absent."""
        self._at = attribute or self._at
        return self._read(packing)[0] if attribute else 0

    def _read_constants(self) -> None:
        count, index = self._short(), 1
        while index < count:
            start, [kind] = self._at, self._read("B")
            packing = f"{self._short()}s" if kind == UTF8 else _CONSTANTS[kind]
            self.constants[index], self.spans[index] = (
                (kind, *self._read(packing)),
                (start, self._at),
            )
            index += 2 if packing == "8x" else 1

    def _attributes(self) -> dict[str, int]:
        """Where each starts."""
        starts = {}
        for _ in range(self._short()):
            name, length = self._read("HI")
            starts[self.text(name)], self._at = self._at, self._at + length
        return starts

    def _members(self) -> list[tuple[Member, dict[str, int]]]:
        members = []
        for _ in range(self._short()):
            access, name, descriptor = self._read("HHH")
            member = Member(self.name, access, self.text(name), self.text(descriptor))
            members.append((member, self._attributes()))
        return members

    def _read_code(self, method: Member, attribute: int) -> None:
        length, start = self._seek(attribute, "4xI"), self._at
        self._at += length
        self._read(f"{8 * self._short()}x")  # Its exception handlers.
        count = self._seek(self._attributes().get("LineNumberTable"))
        lines, line = dict(self._read("HH") for _ in range(count)), 0
        method.line = min(lines.values(), default=None)
        for offset, kind in self._instructions(start, length):
            line, self._at = lines.get(offset, line), start + offset + 1
            if STORE_ITEM <= kind < STORE_ITEM + 8:
                method.steps.append(Step(STORE_ITEM, "", "", "", self.file, line))
            elif kind == NEW:
                self.news.append(self._at)
                method.steps.append(Step(NEW, self.text(self._short()), "", "", self.file, line))
            elif GET_STATIC <= kind < DYNAMIC:
                method.steps.append(Step(kind, *self.reference(self._short()), self.file, line))
            elif kind == DYNAMIC:
                for index in self._bootstraps[self.constants[self._short()][1]]:
                    tag, *handle = self.constants[index]
                    if tag == HANDLE and (call := _CALL_BY_HANDLE.get(handle[0])):
                        target = self.reference(handle[1])
                        method.steps.append(Step(call, *target, self.file, line, True))

    def _instructions(self, start: int, length: int) -> Iterator[tuple[int, int]]:
        offset = 0
        while offset < length:
            yield offset, (kind := self.data[start + offset])
            if kind in _SWITCHES:
                offset += 4 - offset % 4
                first, last = struct.unpack_from(">4xii", self.data, start + offset)
                offset += 16 + 4 * (last - first) if kind == _SWITCHES[0] else 8 + 8 * first
            elif kind == _WIDE:
                offset += 6 if self.data[start + offset + 1] == _INCREMENT else 4
            else:
                offset += 1 + _OPERAND_BYTES.get(kind, 0)
