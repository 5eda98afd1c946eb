"""Shows from a strategy's code, where that is possible, that it keeps and draws nothing."""

from tournament.languages.python.answering import Answerer
from tournament.languages.python.chance import CLOCK_NAMES, DATE_NAMES
from tournament.languages.python.importing import Modules
from tournament.languages.python.libraries import MUTATORS, UNKNOWN, UNPROVABLE, trust_in
from tournament.languages.python.reach import Reach
from tournament.languages.python.watch import hidden_in
from tournament.processes.protocol import Proof, Pulse

BULKY_BYTES = 50_000
_HARMLESS = ("__init__", "__name__", "__class__", "__main__")


def prove(answerer: Answerer, modules: Modules, pulse: Pulse) -> tuple[Proof, str, str | None]:
    """The proof; what it can reach that cannot be inspected; and where it reads the date."""
    contract, whole = answerer.contract, Reach(modules, pulse, answerer.contract.name)
    whole.add([(contract.name, contract.root)])
    may_remember, is_forgetful = _may_write(whole), _changes_nothing_shared(whole)
    is_pure, hidden, size = is_forgetful and not whole.has_chance, hidden_in(whole), whole.size
    if contract.may_intercept:
        is_pure, hidden = False, hidden or f"setting {contract.assigned[0]!r} runs code of its own"
    names = whole.names.keys()
    dates = sorted(CLOCK_NAMES & names) if whole.has_dates or DATE_NAMES & names else []
    if contract.is_class and is_forgetful:
        # Making an instance changes nothing else. Does deciding change the instance?
        answerer.spare, deciding = answerer.make_instance(), Reach(modules, pulse, contract.name)
        deciding.add([(contract.name, getattr(answerer.spare, contract.name))])
        is_pure &= _changes_nothing_shared(deciding)
        whole.add([("self", answerer.spare)])
    proof = Proof(is_pure, is_forgetful, may_remember, whole.size - size > BULKY_BYTES)
    return proof, hidden, whole.place_of(dates[0]) if dates else None


def _may_write(reach: Reach) -> bool:
    """Whether it has both a way to write, and something lasting that it could write to."""
    changes_items = any(code.writes_items for code in reach.code) or MUTATORS & reach.names.keys()
    return bool(
        reach.hidden
        or any(code.writes_outside for code in reach.code)
        or any(trust_in(module, "") == UNKNOWN for module in reach.not_imported)
        or ((reach.has_instances or reach.caches) and any(code.writes_self for code in reach.code))
        or ((reach.has_containers or reach.caches) and changes_items)
        or (reach.caches and reach.has_chance)
    )


def _changes_nothing_shared(reach: Reach) -> bool:
    special = [name for name in reach.names if name[:2] == name[-2:] == "__"]
    return (
        reach.is_provable
        and not _may_write(reach)
        and not (reach.has_containers and any(code.works_in_place for code in reach.code))
        # A method can be handed its class as `self`.
        and not (reach.has_classes and any(code.writes_self for code in reach.code))
        and UNPROVABLE.isdisjoint(reach.names)
        and all(name in _HARMLESS for name in special)
    )
