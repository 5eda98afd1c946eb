"""Follows every call in an entrant's bytecode, to show what it can change and what it draws on.

There are three phases, each of which may leave things to those after it: loading its classes,
making an instance, and deciding. Code that none of them reaches, like `main`, counts for nothing.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from tournament.languages.java import classfile as jvm
from tournament.languages.java.classfile import Member, Step
from tournament.languages.java.library import Effect, effect_of
from tournament.languages.java.program import Program

# Java itself calls only these methods of a class that has no other supertype than these.
_ALWAYS_OPEN = ("toString", "hashCode", "equals", "compareTo")
_PLAIN_BASES = {
    *(f"java/lang/{name}" for name in ("Object", "Enum", "Record", "Comparable", "Cloneable")),
    "java/io/Serializable",
}
_UNCHANGING = re.compile(
    r"[A-Z]|Ljava/(lang/(String|Integer|Long|Double|Boolean)|util/(Random|Scanner)|io/PrintStream);"
)
_HOLDS_NO_OBJECT = re.compile(rf"\[*({_UNCHANGING.pattern})")
# Java shuffles some collections each time that it starts, and orders others by their keys' hashes.
_SHUFFLED = re.compile(
    r"java/util/((Set|Map)\.(of|ofEntries|copyOf)|.*\.toUnmodifiable(Set|Map))\("
)
_HASHED = re.compile(r"java/util/(Hash(Set|Map|table)\.<init>|.*\.(toSet|toMap|groupingBy))\(")
_WALKS = re.compile(
    r"java/util/(Hash)?(Set|Map|table)\.(keySet|values|entrySet|iterator|stream|toArray|forEach)\("
    r"|java/util/Collection\.(iterator|stream|toArray|forEach)\("
    r"|java/[^(]+\([^)]*Ljava/util/(Collection|Map);"
)


class Phase:
    def __init__(self, program: Program, roots: Iterable[Member], earlier: Sequence["Phase"]):
        self._program, self._methods_of = program, cache(program.methods)
        self._reached: set[Member] = set()
        self.steps: list[Step] = []
        self.effects: defaultdict[Effect, list[Step]] = defaultdict(list)
        self.made: dict[str, None] = {}  # The classes of which it makes instances.
        for method in roots:
            self.made |= {method.owner: None} if method.name == "<init>" else {}
            self._enter(method)
        fields = [each for file in program.classes.values() for each in file.fields.values()]
        if not all(_HOLDS_NO_OBJECT.fullmatch(each.descriptor) for each in fields):
            self.steps += [step for phase in earlier for step in phase.steps if step.is_deferred]
        known = None
        while known != (known := (len(self.steps), len(self.made))):
            alive = [name for phase in (*earlier, self) for name in phase.made]
            self.effects.clear()
            for method in self._called_by_java(alive):
                self._enter(method)
            for step in self.steps:  # Which grows.
                is_new = step.kind == jvm.NEW or (step.is_deferred and step.name == "<init>")
                if is_new and step.owner in program.classes:
                    self.made[step.owner] = None
                if jvm.VIRTUAL <= step.kind <= jvm.INTERFACE:
                    self._follow(step, alive)

    def _enter(self, method: Member) -> None:
        if method not in self._reached:
            self._reached.add(method)
            self.steps += method.steps

    def _called_by_java(self, alive: list[str]) -> Iterator[Member]:
        for name in alive:
            bases = set(self._program.supertypes(name)) - self._program.classes.keys()
            for method in self._methods_of(name).values():
                is_open = not method.access & (jvm.STATIC | jvm.PRIVATE) and method.name != "<init>"
                if method.name in _ALWAYS_OPEN or (is_open and bases - _PLAIN_BASES):
                    yield method

    def _follow(self, step: Step, alive: list[str]) -> None:
        program, key, owners = self._program, (step.name, step.descriptor), [step.owner]
        declared = self._methods_of(step.owner).get(key)
        if declared and step.kind in (jvm.VIRTUAL, jvm.INTERFACE):
            # An interface may be a lambda's, which runs the methods that it does declare.
            is_fixed = declared.access & jvm.PRIVATE
            owners = owners if is_fixed or step.kind == jvm.INTERFACE else []
            owners += [n for n in alive if step.owner in program.supertypes(n) and not is_fixed]
        for owner in owners:
            method = self._methods_of(owner).get(key)
            if method:
                self._enter(method)
            if not method or (method.access & jvm.ABSTRACT and owner != step.owner):
                bases = [each for each in program.supertypes(owner) if each not in program.classes]
                for base in [each for each in bases if each not in _PLAIN_BASES] or bases[:1]:
                    self.effects[effect_of(base, *key)].append(step._replace(owner=base))


class Reach:
    def __init__(self, program: Program, name: str, constructor: Member | None, method: Member):
        self._program = program
        self.classes: list[str] = []  # Those whose static fields are set up, its own first.
        needed = [name]
        while needed:
            self.classes += needed
            setups = [
                program.classes[each].methods.get(("<clinit>", "()V")) for each in self.classes
            ]
            self.loading = Phase(program, filter(None, setups), [])
            self.making = Phase(program, filter(None, [constructor]), [self.loading])
            self.deciding = Phase(program, [method], [self.loading, self.making])
            self._phases = self.loading, self.making, self.deciding
            used = [name, *(step.owner for phase in self._phases for step in phase.steps)]
            found = dict.fromkeys(each.name for owner in used for each in program.ancestry(owner))
            needed = [each for each in found if each not in self.classes]

    def first(self, *effects: Effect, within: Sequence[Phase] = ()) -> Step | None:
        steps = (s for phase in within or self._phases for e in effects for s in phase.effects[e])
        return next(steps, None)

    @property
    def shuffled(self) -> Step | None:
        """Where it makes a collection whose order is left to chance, if it goes through one."""
        program, steps = self._program, [step for phase in self._phases for step in phase.steps]
        calls = {f"{step.owner}.{step.name}{step.descriptor}": step for step in reversed(steps)}
        if not any(map(_WALKS.match, calls)):
            return None
        # An object with no hashCode of its own gets a random one.
        hashless = any(
            key == "java/lang/Object"
            or (key in program.classes and ("hashCode", "()I") not in program.methods(key))
            for file in program.classes.values()
            for key in file.kinds_of_key()
        )
        made = (
            s for c, s in calls.items() if _SHUFFLED.match(c) or (hashless and _HASHED.match(c))
        )
        return next(made, None)

    @property
    def may_remember(self) -> bool:
        """Whether it has a way to change something that outlives a game."""
        return any(self._may_change(phase, [self.loading]) for phase in self._phases[1:])

    @property
    def may_change_instance(self) -> bool:
        return self._may_change(self.deciding, [self.loading, self.making])

    def place_of(self, field: str) -> str:
        """Where it is likeliest to be changed."""
        steps = [s for phase in reversed(self._phases) for s in phase.steps if s.name == field]
        writes = [step for step in steps if step.kind in (jvm.PUT_FIELD, jvm.PUT_STATIC)]
        later = [step for step in steps if step not in self.loading.steps + self.making.steps]
        best = [step for step in writes if step in later] or later or steps
        return self._program.place(best[0]) if best else ""

    def _may_change(self, phase: Phase, earlier: list[Phase]) -> bool:
        program = self._program
        lasting = {n for each in earlier for made in each.made for n in program.supertypes(made)}
        has_containers = bool(lasting - program.classes.keys() - _PLAIN_BASES) or any(
            not (_UNCHANGING.fullmatch(field.descriptor) or field.access & jvm.SYNTHETIC)
            for name in self.classes
            for field in program.classes[name].fields.values()
            if field.access & jvm.STATIC or name in lasting
        )
        # Shuffling changes a list, and drawing may fill an array.
        fills = [s for s in phase.effects[Effect.DRAWS] if s.name in ("shuffle", "nextBytes")]
        if phase.effects[Effect.RESEEDS] or (
            has_containers and (phase.effects[Effect.CHANGES] or fills)
        ):
            return True
        return any(
            step.kind == jvm.PUT_STATIC
            or (step.kind == jvm.STORE_ITEM and has_containers)
            or (step.kind == jvm.PUT_FIELD and step.owner in lasting and not self._is_final(step))
            for step in phase.steps
        )

    def _is_final(self, step: Step) -> bool:
        """Then only a constructor can set it, in the object that it is making."""
        field = self._program.field(step.owner, step.name)
        return bool(field and field.access & jvm.FINAL)
