"""A player is whatever answers questions about positions: an entrant's process, or an array."""

import math
from typing import NamedTuple, Protocol, Self

import numpy as np

from tournament.engine.ndarrays import Floats, Integers
from tournament.pig.policy import Policy, patterns_of
from tournament.pig.questions import OPPONENT_SCORE, SCORE, TURN_TOTAL

# The most rows to ask about at once. With more, fresh memory costs more than the batch saves.
BATCH = 2**13


class Positions(NamedTuple):
    """A batch of questions, laid out as pig/questions.py describes."""

    rows: Integers
    # The turns that have ended since the player was last asked. Each row says how many are its own.
    new_turns: Integers = np.zeros(0, np.int32)
    # The dice to come, from which a player that `reads_scripts` can answer beyond its one row.
    script: bytes = b""
    # At [row, opponent], with the next to move first. It is empty in a game for two.
    opponent_scores: Integers = np.zeros((0, 0), np.int32)


class Player(Protocol):
    def ask(self, positions: Positions) -> Floats:
        """Return the chance of rolling at each row. If they are one turn, stop at the hold."""


class LivePlayer(Player, Protocol):
    """A player that the referee asks during real games."""

    reads_scripts: bool


class LookupPlayer(NamedTuple):
    """Looks up a chance of rolling for every position, even those that it would never lead to."""

    row_at: Integers  # Which row of `chances` applies, at [score, opponent_score].
    chances: Floats  # In 32 bits, at [row, turn total].

    @classmethod
    def of(cls, policy: Policy) -> Self:
        """Make a player that follows `policy`, with a row for each of its patterns of holds."""
        goal = policy.rules.goal
        index, patterns = patterns_of(policy)
        pattern_bytes = math.ceil(goal / 8)
        packed = b"".join(pattern.to_bytes(pattern_bytes, "little") for pattern in patterns)
        holds = np.frombuffer(packed, np.uint8).reshape(len(patterns), pattern_bytes)
        rolls = np.unpackbits(~holds, axis=1, count=goal, bitorder="little")
        return cls(np.array(index).reshape(goal, goal), rolls.astype(np.float32))

    def ask(self, positions: Positions) -> Floats:
        asked = positions.rows
        rows = self.row_at[asked[:, SCORE], asked[:, OPPONENT_SCORE]]
        return self.chances[rows, asked[:, TURN_TOTAL]].astype(float)
