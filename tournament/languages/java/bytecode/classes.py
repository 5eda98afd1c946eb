"""The classes of one compiled entrant, and how they inherit from each other."""

import posixpath
import re
from collections import deque
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from tournament.languages.java.bytecode.classfile import ClassFile, Methods
from tournament.languages.java.bytecode.library import Effect, effect_of
from tournament.languages.java.bytecode.members import Member, Step
from tournament.languages.java.bytecode.patching import patched
from tournament.messages.places import Place


class Classes:
    """An entrant's own classes first, and then its helpers'. Any other class is Java's."""

    def __init__(self, bytecode: Sequence[bytes]) -> None:
        files = [ClassFile(data) for data in bytecode]
        self._by_name = {file.name: file for file in files}
        self._methods: dict[str, Methods] = {}
        self.own_file = files[0].file  # The entrant's .java file, as the JVM knows it.

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> ClassFile:
        return self._by_name[name]

    def __iter__(self) -> Iterator[ClassFile]:
        return iter(self._by_name.values())

    def in_own_file(self) -> list[ClassFile]:
        return [compiled for compiled in self if compiled.file == self.own_file]

    @cached_property
    def patched(self) -> dict[str, bytes]:
        """The bytecode that the host is to run, by the name of each class."""
        return {compiled.name: patched(compiled) for compiled in self}

    def supertypes(self, name: str) -> list[str]:
        """Returns a class, its superclasses, and then their interfaces.

        The search stops at each type of Java's own, whose supertypes are not known here.
        """
        names = self._superclasses(name)
        pending = deque(names)
        while pending:
            subtype = pending.popleft()
            if subtype in self:
                added = [found for found in self[subtype].interfaces if found not in names]
                names += added
                pending += added
        return names

    def own_supertypes(self, name: str) -> list[ClassFile]:
        return [self[supertype] for supertype in self.supertypes(name) if supertype in self]

    def library_supertypes(self, name: str) -> list[str]:
        return [supertype for supertype in self.supertypes(name) if supertype not in self]

    def methods(self, name: str) -> Methods:
        """Returns the methods of a class, with those that it inherits from the entrant's others."""
        if name not in self._methods:
            methods: Methods = {}
            for supertype in self._overridden_first(name):
                methods |= supertype.methods
            self._methods[name] = methods
        return self._methods[name]

    def field(self, owner: str, name: str) -> Member | None:
        """Returns the field of that name which a class declares or inherits."""
        for supertype in self.own_supertypes(owner):
            if name in supertype.fields:
                return supertype.fields[name]
        return None

    def has_call(self, *effects: Effect) -> bool:
        """Whether any code has a call with one of these effects, even code that never runs."""
        return any(
            step.is_call and step.target.owner not in self and effect_of(step.target) in effects
            for compiled in self
            for method in compiled.methods.values()
            for step in method.steps
        )

    def may_open_files(self) -> bool:
        return self.has_call(Effect.READS, Effect.WRITES, Effect.UNKNOWN)

    def place_of(self, step: Step) -> Place | None:
        return self.place_in(step.file, step.line)

    def place_in(self, file: str, line: int | None) -> Place | None:
        if not line:
            return None
        if file == self.own_file:
            return Place(line)
        return Place(line, posixpath.basename(file))

    def _superclasses(self, name: str) -> list[str]:
        names = [name]
        while name in self:
            name = self[name].parent
            names.append(name)
        return names

    def _overridden_first(self, name: str) -> list[ClassFile]:
        """A class's method overrides an interface's, and a subtype's overrides its supertype's."""
        superclasses = self._superclasses(name)

        def precedence(supertype: ClassFile) -> tuple[bool, int]:
            return supertype.name in superclasses, len(self.supertypes(supertype.name))

        return sorted(self.own_supertypes(name), key=precedence)


@lru_cache(maxsize=128)
def classes_of(bytecode: tuple[bytes, ...]) -> Classes:
    """Parses the bytecode once, however many processes are started for the entrant."""
    return Classes(bytecode)


def is_anonymous(name: str) -> bool:
    """The compiler numbers such classes, as in Bot$1."""
    return bool(re.search(r"\$\d", name))


def simple_name(name: str) -> str:
    """Returns a class's name as its source declares it: "Inner" for "pig/Bot$Inner"."""
    return re.split(r"[/$]", name)[-1]
