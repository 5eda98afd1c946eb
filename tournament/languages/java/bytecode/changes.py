"""Whether a strategy's code has any way to remember: to change what an earlier phase has made."""

from tournament.languages.java.bytecode.classes import Classes
from tournament.languages.java.bytecode.library import Calls, Effect
from tournament.languages.java.bytecode.members import Action, Step
from tournament.languages.java.bytecode.phases import Phase, is_unchanging, rich_supertypes
from tournament.languages.java.bytecode.reach import Reach
from tournament.messages.places import Place

_DRAWS_THAT_CHANGE_THEIR_ARGUMENT = ("shuffle", "nextBytes")
_ON_A_MAP = Calls(r"util/(concurrent/)?(\w*Map|Hashtable)")
_BY_KEY = Calls(name="<init>|of.*|entry|get|getOrDefault|containsKey|put.*|compute.*|isEmpty")
_STORES = Calls(name="put.*|compute.*")
_GIVES_A_VALUE = Calls(name="get|getOrDefault|compute.*")


def may_outlive_a_game(reach: Reach) -> bool:
    """Whether making an instance, or deciding, can change something that loading has left."""
    lasting = _classes_made_in(reach.classes, [reach.loading])
    return _may_change(reach, reach.making, lasting) or _may_change(reach, reach.deciding, lasting)


def may_outlive_a_decision(reach: Reach) -> bool:
    """Whether deciding can change its instance, or anything older."""
    lasting = _classes_made_in(reach.classes, [reach.loading, reach.making])
    return _may_change(reach, reach.deciding, lasting)


def sets_a_static_field(reach: Reach) -> bool:
    """Whether it can do so once it has loaded."""
    steps = [*reach.making.steps, *reach.deciding.steps]
    return any(step.action is Action.WRITE_STATIC_FIELD for step in steps)


def may_keep_a_record(reach: Reach) -> bool:
    """Whether it uses any map otherwise than as a memo, which is asked only for keys it stores."""
    growing = {step.map_field for step in reach.deciding.steps if _STORES.include(step.target)}
    for step in [*reach.making.steps, *reach.deciding.steps]:
        if step.is_by_another_key and (step.map_field in growing or not step.map_field):
            return True
    calls = [step.target for step in [*reach.making.steps, *reach.deciding.steps] if step.is_call]
    on_maps = [call for call in calls if _ON_A_MAP.include(call)]
    if not all(_BY_KEY.include(call) for call in on_maps):
        return True
    return bool(on_maps) and not any(_GIVES_A_VALUE.include(call) for call in on_maps)


def place_of_change(reach: Reach, field: str) -> Place | None:
    """Returns where a field is likeliest to be changed."""
    latest_first = [step for phase in reversed(reach.phases) for step in phase.steps]
    uses = [step for step in latest_first if step.target.name == field]
    setting_up = {*reach.loading.steps, *reach.making.steps}
    uses_in_deciding = [step for step in uses if step not in setting_up]
    writes_in_deciding = [
        step
        for step in uses_in_deciding
        if step.action in (Action.WRITE_FIELD, Action.WRITE_STATIC_FIELD)
    ]
    likeliest = writes_in_deciding or uses_in_deciding or uses
    return reach.classes.place_of(likeliest[0]) if likeliest else None


def _classes_made_in(classes: Classes, phases: list[Phase]) -> set[str]:
    """Returns the classes, with their supertypes, of the objects that these phases may leave."""
    made = [name for phase in phases for name in phase.made]
    return {supertype for name in made for supertype in classes.supertypes(name)}


def _may_change(reach: Reach, phase: Phase, lasting: set[str]) -> bool:
    if phase.calls(Effect.RESEEDS):
        return True
    if any(_writes_a_lasting_field(reach.classes, step, lasting) for step in phase.steps):
        return True
    # Bytecode does not say which array or collection is changed, so it could be any that lasts.
    return _changes_a_container(phase) and _keeps_a_container(reach, lasting)


def _writes_a_lasting_field(classes: Classes, step: Step, lasting: set[str]) -> bool:
    if step.action is Action.WRITE_STATIC_FIELD:
        return True
    if step.action is Action.WRITE_FIELD and step.target.owner in lasting:
        # Only a constructor can set a final field, and only in the object that it is making.
        field = classes.field(step.target.owner, step.target.name)
        return field is None or not field.is_final
    return False


def _changes_a_container(phase: Phase) -> bool:
    draws = [call.target.name for call in phase.calls(Effect.DRAWS)]
    return (
        bool(phase.calls(Effect.CHANGES))
        or any(name in _DRAWS_THAT_CHANGE_THEIR_ARGUMENT for name in draws)
        or any(step.action is Action.WRITE_ARRAY for step in phase.steps)
    )


def _keeps_a_container(reach: Reach, lasting: set[str]) -> bool:
    """Whether a lasting object is a container itself, or a lasting field could hold one."""
    if any(rich_supertypes(reach.classes, name) for name in lasting):
        return True
    fields = [field for name in reach.initialised for field in reach.classes[name].fields.values()]
    kept = [field for field in fields if field.is_static or field.owner in lasting]
    return any(not field.is_synthetic and not is_unchanging(field.descriptor) for field in kept)
