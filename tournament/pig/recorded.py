"""A game that has been played, step by step. The terminal and the pages both tell it from this."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from tournament.pig.game import Position
from tournament.pig.rules import Rules
from tournament.pig.variants import Faces
from tournament.support.text import listed


class Action(StrEnum):
    BEGINS = "begins"  # A turn.
    SCORES = "scores"
    LOSES_TURN = "loses-turn"
    LOSES_ALL = "loses-all"
    PASSES_CEILING = "ceiling"
    HOLDS = "holds"
    PASSES = "passes"


class Move(NamedTuple):
    """Something that a player did, and how the game stood afterwards."""

    seat: int
    action: Action
    before: Position
    was_chosen: bool  # Otherwise the rules left no choice.
    faces: Faces  # Empty unless it rolled.
    turn_total: int
    scores: tuple[int, ...]  # By seat.


class Printed(NamedTuple):
    """One line that a strategy printed."""

    seat: int
    text: str


Step = Move | Printed


class Forfeit(NamedTuple):
    seat: int
    reason: str  # Empty if it is withheld.


@dataclass(frozen=True)
class RecordedGame:
    rules: Rules
    names: list[str]  # By seat.
    steps: list[Step]
    scores: list[int]
    winners: list[int]  # Seats. There are several in a tie, and none if it was never finished.
    forfeit: Forfeit | None = None

    @property
    def moves(self) -> list[Move]:
        return [step for step in self.steps if isinstance(step, Move)]

    def result(self) -> str:
        """Say in a sentence how it ended."""
        if self.forfeit:
            return f"{self.names[self.forfeit.seat]} cannot go on, and forfeits."
        if not self.winners:
            turns = sum(move.action == Action.BEGINS for move in self.moves)
            return f"The game is stopped after {turns:,} turns."
        winners = [self.names[seat] for seat in self.winners]
        highest, *others = sorted(self.scores, reverse=True)
        if len(winners) > 1:
            return f"{listed(winners)} tie, on {highest}."
        return f"{winners[0]} wins, {highest} to {listed(others)}."
