"""What has been found within a strategy's reach. `visiting.py` fills it in."""

from dataclasses import dataclass, field

from tournament.languages.python.inspection.bytecode import NOWHERE, Effects, LineOfCode
from tournament.languages.python.inspection.caches import Caches
from tournament.languages.python.inspection.holders import Holder
from tournament.messages.live import CannotBeInspected


@dataclass
class Findings:
    # Its own functions, and all that they mention. See `Effects`.
    code: list[Effects] = field(default_factory=list)
    names: dict[str, LineOfCode] = field(default_factory=dict)
    dotted: set[tuple[str, str]] = field(default_factory=set)
    used_whole: set[str] = field(default_factory=set)

    caches: Caches = field(default_factory=Caches)
    libraries: list[Holder] = field(default_factory=list)  # The namespaces of their modules.
    not_imported: set[str] = field(default_factory=set)  # It imports these only once it is called.
    generators: list[str] = field(default_factory=list)  # Its own, of random numbers, by name.
    functions: set[str] = field(default_factory=set)  # The names by which it gets to functions.
    sets: list[str] = field(default_factory=list)  # Those by which it gets to sets, or makes them.
    cached_properties: set[str] = field(default_factory=set)
    # The names of things that cannot be inspected, each with the message that says why.
    hidden: dict[str, type[CannotBeInspected]] = field(default_factory=dict)

    has_containers: bool = False
    has_instances: bool = False  # Of its own classes.
    has_classes: bool = False  # Of its own, used by name, besides the strategy itself.
    gets_at_a_class: bool = False  # It may get from an instance to its class, as by `type`.
    has_unread_methods: bool = False  # See special_methods.py.
    has_chance: bool = False
    holds_addresses: bool = False  # It keeps, or can make, objects that are hashed by address.
    is_provable: bool = True  # False once there is something that only watching can vouch for.
    size: int = 0  # In bytes.

    def add_code(self, effects: Effects) -> None:
        self.code.append(effects)
        self.names = effects.names | self.names  # Each keeps the line where it was first seen.
        self.dotted |= effects.dotted
        self.used_whole |= effects.used_whole
        self.sets += sorted(effects.names.keys() & {"set", "frozenset"})

    def add_true_name(self, true_name: str, alias: str) -> None:
        """After `put = items.append`, code that mentions `put` as good as mentions `append`."""
        self.names.setdefault(true_name, self.names.get(alias, NOWHERE))

    def mentions_any(self, names: frozenset[str]) -> bool:
        return any(name in self.names for name in names)

    def uses_as_a_record(self, name: str) -> bool:
        """Whether it is used otherwise than as a memo, which is asked only for keys it stores."""
        for effects in self.code:
            if name in effects.gone_through or name in effects.asked_about_others:
                return True
        # Under another name, anything could be done with it.
        is_handed_on = any(name in effects.handed_on for effects in self.code)
        if is_handed_on and not any(name in effects.arguments for effects in self.code):
            return True
        is_searched = any(name in effects.searched for effects in self.code)
        return is_searched and not any(name in effects.looked_up_in for effects in self.code)

    def line_of(self, name: str) -> LineOfCode:
        """The last line that sets it, since `__init__` comes first; or else one that names it."""
        stores = [effects.stores[name] for effects in self.code if name in effects.stores]
        if stores:
            return max(stores, key=lambda line: line.number or 0)
        return self.names.get(name, NOWHERE)

    @property
    def may_set_attributes_of_libraries(self) -> bool:
        return "setattr" in self.names or any(effects.writes_outside for effects in self.code)
