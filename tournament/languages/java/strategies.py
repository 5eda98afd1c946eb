"""Which of an entrant's classes are strategies, and what each of them offers."""

import re
from collections.abc import Sequence

from tournament.languages.guesswork import stands_for_a_name
from tournament.languages.java import values
from tournament.languages.java.bytecode.classes import Classes, is_anonymous, simple_name
from tournament.languages.java.bytecode.classfile import ClassFile
from tournament.languages.java.bytecode.reach import Reach, reach_of
from tournament.languages.java.contract import Contract, contract_of, method_names, methods_named
from tournament.languages.java.javafile import JavaFile
from tournament.languages.java.messages.constructors import NeedsParameter
from tournament.languages.observations import Offer, Offers
from tournament.messages.faults import Fault
from tournament.pig.entry import Entry

_ONLY_SHOWING = ("print", "format", "append", "makeConcat")


def strategies_in(classes: Classes, file_name: str, entry: Entry | None) -> dict[str, str]:
    """Returns the class of each strategy, by the name that it enters as."""
    class_names = strategy_classes(classes, entry)
    if len(class_names) == 1:
        return {file_name: class_names[0]}
    return {f"{file_name}.{simple_name(name)}": name for name in class_names}


def offers_of(
    classes: Classes, files: Sequence[JavaFile], file_name: str, entry: Entry | None
) -> Offers:
    """Describes each strategy. `files` are the entrant's own file, and then its helpers."""
    offers = Offers()
    for name, class_name in strategies_in(classes, file_name, entry).items():
        try:
            offers.sound[name] = _offer(contract_of(classes, class_name, entry), files)
        except Fault as fault:
            offers.broken[name] = fault
    return offers


def strategy_classes(classes: Classes, entry: Entry | None) -> list[str]:
    for method_name in method_names(entry):
        names = [own.name for own in classes.in_own_file() if _can_enter(classes, own, method_name)]
        top_level = [name for name in names if "$" not in name]
        if names:
            return top_level or names
    return []


def _can_enter(classes: Classes, compiled: ClassFile, method_name: str) -> bool:
    methods = methods_named(classes, compiled.name, method_name)
    if not methods or is_anonymous(compiled.name) or _is_only_a_base(classes, compiled):
        return False
    if compiled.is_abstract:  # It can have no instance, so the method must need none.
        return methods[0].is_static and methods[0].owner == compiled.name
    return True


def _is_only_a_base(classes: Classes, compiled: ClassFile) -> bool:
    """Whether it is named like _Shared or BaseBot, and another class in the file extends it."""
    is_extended = any(other.parent == compiled.name for other in classes.in_own_file())
    return is_extended and bool(re.search(r"(^|[/$])(_|Base)", compiled.name))


def _offer(contract: Contract, files: Sequence[JavaFile]) -> Offer:
    own_file, *helpers = files
    inherited = {base.file for base in contract.classes.own_supertypes(contract.class_name)}
    parameters = [name for made in contract.constructors for name in made.argument_names]
    name_parameter = _name_parameter(contract)
    return Offer(
        description=own_file.summary(contract.method.name, simple_name(contract.class_name)),
        arguments=contract.arguments,
        parameters=dict.fromkeys(parameters),  # Java has no defaults.
        required={} if name_parameter else _required_parameters(contract),
        bases=[str(helper.path) for helper in helpers if helper.proper_name in inherited],
        own_names=contract.own_names,
        name_parameter=name_parameter,
    )


def _name_parameter(contract: Contract) -> str | None:
    """Returns the one argument that it needs to be created, if that is the player's name."""
    if not contract.constructors or contract.constructors[0].argument_types != [values.STRING]:
        return None
    shortest = contract.constructors[0]
    [name] = shortest.argument_names
    if not all(name in constructor.argument_names for constructor in contract.constructors):
        return None
    reach = reach_of(contract.classes, contract.class_name, shortest, contract.method)
    return name if stands_for_a_name(name) or not _looks_into_strings(reach) else None


def _looks_into_strings(reach: Reach) -> bool:
    """If it only keeps and prints strings, then what one says cannot change how it plays."""
    calls = [
        call.target
        for phase in (reach.making, reach.deciding)
        for calls in phase.library_calls.values()
        for call in calls
    ]
    return any(
        call.owner == "java/lang/String" or "Ljava/lang/" in call.descriptor.partition(")")[0]
        for call in calls
        if not call.name.startswith(_ONLY_SHOWING)
    )


def _required_parameters(contract: Contract) -> dict[str, Fault]:
    """Returns the fault for leaving out each argument of the shortest constructor."""
    if not contract.constructors:
        return {}
    shortest = contract.constructors[0]
    class_name = simple_name(contract.class_name)
    return {
        name: contract.fault(NeedsParameter(class_name, name), at=shortest)
        for name in shortest.argument_names
    }
