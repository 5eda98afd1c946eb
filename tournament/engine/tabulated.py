"""A solvable strategy, with the forms of it that the solver and the simulator need."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from tournament.engine.samplers import Sampler, plays_usual_game, sampler_of, without_idle_rounds
from tournament.engine.simulate import Simulated, simulate
from tournament.engine.turns import TurnTable, turn_table
from tournament.pig.decisions import Decisions
from tournament.pig.rules import Rules

# With this many games for each pair of scores, samplers made for the pairing repay their cost.
GAMES_TO_REPAY = 10


@dataclass(eq=False)
class Tabulated:
    """A strategy's decisions. Its turn table and its sampler are made from them on first use."""

    decisions: Decisions
    rules: Rules

    @cached_property
    def turns(self) -> TurnTable:
        return turn_table(self.decisions, self.rules)

    @property
    def has_turns(self) -> bool:
        """Whether its turn table has been made yet."""
        return "turns" in vars(self)

    @cached_property
    def sampler(self) -> Sampler:
        return sampler_of(self.turns)

    def play_first(self, other: "Tabulated", games: int, seed: int) -> Simulated:
        """Simulate one block of games in which this strategy moves first."""
        samplers = None
        is_long = games >= GAMES_TO_REPAY * self.rules.goal**2
        if is_long and plays_usual_game([self.sampler, other.sampler], self.rules):
            samplers = _samplers_for_pairing(self, other)
        first, second = samplers or (self.sampler, other.sampler)
        return simulate(first, second, self.rules, games, seed)

    def __reduce__(self) -> tuple[type["Tabulated"], tuple[Decisions, Rules]]:
        # The other forms are quicker to make again than to send.
        return Tabulated, (self.decisions, self.rules)


@lru_cache(maxsize=8)  # A pairing's blocks follow one another, and making these holds the GIL.
def _samplers_for_pairing(first: Tabulated, second: Tabulated) -> tuple[Sampler, Sampler] | None:
    return without_idle_rounds(first.turns, second.turns, first.rules)
