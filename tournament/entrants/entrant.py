"""An entrant at each stage: offered as a candidate, then admitted or rejected."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from tournament.engine.samplers import Sampler, sampler, without_idle_rounds
from tournament.engine.simulate import simulate
from tournament.engine.turns import TurnTable, turn_table
from tournament.pig.decisions import Decisions
from tournament.pig.rules import Rules
from tournament.players.messages import Fault, Offer, Recipe
from tournament.plugins.sources import Source


class Notice(NamedTuple):
    """A warning: something to know that stops nobody from playing."""

    name: str
    file: str | None
    message: str

    def __str__(self) -> str:
        return f"{_place(self.name, self.file, None)}: {self.message}"


class Rejection(NamedTuple):
    name: str
    file: str | None
    line: int | None
    reason: str

    def __str__(self) -> str:
        return f"{_place(self.name, self.file, self.line)}: {self.reason}"


def _place(name: str, file: str | None, line: int | None) -> str:
    """Where to look, as editors write it; with the name too if the file does not tell it."""
    if not file:
        return f"{name}, line {line}" if line else name
    place = f"{file}:{line}" if line else file
    told = name.replace("_", "-") in file.replace("_", "-")
    return place if told else f"{place} ({name})"


@dataclass(frozen=True)
class Candidate:
    """A strategy that a source offers, or a source that failed before it could offer any."""

    name: str
    recipe: Recipe
    offer: Offer | Fault

    @property
    def source(self) -> Source:
        return self.recipe.source

    @property
    def description(self) -> str:
        described = self.offer.description if isinstance(self.offer, Offer) else ""
        changed = ", ".join(f"{name}={value!r}" for name, value in self.recipe.settings.items())
        return f"{described} (Changed: {changed}.)".strip() if changed else described

    @property
    def identity(self) -> tuple[object, ...]:
        """Equal for one strategy that is entered twice."""
        source, recipe = self.source, self.recipe
        return source.path, source.sha256, recipe.name, repr(sorted(recipe.settings.items()))

    def rejection(self, fault: Fault) -> Rejection:
        return Rejection(self.name, self.source.file, fault.line, fault.reason)

    def notice(self, message: str) -> Notice:
        return Notice(self.name, self.source.file, message)


@dataclass(eq=False)
class Solvable:
    """A strategy's decisions, and the engine's tables made from them on first use."""

    decisions: Decisions
    rules: Rules

    @cached_property
    def table(self) -> TurnTable:
        return turn_table(self.decisions, self.rules)

    @cached_property
    def sampler(self) -> Sampler:
        return sampler(self.table)

    def lead(self, other: "Solvable", games: int, seed: int) -> tuple[int, int]:
        """Simulate one block, moving first. Returns its wins, and the games that were stopped."""
        is_long = games >= 10 * self.rules.goal**2  # Enough to repay tables made for the pairing.
        quicker = _samplers_for(self, other) if is_long else None
        first, second = quicker or (self.sampler, other.sampler)
        return simulate(first, second, self.rules, games, seed)

    def __reduce__(self) -> tuple[Any, ...]:
        return Solvable, (self.decisions, self.rules)


@lru_cache(maxsize=8)  # A pairing's blocks follow one another, and making these holds the GIL.
def _samplers_for(first: Solvable, second: Solvable) -> tuple[Sampler, Sampler] | None:
    return without_idle_rounds(first.table, second.table, first.rules)


@dataclass(eq=False)
class Entrant:
    candidate: Candidate
    key: str  # Stands for how it plays. Seeds come from it, so renaming changes no result.
    solvable: Solvable | None
    why_live: str = ""
    warnings: list[str] = field(default_factory=list)
    helpers: list[str] = field(default_factory=list)
    chosen_live_by_speed: bool = False

    @property
    def name(self) -> str:
        return self.candidate.name

    @property
    def recipe(self) -> Recipe:
        return self.candidate.recipe
