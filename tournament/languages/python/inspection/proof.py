"""Shows from a strategy's code, where that is possible, that it keeps and draws nothing."""

from collections.abc import Callable
from typing import NamedTuple

from tournament.languages.observations import Proof, Purity
from tournament.languages.python.contract import Contract
from tournament.languages.python.inspection.findings import Findings
from tournament.languages.python.inspection.holders import Named
from tournament.languages.python.inspection.libraries import MUTATORS, UNPROVABLE, Trust, trust_in
from tournament.languages.python.inspection.reach import Reach
from tournament.languages.python.inspection.special_methods import is_special
from tournament.languages.python.messages.live import SettingRunsCode
from tournament.languages.python.modules import Modules
from tournament.messages.live import Luck, Use
from tournament.messages.message import Message
from tournament.processes.activity import Activity

BULKY_BYTES = 50_000

# Any other special name, such as `__dict__` or `__setitem__`, is a way round the proof.
_HARMLESS_SPECIAL_NAMES = ("__init__", "__name__", "__class__", "__main__")


class Inspection(NamedTuple):
    """All that reading a strategy's code has shown."""

    proof: Proof
    hidden: Message | None  # The first thing that it can reach which cannot be inspected.
    set_order: Use | None  # Where it uses a set whose order may depend on addresses, if it does.


def inspect_code(
    contract: Contract, make_instance: Callable[[], object], modules: Modules, activity: Activity
) -> Inspection:
    """`make_instance` is called only if that is proved to change nothing else."""
    reach = Reach(contract.name, modules, activity)
    reach.add([Named(contract.name, contract.root)])
    findings = reach.findings

    purity = _purity_of(findings, contract)
    sets_a_global = any(effects.sets_a_global for effects in findings.code)
    keeps_unseen = bool(sets_a_global or findings.caches or findings.hidden)
    ignores_order = purity is Purity.PURE and "rng" not in contract.arguments
    proof = Proof(purity, keeps_unseen=keeps_unseen, ignores_order=ignores_order)
    hidden: Message | None = reach.first_hidden()
    if hidden is None and contract.may_intercept:
        hidden = SettingRunsCode(contract.assigned[0])

    if contract.is_class and proof.is_forgetful:
        instance = make_instance()
        if not _deciding_changes_nothing(instance, contract.name, modules, activity):
            proof.purity = Purity.FORGETFUL
        proof.is_bulky = _bytes_added_by(instance, reach) > BULKY_BYTES
    return Inspection(proof, hidden, _set_order(reach))


def _purity_of(findings: Findings, contract: Contract) -> Purity:
    """This leaves out what a class does to its own instance."""
    if _may_write(findings):
        return Purity.WRITES
    if not _changes_nothing_shared(findings):
        return Purity.UNPROVED
    if findings.has_chance or contract.may_intercept:
        return Purity.FORGETFUL
    if findings.has_unread_methods:
        return Purity.UNPROVED
    return Purity.PURE


def _may_write(findings: Findings) -> bool:
    """Whether it has both a way to write, and something lasting that it could write to."""
    if findings.hidden or any(effects.writes_outside for effects in findings.code):
        return True
    if any(trust_in(module) is Trust.UNKNOWN for module in findings.not_imported):
        return True
    if findings.has_instances and _writes_self(findings):
        return True
    if findings.has_containers and _changes_items(findings):
        return True
    if findings.caches:  # One may come to hold an instance, a container or a lucky draw.
        return _writes_self(findings) or _changes_items(findings) or findings.has_chance
    return False


def _changes_nothing_shared(findings: Findings) -> bool:
    """Whether that is certain. It is stricter than `not _may_write`, which allows for doubt."""
    if not findings.is_provable or _may_write(findings):
        return False
    if findings.has_containers and any(effects.works_in_place for effects in findings.code):
        return False
    if findings.has_classes and _writes_self(findings):  # A class can be passed as `self`.
        return False
    if findings.mentions_any(UNPROVABLE):
        return False
    return all(name in _HARMLESS_SPECIAL_NAMES for name in findings.names if is_special(name))


def _writes_self(findings: Findings) -> bool:
    return any(effects.writes_self for effects in findings.code)


def _changes_items(findings: Findings) -> bool:
    return findings.mentions_any(MUTATORS) or any(effects.writes_items for effects in findings.code)


def _deciding_changes_nothing(
    instance: object, method: str, modules: Modules, activity: Activity
) -> bool:
    """Seen from the method alone, the instance is one more thing that its calls share."""
    reach = Reach(method, modules, activity)
    reach.add([Named(method, getattr(instance, method))])
    return _changes_nothing_shared(reach.findings)


def _bytes_added_by(instance: object, reach: Reach) -> int:
    before = reach.findings.size
    reach.add([Named("self", instance)])
    return reach.findings.size - before


def _set_order(reach: Reach) -> Use | None:
    """Code does not say what goes in a set, so it could be anything that is hashed by address."""
    findings = reach.findings
    passed_around = {name for effects in findings.code for name in effects.globals_not_called}
    has_addresses = findings.holds_addresses or passed_around & findings.functions
    if findings.sets and has_addresses:
        return Use(Luck.SET_ORDER, reach.place_of(findings.sets[0]))
    return None
