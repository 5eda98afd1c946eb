"""One game, a step at a time, for people to play."""

from dataclasses import dataclass, field
from typing import NamedTuple

from tournament.pig.rules import Rules
from tournament.pig.variants import LOSE_ALL


class Turn(NamedTuple):
    """A finished turn, as `history` lists it: whose it was, and what it banked."""

    mine: bool
    points: int


class Position(NamedTuple):
    turn_total: int
    score: int
    opponent_score: int

    def __str__(self) -> str:
        return ", ".join(f"{name}={value}" for name, value in self._asdict().items())


@dataclass
class Game:
    rules: Rules
    scores: list[int] = field(default_factory=lambda: [0, 0])
    banked: list[int] = field(default_factory=list)  # By each finished turn.
    turn_total: int = 0
    rolls: int = 0

    @property
    def mover(self) -> int:
        return len(self.banked) % 2

    @property
    def position(self) -> Position:
        return Position(self.turn_total, self.scores[self.mover], self.scores[1 - self.mover])

    @property
    def has_choice(self) -> bool:
        """A strategy's first roll is automatic, and so is holding once that wins."""
        return 0 < self.turn_total < self.rules.goal - self.scores[self.mover]

    @property
    def is_over(self) -> bool:
        return max(self.scores) >= self.rules.goal

    def roll(self, outcome: int) -> None:
        self.rolls += 1
        self.turn_total = self.turn_total + outcome if outcome > 0 else 0
        if outcome == LOSE_ALL:
            self.scores[self.mover] = 0
        if outcome <= 0:
            self.hold()

    def hold(self) -> None:
        self.scores[self.mover] += self.turn_total
        self.banked.append(self.turn_total)
        self.turn_total = self.rolls = 0
