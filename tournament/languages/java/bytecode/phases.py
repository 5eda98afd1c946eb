"""Follows every call from some methods, to find all the code that they can run."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from tournament.languages.java.bytecode.classes import Classes
from tournament.languages.java.bytecode.library import Effect, effect_of
from tournament.languages.java.bytecode.members import Action, Method, Step

# Java's library may call these methods on any object that it is handed.
_UNIVERSAL_METHODS = ("toString", "hashCode", "equals", "compareTo")
# A class that inherits these gains no state, and no other methods for the library to call.
_PLAIN_SUPERTYPES = {
    "java/lang/Object",
    "java/lang/Enum",
    "java/lang/Record",
    "java/lang/Comparable",
    "java/lang/Cloneable",
    "java/io/Serializable",
}
# No code can change a value of these types in a way that the effect of a call would not show.
_UNCHANGING_CLASSES = {
    "Ljava/lang/String;",
    "Ljava/lang/Integer;",
    "Ljava/lang/Long;",
    "Ljava/lang/Double;",
    "Ljava/lang/Boolean;",
    "Ljava/util/Random;",
    "Ljava/util/Scanner;",
    "Ljava/io/PrintStream;",
}


@dataclass
class Phase:
    """All that can happen in one part of a strategy's life, such as making an instance."""

    steps: list[Step] = field(default_factory=list)
    made: list[str] = field(default_factory=list)  # The entrant's classes that get instances.
    library_calls: dict[Effect, list[Step]] = field(default_factory=dict)

    def calls(self, effect: Effect) -> list[Step]:
        return self.library_calls.get(effect, [])


def trace(classes: Classes, roots: Iterable[Method], earlier: Sequence[Phase]) -> Phase:
    """Returns the phase that starts with `roots`, and can use what the earlier ones have made."""
    return _Tracer(classes, earlier).trace(roots)


def is_unchanging(descriptor: str) -> bool:
    is_primitive = len(descriptor) == 1
    return is_primitive or descriptor in _UNCHANGING_CLASSES


def rich_supertypes(classes: Classes, name: str) -> list[str]:
    """Returns the library's supertypes of a class that are more than plain, such as ArrayList."""
    return [found for found in classes.library_supertypes(name) if found not in _PLAIN_SUPERTYPES]


class _Tracer:
    def __init__(self, classes: Classes, earlier: Sequence[Phase]) -> None:
        self._classes = classes
        self._earlier = earlier
        self._phase = Phase()
        self._entered: set[Method] = set()
        self._pending: deque[Step] = deque()

    def trace(self, roots: Iterable[Method]) -> Phase:
        for method in roots:
            if method.is_constructor:
                self._note_instance_of(method.owner)
            self._enter(method)
        if self._can_keep_a_lambda():
            for phase in self._earlier:
                self._phase.steps += [step for step in phase.steps if step.is_deferred]
        # An instance of one more class gives old calls new targets, so go round until none is new.
        while True:
            before = self._progress()
            self._follow_all_steps()
            if self._progress() == before:
                return self._phase

    def _progress(self) -> tuple[int, int]:
        return len(self._phase.steps), len(self._phase.made)

    def _can_keep_a_lambda(self) -> bool:
        types = [kept.descriptor for owner in self._classes for kept in owner.fields.values()]
        return not all(is_unchanging(descriptor.lstrip("[")) for descriptor in types)

    def _follow_all_steps(self) -> None:
        instantiated = [name for phase in (*self._earlier, self._phase) for name in phase.made]
        self._phase.library_calls.clear()
        self._pending = deque(self._phase.steps)
        for name in instantiated:
            for method in self._callable_by_library(name):
                self._enter(method)
        while self._pending:
            step = self._pending.popleft()
            if step.makes_an_instance:
                self._note_instance_of(step.target.owner)
            if step.is_call:
                for receiver in self._receivers(step, instantiated):
                    self._follow_call(step, receiver)

    def _enter(self, method: Method) -> None:
        if method not in self._entered:
            self._entered.add(method)
            self._phase.steps += method.steps
            self._pending += method.steps

    def _note_instance_of(self, name: str) -> None:
        if name in self._classes and name not in self._phase.made:
            self._phase.made.append(name)

    def _callable_by_library(self, name: str) -> list[Method]:
        """Returns the methods that Java itself may call on an instance, as a sort calls compare."""
        may_override_any = bool(rich_supertypes(self._classes, name))
        return [
            method
            for method in self._classes.methods(name).values()
            if method.name in _UNIVERSAL_METHODS or (may_override_any and _can_override(method))
        ]

    def _receivers(self, call: Step, instantiated: list[str]) -> list[str]:
        """Returns the classes whose version of the method the call may run."""
        owner = call.target.owner
        declared = self._classes.methods(owner).get(call.target.signature)
        if call.action is Action.CALL_EXACTLY or not declared or declared.is_private:
            return [owner]
        subtypes = [name for name in instantiated if owner in self._classes.supertypes(name)]
        if call.action is Action.CALL_INTERFACE:
            return [owner, *subtypes]  # A lambda runs the interface's own default methods.
        return subtypes

    def _follow_call(self, call: Step, receiver: str) -> None:
        method = self._classes.methods(receiver).get(call.target.signature)
        if method:
            self._enter(method)
        # If a class with instances leaves a method abstract, it inherits the body from the library.
        if not method or (method.is_abstract and receiver != call.target.owner):
            self._note_library_call(call, receiver)

    def _note_library_call(self, call: Step, receiver: str) -> None:
        owners = rich_supertypes(self._classes, receiver)
        if not owners:
            owners = self._classes.library_supertypes(receiver)[:1]
        for owner in owners:
            target = call.target._replace(owner=owner)
            calls = self._phase.library_calls.setdefault(effect_of(target), [])
            calls.append(call._replace(target=target))


def _can_override(method: Method) -> bool:
    return not (method.is_static or method.is_private or method.is_constructor)
