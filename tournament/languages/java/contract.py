"""How a strategy is to be called: which method, with what values, on an instance made how."""

import ast
from collections.abc import Collection
from dataclasses import dataclass, field

from tournament.languages.java import values
from tournament.languages.java.bytecode.classes import Classes, simple_name
from tournament.languages.java.bytecode.members import Member, Method
from tournament.languages.java.messages.constructors import NoConstructorTakes, NoUsableConstructor
from tournament.languages.java.messages.contract import (
    FieldIsNotStatic,
    IsVoid,
    NoArgumentNames,
    NoFieldToSet,
    NothingGivenFor,
    NotProvided,
    OnlyForPython,
    SeveralMethods,
    WrongArgumentCount,
    WrongType,
)
from tournament.languages.java.messages.warnings import TakenForTurnTotal
from tournament.messages.faults import Fault
from tournament.messages.message import Message
from tournament.pig.arguments import ARGUMENTS, camel_case, snake_case
from tournament.pig.entry import Entry

METHOD_NAME = "shouldRoll"

# The game's arguments that are not numbers, with the types that each may have, also in words.
_SEVERAL_INTS = ({values.INT_ARRAY, *values.INT_LISTS}, "an int[] or a List<Integer>")
_OBJECTS = {
    "opponent_scores": _SEVERAL_INTS,
    "history": _SEVERAL_INTS,
    "rng": ({values.RANDOM}, "a java.util.Random"),
}
_PARAMETER_TYPES = {*values.NUMBERS, *values.BOOLEANS, values.STRING}


@dataclass
class Slot:
    """A field or an argument, and what the game puts in it before each call."""

    name: str
    type: str
    value: ast.expr  # A Python expression over the game's arguments, which is usually just one.

    @property
    def argument(self) -> str | None:
        """The game's argument, if that is all that the value is."""
        return self.value.id if isinstance(self.value, ast.Name) else None

    @property
    def names_read(self) -> set[str]:
        return {node.id for node in ast.walk(self.value) if isinstance(node, ast.Name)}


@dataclass
class Contract:
    classes: Classes
    class_name: str
    method: Method
    entry: Entry | None  # Set only if it applies to this method.
    fields: list[Member] = field(default_factory=list)  # Those that are set before each call.
    slots: list[Slot] = field(default_factory=list)  # One for each field, then for each argument.
    guesses: list[Message] = field(default_factory=list)  # Warnings of what had to be assumed.

    @property
    def arguments(self) -> tuple[str, ...]:
        """What it asks the game for."""
        names_read = {name for slot in self.slots for name in slot.names_read}
        return tuple(name for name in ARGUMENTS if name in names_read)

    @property
    def own_names(self) -> dict[str, str]:
        """What it calls each of the game's values, or else what Java would."""
        own = {slot.argument: slot.name for slot in self.slots if slot.argument}
        usual = {name: camel_case(name) for name in ARGUMENTS}
        return {name: usual[name] for name in usual if usual[name] not in own.values()} | own

    @property
    def constructors(self) -> list[Method]:
        """The constructors whose arguments a user could set, the shortest first."""
        if self.method.is_static:
            return []
        methods = self.classes[self.class_name].methods.values()
        usable = [method for method in methods if _is_usable_constructor(method)]
        return sorted(usable, key=lambda constructor: len(constructor.argument_names))

    def constructor_for(self, parameters: Collection[str]) -> Method | None:
        """Returns the constructor that takes just these, or None if the method is static."""
        if self.method.is_static:
            return None
        for constructor in self.constructors:
            if set(constructor.argument_names) == set(parameters):
                return constructor
        raise self.fault(NoConstructorTakes(tuple(parameters)))

    def line_of(self, method: Method) -> int | None:
        """Returns the line of a method, unless it is inherited from another file."""
        if self.classes[method.owner].file == self.classes.own_file:
            return method.line
        return None

    def fault(self, reason: Message, at: Method | None = None) -> Fault:
        """Returns a fault at the line of the strategy's method, or of another."""
        return Fault(reason, self.line_of(at or self.method))


def method_names(entry: Entry | None) -> list[str]:
    """Returns the names that a strategy's method may have, the preferred one first."""
    return [entry.function, METHOD_NAME] if entry else [METHOD_NAME]


def is_named(name: str, wanted: Collection[str]) -> bool:
    """Whether the name is one of those wanted, as either Java or Python would spell it."""
    return snake_case(name) in map(snake_case, wanted)


def methods_named(classes: Classes, class_name: str, name: str) -> list[Method]:
    """Returns the methods of that name which a class has, and which have a body to call."""
    return [
        method
        for method in classes.methods(class_name).values()
        if is_named(method.name, [name])
        and not (method.is_abstract or method.is_synthetic)
        and (method.owner == class_name or not method.is_private)
    ]


