"""One game, a step at a time, for people to play."""

from dataclasses import dataclass, field
from typing import NamedTuple

from tournament.pig.rules import Rules
from tournament.pig.variants import LOSE_ALL


class _Turn(NamedTuple):
    mine: bool
    points: int


class Turn(_Turn):
    """A finished turn, as `history` lists it: whose it was, and what it banked."""

    @property
    def player(self) -> int:
        """0 is me, and n is `opponent_scores[n - 1]`. No field, so that a turn stays a pair."""
        return int(vars(self).get("player", not self.mine))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"can't set attribute {name!r} of a finished turn")


def turn_of(player: int, points: int) -> Turn:
    turn = Turn(player == 0, points)
    if player > 1:
        vars(turn)["player"] = player
    return turn


class Position(NamedTuple):
    turn_total: int
    score: int
    opponent_score: int

    def __str__(self) -> str:
        return ", ".join(f"{name}={value}" for name, value in self._asdict().items())


@dataclass
class Game:
    rules: Rules
    scores: list[int] = field(init=False)
    banked: list[int] = field(default_factory=list)  # By each finished turn.
    turn_total: int = 0
    rolls: int = 0

    def __post_init__(self) -> None:
        self.scores = [0] * self.rules.players

    @property
    def mover(self) -> int:
        return len(self.banked) % self.rules.players

    @property
    def opponent_scores(self) -> list[int]:
        """The next to move comes first."""
        return self.scores[self.mover + 1 :] + self.scores[: self.mover]

    @property
    def position(self) -> Position:
        return Position(self.turn_total, self.scores[self.mover], max(self.opponent_scores))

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
