"""A player is whatever answers positions: a process, or a table."""

from typing import NamedTuple, Protocol, Self

import numpy as np

from tournament.engine.compiling import Floats, Integers
from tournament.pig.policy import Policy, patterns_of
from tournament.pig.questions import OPPONENT_SCORE, SCORE, TURN_TOTAL


class Positions(NamedTuple):
    rows: Integers  # As pig/questions.py lays them out.
    news: Integers = np.zeros(0, np.int32)  # The finished turns that the rows count, in order.
    script: bytes = b""  # Lets a player answer further than its one row, if it can.
    # Each row's `opponent_scores`, in games between more than two.
    others: Integers = np.zeros((0, 0), np.int32)


class Player(Protocol):
    def ask(self, positions: Positions) -> Floats:
        """The chance of rolling at each position, or until a turn's rows come to a hold."""


class LivePlayer(Player, Protocol):
    reads_scripts: bool


class TablePlayer(NamedTuple):
    """A chance of rolling at every position, even those that it would never lead to."""

    rows: Integers  # Which row of `chances` applies at [score, opponent_score].
    chances: Integers  # 32-bit floats, at [row, turn total].

    @classmethod
    def of(cls, policy: Policy) -> Self:
        goal, (index, patterns) = policy.rules.goal, patterns_of(policy)
        packed = b"".join(pattern.to_bytes(-(-goal // 8), "little") for pattern in patterns)
        by_row = np.frombuffer(packed, np.uint8).reshape(len(patterns), -1)
        rolls = np.unpackbits(~by_row, axis=1, count=goal, bitorder="little")
        return cls(np.array(index).reshape(goal, goal), rolls.astype(np.float32))

    def ask(self, positions: Positions) -> Floats:
        asked = positions.rows
        rows = self.rows[asked[:, SCORE], asked[:, OPPONENT_SCORE]]
        return self.chances[rows, asked[:, TURN_TOTAL]].astype(float)
