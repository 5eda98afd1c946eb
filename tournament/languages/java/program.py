"""A compiled entrant: its own classes first, and then its helpers'."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from tournament.languages.java.classfile import INTERFACE, VIRTUAL, ClassFile, Member, Step
from tournament.languages.java.library import Effect, effect_of
from tournament.languages.java.patching import patched


class Program:
    def __init__(self, classes: Sequence[bytes]) -> None:
        self.classes = {each.name: each for each in map(ClassFile, classes)}
        self.file = next(iter(self.classes.values())).file  # Its own, as the JVM knows it.

    @cached_property
    def patched(self) -> list[bytes]:
        return list(map(patched, self.classes.values()))

    def lineage(self, name: str) -> Iterator[ClassFile]:
        """A class and its superclasses, as far as they are the entrant's."""
        while found := self.classes.get(name):
            yield found
            name = found.parent

    def supertypes(self, name: str) -> list[str]:
        """Itself first, and interfaces last. Those of Java's own are not followed."""
        names = [name, *(each.parent for each in self.lineage(name))]
        for known in names:  # Which grows.
            interfaces = self.classes[known].interfaces if known in self.classes else []
            names += [each for each in interfaces if each not in names]
        return names

    def ancestry(self, name: str) -> list[ClassFile]:
        return [self.classes[each] for each in self.supertypes(name) if each in self.classes]

    def methods(self, name: str) -> dict[tuple[str, str], Member]:
        """By name and descriptor, with those that it inherits."""
        # Any class's method comes before any interface's, and a subtype's before its supertype's.
        nearest_last = sorted(
            self.ancestry(name),
            key=lambda each: (each in self.lineage(name), len(self.supertypes(each.name))),
        )
        return {key: method for each in nearest_last for key, method in each.methods.items()}

    def field(self, owner: str, name: str) -> Member | None:
        return next((e.fields[name] for e in self.ancestry(owner) if name in e.fields), None)

    def calls(self, *effects: Effect) -> bool:
        """Whether any of its code has such a call, even code that never runs."""
        return any(
            effect_of(*step[1:4]) in effects
            for file in self.classes.values()
            for method in file.methods.values()
            for step in method.steps
            if VIRTUAL <= step.kind <= INTERFACE and step.owner not in self.classes
        )

    def place(self, step: Step) -> str:
        """Where in the entrant's code, to go at the end of a sentence."""
        file = "line " if step.file == self.file else f"{step.file.rpartition('/')[2]}:"
        return f" ({file}{step.line})" if step.line else ""


@lru_cache(maxsize=128)
def program_of(classes: tuple[bytes, ...]) -> Program:
    return Program(classes)
