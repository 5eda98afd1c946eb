"""Reads a class file, as chapter 4 of the Java Virtual Machine Specification lays it out."""

import posixpath
import re
from itertools import pairwise

from tournament.languages.java.bytecode import instructions
from tournament.languages.java.bytecode.constants import ConstantPool, Reference, Tag
from tournament.languages.java.bytecode.instructions import Instruction, instructions_in
from tournament.languages.java.bytecode.keys import map_uses_in
from tournament.languages.java.bytecode.members import Access, Action, Member, Method, Step
from tournament.languages.java.bytecode.reader import Reader

HEADER_BYTES = 8  # A magic number and a version come before the constants.
_HANDLER_BYTES = 8
_HASH_OF_A_STRING = Reference("java/lang/String", "hashCode", "()I")

_ACTION_ON_MEMBER = {
    instructions.GET_STATIC: Action.READ_FIELD,
    instructions.GET_FIELD: Action.READ_FIELD,
    instructions.PUT_STATIC: Action.WRITE_STATIC_FIELD,
    instructions.PUT_FIELD: Action.WRITE_FIELD,
    instructions.INVOKE_STATIC: Action.CALL_EXACTLY,
    instructions.INVOKE_SPECIAL: Action.CALL_EXACTLY,
    instructions.INVOKE_VIRTUAL: Action.CALL_VIRTUAL,
    instructions.INVOKE_INTERFACE: Action.CALL_INTERFACE,
}
# The kinds of method handle, from table 5.4.3.5-A. Those before these are for fields.
_ACTION_OF_HANDLE = {
    5: Action.CALL_VIRTUAL,
    6: Action.CALL_EXACTLY,
    7: Action.CALL_EXACTLY,
    8: Action.CALL_EXACTLY,
    9: Action.CALL_INTERFACE,
}

Attributes = dict[str, Reader]  # By name, each with a reader at its start.
Methods = dict[tuple[str, str], Method]  # By name and descriptor.


