"""One game, stepped a roll at a time, for people to play or to watch."""

from dataclasses import dataclass, field
from typing import NamedTuple

from tournament.pig.rules import Rules, end_of_game
from tournament.pig.variants import LOSE_ALL


class _Turn(NamedTuple):
    mine: bool
    points: int


class Turn(_Turn):
    """A finished turn, as `history` lists it: whose it was, and what it banked."""

    @property
    def player(self) -> int:
        """Whose turn it was: 0 is me, and n is `opponent_scores[n - 1]`."""
        # This is not a field, so that `for mine, points in history` works at any table.
        usual = 0 if self.mine else 1
        return int(vars(self).get("player", usual))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"can't set attribute {name!r} of a finished turn")


def turn_of(player: int, points: int) -> Turn:
    """Make the finished turn of `player`, who is numbered as in `Turn.player`."""
    turn = Turn(player == 0, points)
    if player > 1:
        vars(turn)["player"] = player
    return turn


class Position(NamedTuple):
    """What a solvable strategy decides on. `opponent_score` is the highest of the others'."""

    turn_total: int
    score: int
    opponent_score: int

    def __str__(self) -> str:
        return ", ".join(f"{name}={value}" for name, value in self._asdict().items())


@dataclass
class Game:
    """The state of a game. Its caller throws the dice, and calls `roll` or `hold`."""

    rules: Rules
    scores: list[int] = field(init=False)  # By seat. Seat 0 moves first.
    banked: list[int] = field(default_factory=list)  # The points of each finished turn.
    turn_total: int = 0
    rolls: int = 0

    def __post_init__(self) -> None:
        self.scores = [0] * self.rules.players
        self._end = end_of_game(self.rules)
        self._length: int | None = None  # In turns. It is known once somebody banks the goal.

    @property
    def mover(self) -> int:
        """The seat whose turn it is."""
        return len(self.banked) % self.rules.players

    @property
    def opponent_scores(self) -> list[int]:
        """The other players' scores, starting with the next to move."""
        return self.scores[self.mover + 1 :] + self.scores[: self.mover]

    @property
    def position(self) -> Position:
        return Position(self.turn_total, self.scores[self.mover], max(self.opponent_scores))

    @property
    def has_choice(self) -> bool:
        """Whether a strategy is asked. Its first roll may be automatic, and a winning hold too."""
        if self.rolls == 0:
            return not self.rules.auto_roll
        score_if_held = self.scores[self.mover] + self.turn_total
        return score_if_held < self._end.holds_unasked_at(self.mover, self.opponent_scores)

    @property
    def is_closing(self) -> bool:
        """Whether somebody has banked the goal, so that any turn now is its player's last."""
        return self._length is not None

    @property
    def is_over(self) -> bool:
        """Whether the game has been played to its end."""
        return len(self.banked) == self._length

    @property
    def is_stopped(self) -> bool:
        """Whether it has reached the turn limit instead. People may play on past that."""
        return not self.is_closing and len(self.banked) >= self._end.turn_limit

    @property
    def winners(self) -> list[int]:
        """The seat that has won, or those that have tied. There are none until it is over."""
        return self._end.winners(self.scores) if self.is_over else []

    def roll(self, outcome: int) -> None:
        """Apply a roll, whose outcome is some points, LOSE_TURN or LOSE_ALL."""
        score_if_held = self.scores[self.mover] + self.turn_total + outcome
        if outcome > 0 and score_if_held <= self._end.ceiling:
            self.rolls += 1
            self.turn_total += outcome
            return
        if outcome == LOSE_ALL:
            self.scores[self.mover] = 0
        self._end_turn(points=0)

    def hold(self) -> None:
        """Bank the turn total."""
        self._end_turn(points=self.turn_total)

    def _end_turn(self, points: int) -> None:
        seat = self.mover
        self.scores[seat] += points
        self.banked.append(points)
        self.turn_total = 0
        self.rolls = 0
        if self._length is None and self.scores[seat] >= self._end.goal:
            self._length = len(self.banked) + self._end.closing_turns[seat]
