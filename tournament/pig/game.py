"""The plain referee: one game, roll by roll. Humans play under it, and it checks the fast code."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from tournament.pig.dice import Roll
from tournament.pig.rules import Rules
from tournament.pig.variants import LOSE_ALL


class Turn(NamedTuple):
    """A finished turn, as `history` lists it: whose it was, and what it banked."""

    mine: bool
    points: int


class Position(NamedTuple):
    """All that a player knows when asked whether to roll."""

    turn_total: int
    score: int
    opponent_score: int
    rolls: int = 0
    history: tuple[Turn, ...] = ()

    def __str__(self) -> str:
        return (
            f"turn_total={self.turn_total}, score={self.score}, "
            f"opponent_score={self.opponent_score}"
        )


class Player:
    """One side of a game."""

    # A human is asked even when there is no real choice: before the first roll, and at the goal.
    always_asked = False

    def wants_to_roll(self, position: Position) -> bool:
        raise NotImplementedError


class Spectator:
    """Is told what happens in a game. This one takes no notice."""

    def decided(self, seat: int, position: Position, rolls_again: bool) -> None:
        pass

    def rolled(self, seat: int, roll: Roll) -> None:
        pass

    def turn_ended(self, seat: int, points: int, scores: Sequence[int]) -> None:
        pass


def play_game(
    rules: Rules,
    players: Sequence[Player],
    dice: Iterator[Roll],
    spectator: Spectator | None = None,
    max_turns: int | None = None,
) -> int | None:
    """Play one game. Return the winner's seat, 0 or 1, or None if `max_turns` pass first."""
    spectator = spectator or Spectator()
    scores = [0, 0]
    histories: list[tuple[Turn, ...]] = [(), ()]
    for turn in count() if max_turns is None else range(max_turns):
        seat = turn % 2
        start = Position(0, scores[seat], scores[1 - seat], 0, histories[seat])
        outcome = _play_turn(rules, players[seat], start, dice, seat, spectator)
        points = max(outcome, 0)
        scores[seat] = 0 if outcome == LOSE_ALL else scores[seat] + points
        histories = [(*histories[side], Turn(side == seat, points)) for side in (0, 1)]
        spectator.turn_ended(seat, points, scores)
        if scores[seat] >= rules.goal:
            return seat
    return None


def _play_turn(
    rules: Rules,
    player: Player,
    position: Position,
    dice: Iterator[Roll],
    seat: int,
    spectator: Spectator,
) -> int:
    """The points banked, or the outcome that lost them."""
    while True:
        total, score, opponent_score, rolls, history = position
        has_choice = rolls > 0 and score + total < rules.goal
        asked = has_choice or player.always_asked
        rolls_again = player.wants_to_roll(position) if asked else rolls == 0
        spectator.decided(seat, position, rolls_again)
        if not rolls_again:
            return total
        roll = next(dice)
        spectator.rolled(seat, roll)
        if roll.outcome <= 0:
            return roll.outcome
        position = Position(total + roll.outcome, score, opponent_score, rolls + 1, history)
