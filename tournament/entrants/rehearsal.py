"""Some real games, the same for every entrant and every run, in which all answers are kept."""

import contextlib
import hashlib
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tournament.engine.ndarrays import Floats, Integers
from tournament.engine.player import LivePlayer, LookupPlayer, Positions, ending_as_built_ins_do
from tournament.engine.referee import play_block
from tournament.engine.samplers import Sampler
from tournament.engine.tabulate import BOTH_SCORES, tabulate
from tournament.engine.tabulated import Tabulated
from tournament.pig.questions import COIN, COLUMNS, GAME, NEW_TURNS
from tournament.pig.rules import Rules, has_ceiling

MAX_DECISIONS = 200_000


class _Enough(Exception):
    """This is raised to end a rehearsal early."""


class Answers(NamedTuple):
    """Some positions, and the chance of rolling that a strategy gave at each."""

    rows: Integers
    chances: Floats

    @classmethod
    def joined(cls, batches: list["Answers"]) -> "Answers":
        if not batches:
            return cls(np.zeros((0, COLUMNS), np.int32), np.zeros(0))
        rows = np.concatenate([batch.rows for batch in batches])
        chances = np.concatenate([batch.chances for batch in batches])
        return cls(rows, chances)

    @property
    def key(self) -> str:
        """A digest of how it played. Unlike a name or a file's text, that survives renaming."""
        return hashlib.sha256(self.chances.astype("<f8").tobytes()).hexdigest()

    def reversed(self) -> "Answers":
        return Answers(self.rows[::-1], self.chances[::-1])

    def positions(self, part: slice) -> Positions:
        """Some of the positions, to be asked again as if they were all in one game."""
        rows = self.rows[part].copy()
        rows[:, [GAME, NEW_TURNS, COIN]] = 0
        return Positions(rows)


def rehearse(player: LivePlayer, rules: Rules, games: int) -> Answers:
    """Play it against the sparring partner, and return all that it answered."""
    batches: list[Answers] = []
    decisions = 0

    def listen(side: int, rows: Integers, chances: Floats) -> None:
        nonlocal decisions
        batches.append(Answers(rows.copy(), chances))
        decisions += len(rows)
        if decisions > MAX_DECISIONS:
            raise _Enough

    opponents = [_sparring_partner(rules)] * (rules.players - 1)
    with contextlib.suppress(_Enough):
        play_block([player, *opponents], rules, games, 0, listen, in_order=True)
    return Answers.joined(batches)


@lru_cache(maxsize=4)
def _sparring_partner(rules: Rules) -> Sampler:
    """It holds near where a roll stops paying, but erratically, which varies the games."""
    roll, goal = rules.roll, rules.goal
    expected_gain = sum(min(points, goal) * chance for points, chance in roll.points.items())
    expected_losses = np.arange(goal) * (roll.lose_turn + roll.lose_all)  # By turn total.
    loss_per_gain = expected_losses / expected_gain

    chances = np.zeros(goal, np.float32)
    chances[loss_per_gain < 1.5] = 0.6
    chances[loss_per_gain < 0.8] = 0.97
    chances[0] = 1  # It never passes.
    same_at_all_scores = np.zeros((goal, goal), np.uint32)
    player = LookupPlayer(same_at_all_scores, chances[np.newaxis])
    arguments = BOTH_SCORES if has_ceiling(rules) else ()
    decisions = tabulate(ending_as_built_ins_do(player, rules), rules, arguments)
    return Tabulated(decisions, rules).sampler
