"""Which of a program's classes are strategies, and how each is to be called."""

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tournament.languages.java import classfile as jvm
from tournament.languages.java.classfile import Member
from tournament.languages.java.program import Program
from tournament.languages.java.units import Unit
from tournament.pig.arguments import ARGUMENTS, camel_case, not_provided, snake_case
from tournament.pig.entry import Entry
from tournament.processes.protocol import Fault, Offer, Offers, Plain
from tournament.support.errors import flag
from tournament.support.text import counted, listed

METHOD_NAME = "shouldRoll"
WHOLE = ("I", "J", "S", "Ljava/lang/Integer;", "Ljava/lang/Long;")
REAL = ("D", "F", "Ljava/lang/Double;")
TRUTH = ("Z", "Ljava/lang/Boolean;")
TEXT = "Ljava/lang/String;"
OBJECTS = {
    "opponent_scores": ("[I", "an int[]"),
    "history": ("[I", "an int[]"),
    "rng": ("Ljava/util/Random;", "a java.util.Random"),
}


def method_names(entry: Entry | None) -> list[str]:
    return [entry.function, METHOD_NAME] if entry else [METHOD_NAME]


def is_named(name: str, wanted: Sequence[str]) -> bool:
    """Either as Java spells names, or as Python does."""
    return snake_case(name) in map(snake_case, wanted)


@dataclass
class Slot:
    """A field or an argument, and what the game puts in it."""

    name: str
    type: str
    value: ast.expr


@dataclass
class Contract:
    program: Program
    name: str  # The class's.
    method: Member
    fields: list[Member] = field(default_factory=list)  # Those that are set before each call.
    slots: list[Slot] = field(default_factory=list)  # The fields, and then the arguments.
    doubts: list[str] = field(default_factory=list)

    @property
    def arguments(self) -> tuple[str, ...]:
        named = {getattr(node, "id", "") for slot in self.slots for node in ast.walk(slot.value)}
        return tuple(name for name in ARGUMENTS if name in named)

    @property
    def constructors(self) -> list[Member]:
        """Those whose arguments a user could set, the shortest first."""
        methods = self.program.classes[self.name].methods.values()
        found = [
            each
            for each in methods
            if each.name == "<init>" and not self.method.access & jvm.STATIC
            if "$" not in "".join(each.names)  # An enum's.
            if {*each.types} <= {*WHOLE, *REAL, *TRUTH, TEXT} and len(each.names) == len(each.types)
        ]
        return sorted(found, key=lambda each: len(each.names))

    def constructor(self, parameters: Mapping[str, object]) -> Member | None:
        """None if the method is static."""
        fitting = [each for each in self.constructors if {*each.names} == {*parameters}]
        if not fitting and self.constructors:
            raise self.fault(
                f"no constructor takes just {listed(list(parameters) or ['nothing'])}."
            )
        return fitting[0] if fitting else None

    def fault(self, reason: str, at: Member | None = None) -> Fault:
        at = at or self.method
        return Fault(
            reason, at.line if self.program.classes[at.owner].file == self.program.file else None
        )


def strategies_in(program: Program, name: str, entry: Entry | None) -> dict[str, str]:
    """Each one's class, by the name that it enters as."""
    own = [each for each in program.classes.values() if each.file == program.file]
    bases = {each.parent for each in own}
    for wanted in method_names(entry):
        found = [
            each.name
            for each in own
            if (methods := _methods_named(program, each.name, wanted))
            if not each.access & jvm.ABSTRACT or methods[0] in _static(each.methods)
            if not (each.name in bases and re.search(r"(^|[/$])(_|Base)", each.name))
            if not re.search(r"\$\d", each.name)  # It has no name.
        ]
        if found := [each for each in found if "$" not in each] or found:
            short = [re.split(r"[/$]", each)[-1] for each in found]
            names = [name] if len(found) == 1 else [f"{name}.{each}" for each in short]
            return dict(zip(names, found, strict=True))
    return {}


def describe(
    program: Program, units: Sequence[Unit], name: str, entry: Entry | None, offers: Offers
) -> None:
    """Adds to `offers`."""
    for strategy, owner in strategies_in(program, name, entry).items():
        try:
            contract = contract_of(program, owner, entry)
        except Fault as fault:
            offers.broken[strategy] = fault
            continue
        short, constructors = re.split(r"[/$]", owner)[-1], contract.constructors
        parameters: dict[str, Plain] = {key: None for each in constructors for key in each.names}
        needs = "{0} needs {1!r} to be created. Add a constructor without it, or enter it as FILE:{1}=VALUE."  # noqa: E501
        inherited = {each.file for each in program.ancestry(owner)}
        offers.sound[strategy] = Offer(
            units[0].summary(contract.method.name, short),
            contract.arguments,
            parameters,
            {
                key: contract.fault(needs.format(short, key), each)
                for each in constructors[:1]
                for key in each.names
            },
            bases=[unit.path for unit in units[1:] if unit.file in inherited],
        )


