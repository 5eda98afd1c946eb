"""Finds a strategy that goes through a set or a map whose order differs from one JVM to another."""

from tournament.languages.java.bytecode.classes import Classes
from tournament.languages.java.bytecode.library import Calls, taking
from tournament.languages.java.bytecode.members import Step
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
