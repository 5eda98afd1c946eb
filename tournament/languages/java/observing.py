"""Puts what the bytecode shows, and what the host has seen, in the terms of every language."""

import posixpath

from tournament.languages.java.bytecode import changes
from tournament.languages.java.bytecode.library import Effect
from tournament.languages.java.bytecode.members import CONSTRUCTOR, Step
from tournament.languages.java.bytecode.reach import Reach
from tournament.languages.java.bytecode.shuffling import may_use_a_default_hash, shuffled_collection
from tournament.languages.java.messages.warnings import CallCannotBeInspected
from tournament.languages.java.requests import Report
from tournament.languages.observations import Observations, Proof, Purity
from tournament.messages.live import CannotBeInspected, Luck, Remembers, Use
from tournament.messages.message import Message


def proof_of(reach: Reach) -> Proof:
    """Returns what the bytecode proves. Only a running instance can show that it is bulky."""
    keeps_unseen = changes.sets_a_static_field(reach) or _opaque_call(reach) is not None
    return Proof(_purity_of(reach), keeps_unseen=keeps_unseen)


def _purity_of(reach: Reach) -> Purity:
    lucks = {use.luck for use in uses_of(reach)}
    if changes.may_outlive_a_game(reach) or Luck.OWN_FILE in lucks or _opaque_call(reach):
        return Purity.WRITES
    if reach.first_call(Effect.WRITES) or not all(luck.follows_the_seed for luck in lucks):
        return Purity.UNPROVED
    if lucks or changes.may_outlive_a_decision(reach):
        return Purity.FORGETFUL
    if may_use_a_default_hash(reach):  # If it does, other loads will disagree.
        return Purity.UNPROVED
    return Purity.PURE


def uses_of(reach: Reach) -> list[Use]:
    """Returns each kind of luck that the strategy's code can draw on."""
    writes_files = reach.first_call(Effect.WRITES) is not None
    steps = {
        Luck.CLOCK: reach.first_call(Effect.CLOCK),
        Luck.SYSTEM: reach.first_call(Effect.SYSTEM_RANDOMNESS),
        Luck.IDENTITY: reach.first_call(Effect.IDENTITY),
        Luck.SHUFFLED: shuffled_collection(reach),
        Luck.OWN_FILE: reach.first_call(Effect.READS) if writes_files else None,
        Luck.CHANCE: reach.first_call(Effect.DRAWS),
    }
    return [Use(luck, reach.classes.place_of(step)) for luck, step in steps.items() if step]


def observations_of(reach: Reach, report: Report, helpers: list[str]) -> Observations:
    """`helpers` are the paths of the other files that the entrant has been given."""
    loads_with_randomness = bool(reach.loading.calls(Effect.SYSTEM_RANDOMNESS))
    return Observations(
        uses=uses_of(reach),
        luck_in_loading=report.luck_in_loading or loads_with_randomness,
        may_only_time_its_loading=_may_only_time_its_loading(reach),
        memory=_memory(reach, report),
        hidden=_hidden(reach, report),
        memo_fills=report.memo_fills,
        set_once=report.set_once,
        outlives_a_game=report.outlives_a_game,
        helpers=helpers,
        looked_at=[],  # Its Offers have already said whether it may open any file.
    )


def _may_only_time_its_loading(reach: Reach) -> bool:
    """A stopwatch is read at least twice, and seeds nothing."""
    if reach.first_call(Effect.CLOCK, within=[reach.making, reach.deciding]):
        return False
    return len(reach.loading.calls(Effect.CLOCK)) >= 2 and not reach.loading.calls(Effect.DRAWS)


def _memory(reach: Reach, report: Report) -> Message | None:
    if not report.memory:
        return None
    place = changes.place_of_change(reach, report.memory)
    return Remembers(report.memory, place, report.is_between_games)


def _hidden(reach: Reach, report: Report) -> Message | None:
    if call := _opaque_call(reach):
        return CallCannotBeInspected(_name_of(call), reach.classes.place_of(call))
    if report.hidden and _may_change_anything(reach):
        return CannotBeInspected(report.hidden, changes.place_of_change(reach, report.hidden))
    return None


def _may_change_anything(reach: Reach) -> bool:
    """If it cannot, then whatever it keeps stays as it is, whether or not the host can see that."""
    writes_files = reach.first_call(Effect.WRITES) is not None
    return (
        writes_files or changes.may_outlive_a_game(reach) or changes.may_outlive_a_decision(reach)
    )


def _opaque_call(reach: Reach) -> Step | None:
    """Returns a call whose result may depend on something that the host cannot see."""
    # After loading, a reader may be one that it has kept, and is part of the way through.
    late_reading = reach.first_call(Effect.READS, within=[reach.making, reach.deciding])
    return reach.first_call(Effect.UNKNOWN) or late_reading


def _name_of(call: Step) -> str:
    """Returns "Thread.start" for a method, and "Thread" for a constructor."""
    class_name = posixpath.basename(call.target.owner)
    if call.target.name == CONSTRUCTOR:
        return class_name
    return f"{class_name}.{call.target.name}"
