"""The engine's tables for one strategy, made from its decisions on first use."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from tournament.engine.samplers import Sampler, sampler, without_idle_rounds
from tournament.engine.simulate import simulate
from tournament.engine.turns import TurnTable, turn_table
from tournament.pig.decisions import Decisions
from tournament.pig.rules import Rules


@dataclass(eq=False)
class Tabulated:
    decisions: Decisions
    rules: Rules

    @cached_property
    def turns(self) -> TurnTable:
        return turn_table(self.decisions, self.rules)

    @cached_property
    def sampler(self) -> Sampler:
        return sampler(self.turns)

    def play_first(self, other: "Tabulated", games: int, seed: int) -> tuple[int, int]:
        """Simulate one block, moving first. Returns its wins, and the games that were stopped."""
        is_long = games >= 10 * self.rules.goal**2  # Enough to repay tables made for the pairing.
        quicker = _samplers_for(self, other) if is_long else None
        first, second = quicker or (self.sampler, other.sampler)
        return simulate(first, second, self.rules, games, seed)

    def __reduce__(self) -> tuple[Any, ...]:
        return Tabulated, (self.decisions, self.rules)


@lru_cache(maxsize=8)  # A pairing's blocks follow one another, and making these holds the GIL.
def _samplers_for(first: Tabulated, second: Tabulated) -> tuple[Sampler, Sampler] | None:
    return without_idle_rounds(first.turns, second.turns, first.rules)
