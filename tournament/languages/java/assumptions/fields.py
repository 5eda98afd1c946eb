"""Finds the fields that a strategy decides by, and that no decision changes."""

from collections.abc import Iterator, Sequence

from tournament.languages.guesswork import Unchanged, Writer
from tournament.languages.java import values
from tournament.languages.java.bytecode.classes import Classes, simple_name
from tournament.languages.java.bytecode.members import Action, Member, Method, Step
from tournament.languages.java.bytecode.reach import Reach
from tournament.languages.java.contract import Contract
from tournament.languages.java.messages.warnings import SetsBothFields
from tournament.messages.assumed import Mention
from tournament.messages.message import Message

_ASSIGNING = (Action.WRITE_FIELD, Action.WRITE_STATIC_FIELD)
_ADDING = ("add", "addAll", "addFirst", "addLast", "merge", "offer", "push", "put", "set")


def unchanged_fields(contract: Contract, reach: Reach) -> Iterator[Unchanged]:
    classes = contract.classes
    in_deciding = _changes_among(reach.deciding.steps, classes)
    in_setup = _changes_among(reach.loading.steps + reach.making.steps, classes)
    uncalled = _uncalled_writers(reach)
    for field, read in _first_reads(reach).items():
        if field in contract.fields or field in in_deciding or field.is_synthetic:
            continue
        first = in_setup.get(field, [])
        is_a_number = field.descriptor in values.NUMBERS
        is_a_switch = field.descriptor in values.BOOLEANS or field.descriptor == values.STRING
        is_own = field.owner in classes.supertypes(contract.class_name)
        can_be_set = is_own and not field.is_final and (is_a_number or is_a_switch)
        yield Unchanged(
            mention=Mention(field.name, classes.place_of(read)),
            field=field.name if can_be_set else None,
            starts_empty=not is_a_switch and all(step.follows_zero for step in first),
            writers=uncalled.get(field, []),
            has_no_value=is_a_number and not first,
        )


def hidden_fields(contract: Contract, reach: Reach) -> Iterator[Message]:
    """Where --entry sets two fields of one name, warns if the subclass uses its own."""
    used = {_field_of(step, contract.classes): step for step in reversed(reach.deciding.steps)}
    for number, field in enumerate(contract.fields):
        hidden = [other for other in contract.fields[number + 1 :] if other.name == field.name]
        if hidden and field in used:
            mention = Mention(field.name, contract.classes.place_of(used[field]))
            yield SetsBothFields(mention, simple_name(hidden[-1].owner))


def _field_of(step: Step, classes: Classes) -> Member | None:
    """The entrant's field that a step reads or assigns, if it does."""
    if step.action is Action.READ_FIELD or step.action in _ASSIGNING:
        return classes.field(step.target.owner, step.target.name)
    return None


def _first_reads(reach: Reach) -> dict[Member, Step]:
    reads: dict[Member, Step] = {}
    for step in reach.deciding.steps:
        if step.action is Action.READ_FIELD and (field := _field_of(step, reach.classes)):
            reads.setdefault(field, step)
    return reads


def _changes_among(steps: Sequence[Step], classes: Classes) -> dict[Member, list[Step]]:
    """Bytecode does not say which container is added to, so any on the same line counts."""
    adding = {(step.file, step.line) for step in steps if _adds_to_a_container(step, classes)}
    changes: dict[Member, list[Step]] = {}
    for step in steps:
        if field := _field_of(step, classes):
            is_added_to = _is_a_container(field) and (step.file, step.line) in adding
            if step.action in _ASSIGNING or is_added_to:
                changes.setdefault(field, []).append(step)
    return changes


def _adds_to_a_container(step: Step, classes: Classes) -> bool:
    is_library_call = step.is_call and step.target.owner not in classes
    return step.action is Action.WRITE_ARRAY or (is_library_call and step.target.name in _ADDING)


def _is_a_container(field: Member) -> bool:
    is_collection = field.descriptor.startswith("Ljava/util/") and field.descriptor != values.RANDOM
    return not field.is_static and (is_collection or field.descriptor.startswith("["))


def _uncalled_writers(reach: Reach) -> dict[Member, list[Writer]]:
    """One that only sets a field back to zero does not count."""
    reached = set(reach.steps)
    writers: dict[Member, list[Writer]] = {}
    for compiled in reach.classes:
        for method in filter(_is_ordinary, compiled.methods.values()):
            for field, steps in _changes_among(method.steps, reach.classes).items():
                if any(step not in reached and not step.follows_zero for step in steps):
                    # A static one is often set by the file's own experiments, not by a game.
                    awaits_news = bool(method.argument_types) and not method.is_static
                    writers.setdefault(field, []).append(Writer(method.name, awaits_news))
    return writers


def _is_ordinary(method: Method) -> bool:
    return not (method.is_synthetic or method.name.startswith("<"))
