"""The bookkeeping of a walk through a strategy's objects: what is seen, and what is yet to see."""

from collections.abc import Collection, Hashable, Mapping
from itertools import chain
from typing import Any, NamedTuple

from tournament.languages.python.inspection.findings import Findings
from tournament.languages.python.inspection.holders import Holder
from tournament.languages.python.inspection.special_methods import CONSTRUCTORS, is_special

# Values of these types cannot change, and lead nowhere.
ATOMS = frozenset([int, float, bool, str, bytes, complex, range, type(None), type(...), object])

# Code that uses one of these can get at an attribute without naming it.
_GETS_ANY_ATTRIBUTE = frozenset(["getattr", "attrgetter", "methodcaller", "__dict__", "vars"])


class Lead(NamedTuple):
    """A value that is yet to be visited, and the name by which the code gets to it."""

    name: str
    value: Any
    is_method: bool = False  # If it is a function, whether its first argument is an instance.


class Mark(NamedTuple):
    """How far a walk had got."""

    seen: int
    waiting: int


class _Waiting(NamedTuple):
    """The attributes of one object that no code has mentioned so far."""

    attributes: dict[str, object]
    are_methods: bool = False
    library: str | None = None  # If the object is a library's module, what the code calls it.


class Trail:
    def __init__(self) -> None:
        self.leads: list[Lead] = []
        self.holders: list[Holder] = []
        self.seen: dict[Hashable, object] = {}  # Keeping each value stops its id being used again.
        self._waiting: list[_Waiting] = []

    def follow(self, name: str, value: object, *, is_method: bool = False) -> None:
        """Have a value visited later."""
        self.leads.append(Lead(name, value, is_method))

    def follow_all(self, name: str, values: Collection[Any]) -> None:
        """Follow these, less any plain numbers or text. A large table is ruled out in bulk."""
        kinds = set(map(type, values))
        if kinds == {tuple}:
            kinds = set(map(type, chain.from_iterable(values)))
        if not kinds <= ATOMS:
            self.leads += [Lead(name, value) for value in values if type(value) not in ATOMS]

    def watch(self, holder: Holder) -> None:
        """Have it compared after each call, since a memory could be kept in it."""
        self.holders.append(holder)

    def watch_attributes(
        self, name: str, attributes: Mapping[str, object], *, are_methods: bool = False
    ) -> None:
        """Watch them all, but follow each only once some code mentions it."""
        self.watch(Holder(name, attributes, is_namespace=True))
        self._waiting.append(_Waiting(dict(attributes), are_methods))

    def wait_for_attribute(self, attribute: str, value: object) -> None:
        """Follow a value once some code mentions the attribute that gives it."""
        self._waiting.append(_Waiting({attribute: value}))

    def wait_for_members(self, library: str, members: Mapping[str, object]) -> None:
        """Follow each member of a library's module once some code uses it."""
        self._waiting.append(_Waiting(dict(members), library=library))

    def is_first_time_with(self, namespace: object) -> bool:
        """Many functions share one module's globals, and many instances share one class."""
        key = (id(namespace), "namespace")
        if key in self.seen:
            return False
        self.seen[key] = namespace
        return True

    def follow_attributes_now_mentioned(self, findings: Findings) -> None:
        gets_any = findings.mentions_any(_GETS_ANY_ATTRIBUTE)
        for attributes, are_methods, library in self._waiting:
            if library:
                names = [name for name in attributes if _is_used(library, name, findings)]
            elif gets_any:
                names = [n for n in attributes if n in findings.names or not is_special(n)]
            else:
                names = [name for name in attributes if name in findings.names]
            if are_methods and findings.gets_at_a_class:
                names += [name for name in CONSTRUCTORS if name in attributes and name not in names]
            for name in names:
                self.follow(name, attributes.pop(name), is_method=are_methods)

    def mark(self) -> Mark:
        return Mark(len(self.seen), len(self._waiting))

    def back_to(self, mark: Mark) -> None:
        while len(self.seen) > mark.seen:
            self.seen.popitem()
        del self._waiting[mark.waiting :]


def is_hashed_by_address(kind: type) -> bool:
    """Whether a set has its instances in another order each time that they are made."""
    its_hash: object = kind.__hash__
    return kind not in ATOMS and its_hash is object.__hash__


def _is_used(library: str, member: str, findings: Findings) -> bool:
    """Code that has `os.path` and a file's `read` does not use `os.read`."""
    if member not in findings.names:
        return False
    return library in findings.used_whole or (library, member) in findings.dotted
