"""Many games against a turn table, each advanced by one choice of a learner's at a time."""

import numpy as np

from tournament.engine.compiling import bare_kernel, inlined
from tournament.engine.ndarrays import Booleans, Floats, Integers
from tournament.engine.samplers import Sampler
from tournament.engine.tabulated import Tabulated
from tournament.pig.rules import turn_limit
from tournament.pig.variants import LOSE_ALL, outcomes_of

SCORE, OPPONENT_SCORE, TURN_TOTAL, TURNS, STAGE = range(5)
# A game that is past PLAYING at its start has ended before any choice. Its first step says how.
PLAYING, WON, LOST, STOPPED, OVER = range(5)

u64 = np.uint64

_Dice = tuple[Integers, Integers]  # A roll's outcomes, and the draws from which each next applies.


class Episodes:
    """A game that is over starts again at its next step, whatever the action."""

    def __init__(self, opponent: Tabulated, count: int) -> None:
        rules, outcomes = opponent.rules, outcomes_of(opponent.rules.roll)
        cutoffs = (np.cumsum(list(outcomes.values()))[:-1] * 2.0**53).round().astype(np.int64)
        dice = np.array(list(outcomes), np.int64), cutoffs
        self._fixed = dice, opponent.sampler, rules.goal, turn_limit(rules)
        self._games, self._state = np.zeros((count, STAGE + 1), np.int64), np.zeros(1, u64)

    def reset(self, generator: np.random.Generator) -> Integers:
        self._games[:, STAGE] = OVER
        return self.step(np.zeros(len(self._games), np.bool_), generator)[0]

    def step(
        self, rolls: Booleans, generator: np.random.Generator
    ) -> tuple[Integers, Floats, Booleans, Booleans]:
        """The positions, the rewards, which games were won or lost, and which were stopped."""
        # Drawn afresh, so that a copy of a game can be given other dice.
        count, self._state[0] = len(self._games), generator.bit_generator.random_raw()
        seen, rewards = np.empty((count, 3), np.int64), np.empty(count)
        ended, stopped = np.empty(count, np.bool_), np.empty(count, np.bool_)
        _step(*self._fixed, self._state, self._games, rolls, seen, rewards, ended, stopped)
        return seen, rewards, ended, stopped


@inlined
def _draw(state: Integers) -> int:
    """53 bits from SplitMix64 (Steele, Lea and Flood, 2014)."""
    state[0] += u64(0x9E3779B97F4A7C15)
    bits = (state[0] ^ state[0] >> u64(30)) * u64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> u64(27)) * u64(0x94D049BB133111EB)
    return np.int64((bits ^ bits >> u64(31)) >> u64(11))  # type: ignore[return-value]


@inlined
def _roll(dice: _Dice, draw: int) -> int:
    outcomes, cutoffs = dice
    number = 0
    for cutoff in cutoffs:
        number += draw >= cutoff
    return outcomes[number]  # type: ignore[no-any-return]


@inlined
def _turn(opponent: Sampler, place: int, draw: int) -> int:
    """What a whole turn does to its score, as the simulator draws it."""
    draw >>= 21
    entry = opponent.entries[opponent.offsets[place] + (draw >> 32 - opponent.bits)]
    is_own = draw < np.int64(entry >> u64(32))
    return np.int16(entry if is_own else entry >> u64(16))  # type: ignore[return-value]


@bare_kernel
def _step(
    dice: _Dice,
    opponent: Sampler,
    goal: int,
    limit: int,
    state: Integers,
    games: Integers,
    rolls: Booleans,
    seen: Integers,
    rewards: Floats,
    ended: Booleans,
    stopped: Booleans,
) -> None:
    for n in range(len(games)):
        score, other, total = games[n, SCORE], games[n, OPPONENT_SCORE], games[n, TURN_TOTAL]
        turns, stage, is_mine = games[n, TURNS], games[n, STAGE], rolls[n]
        is_new = stage == OVER
        if is_new:
            score = other = total = turns = 0
            stage, is_mine = PLAYING, _draw(state) < 2**52
        elif stage == PLAYING and not is_mine:
            score, total, turns = score + total, 0, turns + 1
        while stage == PLAYING:  # Until its next choice.
            draw = _draw(state)
            outcome = _roll(dice, draw) if is_mine else _turn(opponent, other * goal + score, draw)
            if turns >= limit:
                stage = STOPPED
            elif not is_mine:
                other = max(0, other + outcome)
                stage, is_mine, turns = LOST if other >= goal else PLAYING, True, turns + 1
            elif outcome <= 0:
                score = 0 if outcome == LOSE_ALL else score
                total, is_mine, turns = 0, False, turns + 1
            elif score + total + outcome >= goal:
                score, total, stage = goal, 0, WON
            else:
                total += outcome
                break
        told = PLAYING if is_new else stage
        ended[n], stopped[n] = WON <= told <= LOST, told == STOPPED
        rewards[n] = 1.0 if told == WON else -1.0 if told == LOST else 0.0
        games[n, SCORE], games[n, OPPONENT_SCORE], games[n, TURN_TOTAL] = score, other, total
        games[n, TURNS], games[n, STAGE] = turns, stage if told == PLAYING else OVER
        seen[n, 0], seen[n, 1], seen[n, 2] = min(score, goal - 1), min(other, goal - 1), total
