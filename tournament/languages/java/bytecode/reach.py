"""All the code that a strategy can run. What it cannot reach, like `main`, counts for nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from tournament.languages.java.bytecode.classes import Classes
from tournament.languages.java.bytecode.library import Effect
from tournament.languages.java.bytecode.members import STATIC_INITIALISER, Method, Step
from tournament.languages.java.bytecode.phases import Phase, trace


@dataclass(frozen=True)
class Reach:
    """The three phases of a strategy's life. Each may leave things to those after it."""

    classes: Classes
    initialised: list[str]  # The classes whose static fields are set up, the strategy's own first.
    loading: Phase
    making: Phase  # Of an instance, for each game.
    deciding: Phase

    @property
    def phases(self) -> list[Phase]:
        return [self.loading, self.making, self.deciding]

    @property
    def steps(self) -> list[Step]:
        return [step for phase in self.phases for step in phase.steps]

    def first_call(self, effect: Effect, within: Sequence[Phase] = ()) -> Step | None:
        """Returns the first library call with that effect, in any phase unless some are given."""
        for phase in within or self.phases:
            if calls := phase.calls(effect):
                return calls[0]
        return None


@lru_cache(maxsize=128)
def reach_of(classes: Classes, name: str, constructor: Method | None, method: Method) -> Reach:
    """Traces the strategy in the class `name`. A static method has no constructor."""
    # Each class that it uses must be initialised, and that may use more classes.
    initialised = [name]
    while True:
        loading = trace(classes, _initialisers(classes, initialised), [])
        making = trace(classes, [constructor] if constructor else [], [loading])
        deciding = trace(classes, [method], [loading, making])
        reach = Reach(classes, initialised, loading, making, deciding)
        missing = [used for used in _classes_used(reach) if used not in initialised]
        if not missing:
            return reach
        initialised = initialised + missing


def _initialisers(classes: Classes, names: list[str]) -> list[Method]:
    methods = [method for name in names for method in classes[name].methods.values()]
    return [method for method in methods if method.name == STATIC_INITIALISER]


def _classes_used(reach: Reach) -> list[str]:
    owners = dict.fromkeys([*reach.initialised, *(step.target.owner for step in reach.steps)])
    supertypes = [found for owner in owners for found in reach.classes.own_supertypes(owner)]
    return list(dict.fromkeys(supertype.name for supertype in supertypes))
