"""A player is whatever answers questions about positions: an entrant's process, or an array."""

import math
from collections.abc import Collection
from typing import NamedTuple, Protocol, Self

import numpy as np

from tournament.engine.ndarrays import Floats, Integers
from tournament.pig.policy import Policy, patterns_of, seat_offset
from tournament.pig.questions import BY_NAME, OPPONENT_SCORE, SCORE, SEAT, TURN_TOTAL
from tournament.pig.rules import Rules, has_ceiling, opponent_limit, total_limit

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


class Askable(Protocol):
    """All that the engine needs of a player. A language's `Player` is one of these."""

    def ask(self, positions: Positions) -> Floats:
        """Return the chance of rolling at each row. If they are one turn, stop at the hold."""


class LivePlayer(Askable, Protocol):
    """A player that the referee asks during real games."""

    reads_scripts: bool


class LookupPlayer(NamedTuple):
    """Looks up a chance of rolling for every position, even those that it would never lead to."""

    row_at: Integers  # Which row of `chances` applies, at [score, opponent_score].
    chances: Floats  # In 32 bits, at [row, turn total].
    seat_offset: int = 0  # It is added to the score in the second seat, if that has its own rows.

    @classmethod
    def of(cls, policy: Policy) -> Self:
        """Make a player that follows `policy`, with a row for each of its patterns of holds."""
        limit = total_limit(policy.rules)
        index, patterns = patterns_of(policy)
        pattern_bytes = math.ceil(limit / 8)
        packed = b"".join(pattern.to_bytes(pattern_bytes, "little") for pattern in patterns)
        holds = np.frombuffer(packed, np.uint8).reshape(len(patterns), pattern_bytes)
        rolls = np.unpackbits(~holds, axis=1, count=limit, bitorder="little")
        row_at = np.array(index).reshape(-1, opponent_limit(policy.rules))
        return cls(row_at, rolls.astype(np.float32), seat_offset(policy))

    def ask(self, positions: Positions) -> Floats:
        asked = positions.rows
        scores = asked[:, SEAT] * self.seat_offset + asked[:, SCORE]
        rows = self.row_at[scores, asked[:, OPPONENT_SCORE]]
        return np.asarray(self.chances[rows, asked[:, TURN_TOTAL]], float)


def ending_as_built_ins_do(player: LookupPlayer, rules: Rules) -> LookupPlayer:
    """Extend a player past the goal: it holds there, and in a last turn it rolls until it leads."""
    if not has_ceiling(rules):
        return player
    goal, totals = rules.goal, np.arange(total_limit(rules))
    scores = np.arange(goal)[:, np.newaxis]
    # Before the last turn, there is a new row for each old one at each score where it applies.
    kinds, row_at = np.unique(player.row_at.astype(np.int64) * goal + scores, return_inverse=True)
    old_rows, their_scores = np.divmod(kinds, goal)
    usual = np.zeros((len(kinds), len(totals)), np.float32)
    usual[:, :goal] = player.chances[old_rows]
    usual[their_scores[:, np.newaxis] + totals >= goal] = 0
    # In the last turn, there is one for each number of points by which it may be behind.
    chasing = totals <= totals[:, np.newaxis]
    behind = np.arange(goal, opponent_limit(rules)) - scores
    return LookupPlayer(
        np.hstack([row_at.reshape(goal, goal), len(usual) + behind]).astype(np.uint32),
        np.vstack([usual, chasing], dtype=np.float32),
    )


class RememberingPlayer:
    """Passes a question on only if it is new, going by the turn total and the `arguments`."""

    _BITS = 12  # They hold any one value.

    def __init__(self, player: Askable, arguments: Collection[str]) -> None:
        self._player = player
        named = {"turn_total", *arguments}
        self._columns = [column for name, column in BY_NAME.items() if name in named]
        self._answers: dict[int, float] = {}

    def ask(self, positions: Positions) -> Floats:
        keys = np.zeros(len(positions.rows), np.int64)
        for column in self._columns:
            keys = keys << self._BITS | positions.rows[:, column]
        distinct, first_rows, which = np.unique(keys, return_index=True, return_inverse=True)
        is_new = np.array([key not in self._answers for key in distinct.tolist()])
        if is_new.any():
            answers = self._player.ask(Positions(positions.rows[first_rows[is_new]]))
            self._answers.update(zip(distinct[is_new].tolist(), answers.tolist(), strict=True))
        return np.array([self._answers[key] for key in distinct.tolist()])[which]