def contract_of(program: Program, name: str, entry: Entry | None) -> Contract:
    """`--entry` applies only to methods of its name; others keep the usual contract."""
    methods = _methods_named(program, name, entry.function) if entry else []
    entry = entry if methods else None
    contracts, faults = [], []
    for method in methods or _methods_named(program, name, METHOD_NAME):
        contract = Contract(program, name, method)
        try:
            _follow(contract, entry) if entry else _read(contract)
            _check(contract)
            contracts.append(contract)
        except Fault as fault:
            faults.append(fault)
    if not contracts:
        raise faults[0]
    likeliest = [e for e in contracts if not (e.doubts or e.method.access & jvm.PRIVATE)]
    if len(contracts := likeliest or contracts) > 1:
        several = counted(len(contracts), "method")
        raise contracts[1].fault(f"it has {several} named {contracts[0].method.name}. Keep one.")
    return contracts[0]


def _methods_named(program: Program, owner: str, name: str) -> list[Member]:
    return [
        each
        for each in program.methods(owner).values()
        if is_named(each.name, [name]) and not each.access & (jvm.ABSTRACT | jvm.SYNTHETIC)
        if each.owner == owner or not each.access & jvm.PRIVATE
    ]


def _static(methods: Mapping[tuple[str, str], Member]) -> list[Member]:
    return [each for each in methods.values() if each.access & jvm.STATIC]


def _read(contract: Contract) -> None:
    method = contract.method
    if len(method.names) != len(method.types):
        reason = f"{method.name} was compiled without its arguments' names. Use {flag('entry')}."
        raise contract.fault(reason)
    for name, kind in zip(method.names, method.types, strict=True):
        ours = snake_case(name)
        if method.names == [name] and ours not in ARGUMENTS and "turn_total".startswith(ours):
            ours = "turn_total"
            contract.doubts.append(f"{name!r} is taken to be short for 'turnTotal'. Spell it out.")
        if ours not in ARGUMENTS:
            advice = not_provided(name).removeprefix(f"asks for {name!r}").replace("rules, ", "")
            raise contract.fault(f"{method.name} asks for {name!r}{camel_case(advice)}")
        contract.slots.append(Slot(name, kind, ast.Name(ours)))


def _follow(contract: Contract, entry: Entry) -> None:
    method, call = contract.method, entry.call
    cannot = f"{method.name} cannot be called as {entry}"
    for name, value in entry.assignments.items():
        found = [contract.program.field(contract.name, n) for n in (name, camel_case(name))]
        if not (target := found[0] or found[1]) or target.access & jvm.FINAL:
            raise contract.fault(f"{cannot}: its class has no field {name!r} that can be set.")
        if method.access & jvm.STATIC and not target.access & jvm.STATIC:
            raise contract.fault(f"{cannot}: it is static, and {name!r} is not.")
        contract.fields.append(target)
        contract.slots.append(Slot(name, target.descriptor, value))
    names = method.names or [f"argument {n + 1}" for n in range(len(method.types))]
    keywords = {snake_case(each.arg or ""): each.value for each in call.keywords}
    if len(call.args) + len(keywords) != len(names):
        raise contract.fault(f"{cannot}: it takes {counted(len(names), 'argument')}.")
    for number, (name, kind) in enumerate(zip(names, method.types, strict=True)):
        given = call.args[number] if number < len(call.args) else keywords.get(snake_case(name))
        if not given:
            raise contract.fault(f"{cannot}: nothing is given for {name!r}.")
        contract.slots.append(Slot(name, kind, given))


def _check(contract: Contract) -> None:
    method = contract.method
    for slot in contract.slots:
        named = {node.id for node in ast.walk(slot.value) if isinstance(node, ast.Name)}
        if wanted := OBJECTS.get(getattr(slot.value, "id", "")):
            if slot.type != wanted[0]:
                raise contract.fault(f"{slot.name!r} must be {wanted[1]}.")
        elif named & {*OBJECTS} or getattr(slot.value, "id", "") == "rules":
            given = ast.unparse(slot.value)
            raise contract.fault(
                f"Java can be given numbers, {listed([*OBJECTS])}, but not {given}."
            )
        elif slot.type not in (*WHOLE, *REAL, *(() if isinstance(slot.value, ast.Name) else TRUTH)):
            raise contract.fault(f"{slot.name!r} must be an int.")
    if method.descriptor.endswith(")V"):
        raise contract.fault(f"{method.name} is void. Return true to roll or false to hold.")
    if not method.access & jvm.STATIC and not contract.constructors:
        short = re.split(r"[/$]", contract.name)[-1]
        raise contract.fault(f"{short} needs a constructor that takes no arguments.")