class ClassFile:
    """One compiled class. Names have the JVM's form, such as "pig/Bot$Inner"."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        reader = Reader(data, HEADER_BYTES)
        self.constants = ConstantPool(reader)
        self.end_of_constants = reader.position
        self.is_abstract = Access.ABSTRACT in Access(reader.u2())
        self.name = self.constants.text(reader.u2())
        # The positions in `data` at which it names a class that it extends or makes with `new`.
        self.classes_built_at = [reader.position]
        self.parent = self._optional_text(reader.u2())
        self.interfaces = [self.constants.text(index) for index in reader.u2_list()]
        fields = self._read_members(reader)
        methods = self._read_members(reader)
        attributes = self._read_attributes(reader)

        self.file = self._read_source_file(attributes)  # With its package, as in "pig/Bot.java".
        self._bootstraps = _read_bootstraps(attributes)
        self.fields = {field.name: field for field, _ in fields}
        self.methods: Methods = {
            (member.name, member.descriptor): self._read_method(member, its_attributes)
            for member, its_attributes in methods
        }

    def strings(self) -> list[str]:
        """Returns the string literals in its code."""
        return self.constants.texts(Tag.STRING)

    def possible_class_names(self) -> set[str]:
        """Returns the name of every class that it refers to, mixed with other words."""
        texts = self.constants.texts(Tag.TEXT)
        in_descriptors = [name for text in texts for name in re.findall(r"L([^;<]+)[;<]", text)]
        return {*texts, *in_descriptors}

    def key_types(self) -> list[str]:
        """Returns the class of the keys of each set and map that it declares."""
        texts = " ".join(self.constants.texts(Tag.TEXT))
        return re.findall(r"java/util/(?:Hash)?(?:Set|Map|table)<L([^;<]+)", texts)

    def _optional_text(self, index: int) -> str:
        return self.constants.text(index) if index else ""

    def _read_attributes(self, reader: Reader) -> Attributes:
        attributes = {}
        for _ in range(reader.u2()):
            name = self.constants.text(reader.u2())
            length = reader.u4()
            attributes[name] = reader.fork()
            reader.skip(length)
        return attributes

    def _read_members(self, reader: Reader) -> list[tuple[Member, Attributes]]:
        members = []
        for _ in range(reader.u2()):
            access = Access(reader.u2())
            name = self.constants.text(reader.u2())
            descriptor = self.constants.text(reader.u2())
            attributes = self._read_attributes(reader)
            members.append((Member(self.name, access, name, descriptor), attributes))
        return members

    def _read_source_file(self, attributes: Attributes) -> str:
        reader = attributes.get("SourceFile")
        name = self.constants.text(reader.u2()) if reader else ""
        return posixpath.join(posixpath.dirname(self.name), name)

    def _read_method(self, member: Member, attributes: Attributes) -> Method:
        method = Method(member.owner, member.access, member.name, member.descriptor)
        if reader := attributes.get("MethodParameters"):
            method.argument_names = self._read_argument_names(reader)
        if reader := attributes.get("Code"):
            self._read_code(reader, method)
        return method

    def _read_argument_names(self, reader: Reader) -> list[str]:
        names = []
        for _ in range(reader.u1()):
            if name := self._optional_text(reader.u2()):
                names.append(name)
            reader.skip(2)  # Its modifiers.
        return names

    def _read_code(self, reader: Reader, method: Method) -> None:
        """Fills in the method's line and steps."""
        reader.skip(4)  # The size of its stack, and its number of variables.
        length = reader.u4()
        start = reader.position
        code = reader.take(length)
        reader.skip(_HANDLER_BYTES * reader.u2())
        lines = _read_lines(self._read_attributes(reader))

        method.line = min(lines.values(), default=None)
        line = 0
        decoded = []
        for instruction in instructions_in(code):
            line = lines.get(instruction.offset, line)
            decoded.append((instruction, self._steps_of(instruction, line)))

        _drop_hashes_for_switches(decoded)
        map_uses = map_uses_in(decoded)
        follows_zero = False
        for instruction, steps in decoded:
            if use := map_uses.get(instruction.offset):
                steps = [
                    step._replace(map_field=use.field, is_by_another_key=use.is_by_another_key)
                    for step in steps
                ]
            method.steps += [step._replace(follows_zero=follows_zero) for step in steps]
            follows_zero = instruction.opcode in instructions.ZEROS
            if instruction.opcode == instructions.NEW:
                self.classes_built_at.append(start + instruction.offset + 1)

    def _steps_of(self, instruction: Instruction, line: int) -> list[Step]:
        if instruction.opcode in instructions.ARRAY_STORES:
            return [Step(Action.WRITE_ARRAY, Reference(""), self.file, line)]
        if instruction.opcode == instructions.NEW:
            made = Reference(self.constants.text(instruction.constant))
            return [Step(Action.NEW, made, self.file, line)]
        if instruction.opcode in instructions.LOAD_CONSTANT:
            return self._uses_of_a_string(instruction, line)
        if instruction.opcode == instructions.INVOKE_DYNAMIC:
            return self._deferred_calls(instruction, line)
        if action := _ACTION_ON_MEMBER.get(instruction.opcode):
            return [Step(action, self.constants.reference(instruction.constant), self.file, line)]
        return []

    def _uses_of_a_string(self, instruction: Instruction, line: int) -> list[Step]:
        if self.constants.by_index[instruction.constant].tag is not Tag.STRING:
            return []
        string = Reference("", descriptor=self.constants.text(instruction.constant))
        return [Step(Action.USE_STRING, string, self.file, line)]

    def _deferred_calls(self, instruction: Instruction, line: int) -> list[Step]:
        """A lambda is made by a "bootstrap" method, which is given a handle on its body."""
        bootstrap = self._bootstraps[self.constants.reader_of(instruction.constant).u2()]
        steps = []
        for index in bootstrap:
            if self.constants.by_index[index].tag is not Tag.METHOD_HANDLE:
                continue
            handle = self.constants.reader_of(index)
            if action := _ACTION_OF_HANDLE.get(handle.u1()):
                target = self.constants.reference(handle.u2())
                steps.append(Step(action, target, self.file, line, is_deferred=True))
        return steps


def _drop_hashes_for_switches(code: list[tuple[Instruction, list[Step]]]) -> None:
    """A switch on a string finds its case by the string's hash, which decides nothing else."""
    for (_, steps), (following, _) in pairwise(code):
        if following.opcode in instructions.SWITCHES:
            steps[:] = [step for step in steps if step.target != _HASH_OF_A_STRING]


def _read_bootstraps(attributes: Attributes) -> list[list[int]]:
    """Returns, for each bootstrap method, the indexes of its own handle and of its arguments."""
    reader = attributes.get("BootstrapMethods")
    if not reader:
        return []
    return [[reader.u2(), *reader.u2_list()] for _ in range(reader.u2())]


def _read_lines(attributes: Attributes) -> dict[int, int]:
    """Returns the lines of the source, by the offset in the code at which each starts."""
    lines = {}
    if reader := attributes.get("LineNumberTable"):
        for _ in range(reader.u2()):
            offset = reader.u2()
            lines[offset] = reader.u2()
    return lines
