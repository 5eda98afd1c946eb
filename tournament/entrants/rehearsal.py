"""Some real games, the same for every entrant and every run, in which all answers are kept."""

import contextlib
import hashlib
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tournament.engine.ndarrays import Floats, Integers
from tournament.engine.player import LivePlayer, LookupPlayer, Positions
from tournament.engine.referee import play_block
from tournament.engine.samplers import Sampler
from tournament.engine.tabulate import tabulate
from tournament.engine.tabulated import Tabulated
from tournament.pig.questions import COIN, COLUMNS, GAME, NEW_TURNS
from tournament.pig.rules import Rules

MAX_DECISIONS = 200_000


class Enough(Exception):
    """A player raises this to end its rehearsal early."""


class Answers(NamedTuple):
    rows: Integers
    chances: Floats

    @classmethod
    def joined(cls, batches: list["Answers"]) -> "Answers":
        empty = cls(np.zeros((0, COLUMNS), np.int32), np.zeros(0))
        return cls(*map(np.concatenate, zip(empty, *batches, strict=True)))

    @property
    def key(self) -> str:
        """Unlike an entrant's name or its text, this survives renaming."""
        return hashlib.sha256(self.chances.astype("<f8").tobytes()).hexdigest()

    def reversed(self) -> "Answers":
        return Answers(self.rows[::-1], self.chances[::-1])

    def positions(self, part: slice) -> Positions:
        """Some of the positions again, as if they were all in one game."""
        rows = self.rows[part].copy()
        rows[:, [GAME, NEW_TURNS, COIN]] = 0
        return Positions(rows)


def rehearse(player: LivePlayer, rules: Rules, games: int) -> Answers:
    sparring, heard, decisions = _sparring_partner(rules), [], 0

    def listen(side: int, rows: Integers, chances: Floats) -> None:
        nonlocal decisions
        heard.append(Answers(rows.copy(), chances))
        if (decisions := decisions + len(rows)) > MAX_DECISIONS:
            raise Enough

    with contextlib.suppress(Enough):
        play_block(
            [player, *[sparring] * (rules.players - 1)], rules, games, 0, listen, in_order=True
        )
    return Answers.joined(heard)


@lru_cache(maxsize=4)
def _sparring_partner(rules: Rules) -> Sampler:
    """It holds near where a roll stops paying, but erratically, which varies the games."""
    roll, goal = rules.roll, rules.goal
    gain = sum(min(points, goal) * chance for points, chance in roll.points.items())
    risk = np.arange(goal) * (roll.lose_turn + roll.lose_all) / gain
    chances = np.select([risk < 0.8, risk < 1.5], [0.97, 0.6], 0).astype(np.float32)
    player = LookupPlayer(np.zeros((goal, goal), np.uint32), chances[None])
    return Tabulated(tabulate(player, rules, ()), rules).sampler
