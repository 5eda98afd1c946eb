"""Finds a strategy that depends on hashes, or on orders, that differ from one JVM to another."""

from tournament.languages.java.bytecode.classes import Classes
from tournament.languages.java.bytecode.library import Calls, Effect, taking
from tournament.languages.java.bytecode.members import Step
from tournament.languages.java.bytecode.phases import is_unchanging
from tournament.languages.java.bytecode.reach import Reach

# These make collections that Java shuffles on purpose, each time that it starts.
_MAKE_SHUFFLED = [
    Calls("util/(Set|Map)", "of|ofEntries|copyOf"),
    Calls("util/.*", "toUnmodifiable(Set|Map)"),
]
# These make collections that are in the order of their keys' hashes.
_MAKE_HASHED = [
    Calls("util/(HashSet|HashMap|Hashtable)", "<init>"),
    Calls("util/.*", "toSet|toMap|groupingBy"),
]
# These go through a collection, or hand it to a method that may.
_GO_THROUGH = [
    Calls("util/(Hash)?(Set|Map|table)", "keySet|values|entrySet|iterator|stream|toArray|forEach"),
    Calls("util/Collection", "iterator|stream|toArray|forEach"),
    Calls(descriptor=taking("util/(Collection|Map)")),
]


def shuffled_collection(reach: Reach) -> Step | None:
    """Returns the step that makes such a collection, provided that any is gone through."""
    calls = [step for step in reach.steps if step.is_call]
    if not _among(calls, _GO_THROUGH):
        return None
    making = _MAKE_SHUFFLED
    if _has_keys_with_random_hashes(reach.classes):
        making = _MAKE_SHUFFLED + _MAKE_HASHED
    made = _among(calls, making)
    if not made:
        return None
    # What is made last is likeliest to be what a decision goes through.
    return next(step for step in made if step.target == made[-1].target)


def may_use_a_default_hash(reach: Reach) -> bool:
    """Whether it may do so in a roundabout way: through the library, or as a part of a record."""
    if reach.first_call(Effect.HASHES):
        return True
    calls = [step for step in reach.steps if step.is_call]
    asks_for_a_hash = any(call.target.name == "hashCode" for call in calls)
    if not asks_for_a_hash and not _among(calls, _MAKE_HASHED):
        return False
    made = [reach.classes[name] for phase in reach.phases for name in phase.made]
    records = [compiled for compiled in made if compiled.parent == "java/lang/Record"]
    parts = [field for record in records for field in record.fields.values()]
    return any(not part.is_static and not is_unchanging(part.descriptor) for part in parts)


def _among(steps: list[Step], wanted: list[Calls]) -> list[Step]:
    return [step for step in steps if any(calls.include(step.target) for calls in wanted)]


def _has_keys_with_random_hashes(classes: Classes) -> bool:
    """An object whose class has no hashCode of its own gets a random one."""
    for compiled in classes:
        for key in compiled.key_types():
            if key == "java/lang/Object":
                return True
            if key in classes and ("hashCode", "()I") not in classes.methods(key):
                return True
    return False
