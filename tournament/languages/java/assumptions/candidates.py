"""Finds the methods that do not play, though they look as if they were meant to."""

from collections.abc import Collection

from tournament.languages.guesswork import is_a_version_of, is_like_a_strategy
from tournament.languages.java import values
from tournament.languages.java.bytecode.classes import is_anonymous, simple_name
from tournament.languages.java.bytecode.members import Method
from tournament.languages.java.bytecode.reach import Reach
from tournament.languages.java.contract import Contract
from tournament.messages.assumed import Mention, PassedOver


def passed_over(contract: Contract, reach: Reach, entering: Collection[str]) -> PassedOver | None:
    """`entering` are all the classes of its file that are entrants."""
    classes = contract.classes
    of_others = {name for other in entering for name in classes.supertypes(other)}
    of_others -= set(classes.supertypes(contract.class_name))
    unused = [
        method
        for compiled in classes.in_own_file()
        if compiled.name not in of_others and not is_anonymous(compiled.name)
        for method in compiled.methods.values()
        if _looks_like_a_strategy(method, contract) and not _is_used(method, contract, reach)
    ]
    if not unused:
        return None
    unused.sort(key=lambda method: method.line or 0)
    mentions = tuple(_mention(method, contract) for method in unused)
    return PassedOver(_mention(contract.method, contract), mentions)


def _looks_like_a_strategy(method: Method, contract: Contract) -> bool:
    if method.is_void or method.is_abstract or method.is_synthetic:
        return False
    if is_a_version_of(method.name, contract.method.name):
        return True
    return (
        method.return_type in values.BOOLEANS
        and not method.is_private
        and is_like_a_strategy(method.name, method.argument_names, contract.arguments)
        and not _is_ever_called(method, contract)
    )


def _is_ever_called(method: Method, contract: Contract) -> bool:
    return any(
        step.is_call and step.target.signature == method.signature
        for compiled in contract.classes
        for caller in compiled.methods.values()
        for step in caller.steps
    )


def _is_used(method: Method, contract: Contract, reach: Reach) -> bool:
    """Whether it plays, is overridden by the one that does, or may be called by that."""
    classes = contract.classes
    signature = method.signature
    is_inherited = method.owner in classes.supertypes(contract.class_name)
    if is_inherited and signature == contract.method.signature:
        return True
    calls = [step for step in reach.steps if step.is_call and step.target.signature == signature]
    receivers = [call.target.owner for call in calls]
    if calls:
        receivers += [name for phase in reach.phases for name in phase.made]
    return any(method.owner in classes.supertypes(receiver) for receiver in receivers)


def _mention(method: Method, contract: Contract) -> Mention:
    classes = contract.classes
    name = f"{simple_name(method.owner)}.{method.name}({', '.join(method.argument_names)})"
    return Mention(name, classes.place_in(classes[method.owner].file, method.line))
