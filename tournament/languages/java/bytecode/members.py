"""A class's fields and methods, and the steps that a method takes."""

import re
from dataclasses import dataclass, field
from enum import Enum, IntFlag, auto
from typing import NamedTuple

from tournament.languages.java.bytecode.constants import Reference

CONSTRUCTOR = "<init>"
STATIC_INITIALISER = "<clinit>"


class Access(IntFlag):
    PRIVATE = 0x2
    STATIC = 0x8
    FINAL = 0x10
    ABSTRACT = 0x400
    SYNTHETIC = 0x1000  # The compiler wrote it.


class Action(Enum):
    READ_FIELD = auto()
    WRITE_FIELD = auto()
    WRITE_STATIC_FIELD = auto()
    WRITE_ARRAY = auto()
    NEW = auto()
    USE_STRING = auto()  # A string literal, which is the descriptor of the step's target.
    CALL_EXACTLY = auto()  # A static method, a constructor, or a method of `super`.
    CALL_VIRTUAL = auto()  # Which method runs depends on the class of the object.
    CALL_INTERFACE = auto()  # The same, but the object may also be a lambda.


class Step(NamedTuple):
    """An instruction that reaches beyond its method's own variables, or that uses a string."""

    action: Action
    target: Reference  # NEW names only a class, and WRITE_ARRAY names nothing.
    file: str
    line: int  # 0 if it is not known.
    is_deferred: bool = False  # It is a lambda or a method reference, which may be called later.
    follows_zero: bool = False  # What comes just before it is a constant 0, false or null.
    map_field: str = ""  # If it is a call on a map, the field that holds that.
    is_by_another_key: bool = False  # It looks up a key that its method does not store there.

    @property
    def is_call(self) -> bool:
        return self.action in (Action.CALL_EXACTLY, Action.CALL_VIRTUAL, Action.CALL_INTERFACE)

    @property
    def makes_an_instance(self) -> bool:
        """Whether it is `new Thing()`, or `Thing::new`."""
        return self.action is Action.NEW or (self.is_deferred and self.target.name == CONSTRUCTOR)


@dataclass(eq=False)
class Member:
    """A field or a method. A field's descriptor is its type."""

    owner: str
    access: Access
    name: str
    descriptor: str

    @property
    def is_static(self) -> bool:
        return Access.STATIC in self.access

    @property
    def is_private(self) -> bool:
        return Access.PRIVATE in self.access

    @property
    def is_final(self) -> bool:
        return Access.FINAL in self.access

    @property
    def is_abstract(self) -> bool:
        return Access.ABSTRACT in self.access

    @property
    def is_synthetic(self) -> bool:
        return Access.SYNTHETIC in self.access


@dataclass(eq=False)
class Method(Member):
    argument_names: list[str] = field(default_factory=list)  # Empty unless javac kept them.
    line: int | None = None
    steps: list[Step] = field(default_factory=list)

    @property
    def argument_types(self) -> list[str]:
        """The descriptor of each argument: "(I[Ljava/lang/String;)Z" has two."""
        arguments = self.descriptor.partition(")")[0]
        return re.findall(r"\[*(?:L[^;]+;|[A-Z])", arguments)

    @property
    def return_type(self) -> str:
        return self.descriptor.partition(")")[2]

    @property
    def signature(self) -> tuple[str, str]:
        """The name and descriptor, as `Reference.signature` has them."""
        return self.name, self.descriptor

    @property
    def has_argument_names(self) -> bool:
        return len(self.argument_names) == len(self.argument_types)

    @property
    def is_constructor(self) -> bool:
        return self.name == CONSTRUCTOR

    @property
    def is_void(self) -> bool:
        return self.return_type == "V"