def contract_of(classes: Classes, class_name: str, entry: Entry | None) -> Contract:
    """Chooses the method to call in a class. Raises Fault unless just one will do."""
    # --entry applies only to methods of its own name. Other classes keep the usual contract.
    if entry and not methods_named(classes, class_name, entry.function):
        entry = None
    contracts = []
    faults = []
    for method in methods_named(classes, class_name, entry.function if entry else METHOD_NAME):
        try:
            contracts.append(_contract_for(classes, class_name, method, entry))
        except Fault as fault:
            faults.append(fault)
    if not contracts:
        raise faults[0]
    return _likeliest(contracts)


def _likeliest(contracts: list[Contract]) -> Contract:
    """An overload that is private, or whose arguments had to be guessed, gives way to others."""
    clear = [found for found in contracts if not (found.guesses or found.method.is_private)]
    first, *rivals = clear or contracts
    if rivals:
        raise rivals[0].fault(SeveralMethods(first.method.name, 1 + len(rivals)))
    return first


def _contract_for(
    classes: Classes, class_name: str, method: Method, entry: Entry | None
) -> Contract:
    contract = Contract(classes, class_name, method, entry)
    if entry:
        _add_fields_of_entry(contract, entry)
        _add_arguments_of_entry(contract, entry)
    else:
        _add_arguments_by_name(contract)
    for slot in contract.slots:
        if mismatch := _mismatch_in(slot):
            raise contract.fault(mismatch)
    if method.is_void:
        raise contract.fault(IsVoid(method.name))
    if not method.is_static and not contract.constructors:
        raise contract.fault(NoUsableConstructor(simple_name(class_name)))
    return contract


def _add_arguments_by_name(contract: Contract) -> None:
    method = contract.method
    if not method.has_argument_names:
        raise contract.fault(NoArgumentNames(method.name))
    is_alone = len(method.argument_names) == 1
    for name, java_type in zip(method.argument_names, method.argument_types, strict=True):
        argument = snake_case(name)
        if argument not in ARGUMENTS:
            if not (is_alone and "turn_total".startswith(argument)):
                raise contract.fault(NotProvided(method.name, name))
            argument = "turn_total"
            contract.guesses.append(TakenForTurnTotal(name))
        contract.slots.append(Slot(name, java_type, ast.Name(argument)))


def _add_fields_of_entry(contract: Contract, entry: Entry) -> None:
    method = contract.method
    for name, value in entry.assignments.items():
        targets = _fields_named(contract, name) or _fields_named(contract, camel_case(name))
        if not targets:
            raise contract.fault(NoFieldToSet(method.name, str(entry), name))
        if method.is_static and not all(target.is_static for target in targets):
            raise contract.fault(FieldIsNotStatic(method.name, str(entry), name))
        contract.fields += targets
        contract.slots += [Slot(name, target.descriptor, value) for target in targets]


def _fields_named(contract: Contract, name: str) -> list[Member]:
    """A class may declare a field again that it inherits. Its base's methods still use the old."""
    supertypes = contract.classes.own_supertypes(contract.class_name)
    fields = [found.fields[name] for found in supertypes if name in found.fields]
    return [field for field in fields if not field.is_final]


def _add_arguments_of_entry(contract: Contract, entry: Entry) -> None:
    method = contract.method
    count = len(method.argument_types)
    names = method.argument_names or [f"argument {number}" for number in range(1, count + 1)]
    by_position = entry.call.args
    by_name = {snake_case(keyword.arg or ""): keyword.value for keyword in entry.call.keywords}
    if len(by_position) + len(by_name) != len(names):
        raise contract.fault(WrongArgumentCount(method.name, str(entry), len(names)))
    for position, (name, java_type) in enumerate(zip(names, method.argument_types, strict=True)):
        if position < len(by_position):
            value = by_position[position]
        elif snake_case(name) in by_name:
            value = by_name[snake_case(name)]
        else:
            raise contract.fault(NothingGivenFor(method.name, str(entry), name))
        contract.slots.append(Slot(name, java_type, value))


def _mismatch_in(slot: Slot) -> Message | None:
    """Returns why the slot's type cannot take its value, if it cannot."""
    if slot.argument in _OBJECTS:
        types, in_words = _OBJECTS[slot.argument]
        return None if slot.type in types else WrongType(slot.name, in_words)
    if slot.argument == "rules" or slot.names_read & _OBJECTS.keys():
        return OnlyForPython(ast.unparse(slot.value), tuple(_OBJECTS))
    could_be_a_condition = slot.argument is None
    if slot.type in values.NUMBERS or (could_be_a_condition and slot.type in values.BOOLEANS):
        return None
    return WrongType(slot.name, "an int")


def _is_usable_constructor(method: Method) -> bool:
    # The compiler gives an enum's constructor arguments such as $enum$name.
    has_hidden_arguments = any("$" in name for name in method.argument_names)
    return (
        method.is_constructor
        and method.has_argument_names
        and not has_hidden_arguments
        and _PARAMETER_TYPES.issuperset(method.argument_types)
    )
