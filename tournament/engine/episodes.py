"""Many games against a solvable opponent, each advanced by one choice of a learner's at a time."""

from typing import Any, NamedTuple

import numpy as np

from tournament.engine.compiling import bare_kernel, inlined
from tournament.engine.ndarrays import Booleans, Floats, Integers, Records
from tournament.engine.tabulated import Tabulated
from tournament.pig.rules import end_of_game
from tournament.pig.variants import LOSE_ALL, outcomes_of

# The stages of a game. WON, LOST and STOPPED last only until the learner has been told.
PLAYING, WON, LOST, STOPPED, OVER = range(5)

RANDOM_BITS = 53

_GAME = np.dtype(
    [(name, np.int64) for name in ("score", "opponent_score", "turn_total", "turns", "stage")],
    align=True,
)

u64 = np.uint64


class Step(NamedTuple):
    """What the learner is told after a choice in each game."""

    positions: Integers  # Rows of (score, opponent_score, turn_total).
    rewards: Floats
    ended: Booleans  # Whether the game was won or lost.
    stopped: Booleans  # Whether it reached the turn limit.


class _Setting(NamedTuple):
    """What all the games have in common."""

    goal: int
    automatic_hold: int
    turn_limit: int
    # A random number gives the first of a roll's outcomes whose cutoff it is below, or the last.
    outcomes: Integers
    cutoffs: Integers
    # The opponent's sampler.
    offsets: Integers
    entries: Integers
    bits: int
    generator: Integers  # The one word of state from which random numbers are made.


class Episodes:
    """Some games. One that is over starts again at its next step, whatever the choice."""

    def __init__(self, opponent: Tabulated, count: int) -> None:
        end = end_of_game(opponent.rules)
        chances = outcomes_of(opponent.rules.roll)
        cutoffs = np.cumsum(list(chances.values()))[:-1] * 2.0**RANDOM_BITS
        sampler = opponent.sampler
        self._setting = _Setting(
            goal=end.goal,
            automatic_hold=end.automatic_hold,
            turn_limit=end.turn_limit,
            outcomes=np.array(list(chances), np.int64),
            cutoffs=cutoffs.round().astype(np.int64),
            offsets=sampler.offsets,
            entries=sampler.entries,
            bits=sampler.bits,
            generator=np.zeros(1, u64),
        )
        self._games = np.zeros(count, _GAME)

    def reset(self, generator: np.random.Generator) -> Integers:
        """Start every game again, and return the first positions."""
        self._games["stage"] = OVER
        return self.step(np.zeros(len(self._games), np.bool_), generator).positions

    def step(self, rolls: Booleans, generator: np.random.Generator) -> Step:
        """Roll or hold in each game, and play on to the learner's next choice."""
        # It is seeded afresh at each step, so that a copy of a game can be given other dice.
        self._setting.generator[0] = generator.bit_generator.random_raw()
        count = len(self._games)
        step = Step(
            np.empty((count, 3), np.int64),
            np.empty(count),
            np.empty(count, np.bool_),
            np.empty(count, np.bool_),
        )
        # Numba accepts a plain tuple much faster than a named one.
        _step(tuple(self._setting), self._games, rolls, *step)
        return step


@bare_kernel
def _step(
    plain_setting: tuple[Any, ...],
    games: Records,
    rolls: Booleans,
    positions: Integers,
    rewards: Floats,
    ended: Booleans,
    stopped: Booleans,
) -> None:
    setting = _Setting(*plain_setting)
    for n in range(len(games)):
        game = games[n]
        stage = _advance(setting, game, rolls[n])
        positions[n, 0] = min(game["score"], setting.goal - 1)
        positions[n, 1] = min(game["opponent_score"], setting.goal - 1)
        positions[n, 2] = game["turn_total"]
        rewards[n] = _reward(stage)
        ended[n] = stage in (WON, LOST)
        stopped[n] = stage == STOPPED


@bare_kernel
def _advance(setting: _Setting, game: np.void, rolls: bool) -> int:
    """Act on one choice, and return the stage to tell the learner of."""
    if game["stage"] == OVER:
        game["score"] = game["opponent_score"] = game["turn_total"] = game["turns"] = 0
        moves_first = _random(setting) < 2 ** (RANDOM_BITS - 1)
        # If the game ends before any choice, the learner is told at its next step.
        game["stage"] = _play_to_choice(setting, game, moves_first)
        return PLAYING
    stage: int = game["stage"]
    if stage == PLAYING:
        if not rolls:
            _end_turn(game, game["score"] + game["turn_total"])
        stage = _play_to_choice(setting, game, rolls)
    game["stage"] = PLAYING if stage == PLAYING else OVER
    return stage


@bare_kernel
def _play_to_choice(setting: _Setting, game: np.void, learner_moves: bool) -> int:
    """Play until the learner has a choice or the game ends, and return its stage."""
    while True:
        random = _random(setting)
        if game["turns"] >= setting.turn_limit:
            return STOPPED
        if learner_moves:
            outcome = _roll(setting, random)
            if outcome > 0:
                game["turn_total"] += outcome
                if game["score"] + game["turn_total"] < setting.automatic_hold:
                    return PLAYING
                _end_turn(game, game["score"] + game["turn_total"])
                return WON
            _end_turn(game, 0 if outcome == LOSE_ALL else game["score"])
        else:
            change = _opponents_turn(setting, game, random)
            game["opponent_score"] = max(0, game["opponent_score"] + change)
            game["turns"] += 1
            if game["opponent_score"] >= setting.goal:
                return LOST
        learner_moves = not learner_moves


@inlined
def _end_turn(game: np.void, new_score: int) -> None:
    game["score"] = new_score
    game["turn_total"] = 0
    game["turns"] += 1


@inlined
def _reward(stage: int) -> float:
    if stage == WON:
        return 1.0
    if stage == LOST:
        return -1.0
    return 0.0


@bare_kernel
def _random(setting: _Setting) -> int:
    """Return RANDOM_BITS bits from SplitMix64 (Steele, Lea and Flood, 2014)."""
    setting.generator[0] += u64(0x9E3779B97F4A7C15)
    bits = setting.generator[0]
    bits = (bits ^ bits >> u64(30)) * u64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> u64(27)) * u64(0x94D049BB133111EB)
    return int(np.int64((bits ^ bits >> u64(31)) >> u64(64 - RANDOM_BITS)))


@bare_kernel
def _roll(setting: _Setting, random: int) -> int:
    """Return the outcome of one roll."""
    passed = 0
    for cutoff in setting.cutoffs:
        passed += random >= cutoff  # Counting needs no branch to be guessed.
    return int(setting.outcomes[passed])


@bare_kernel
def _opponents_turn(setting: _Setting, game: np.void, random: int) -> int:
    """Return what a whole turn does to the opponent's score. `Sampler` explains the layout."""
    top_32_bits = random >> (RANDOM_BITS - 32)
    offset = setting.offsets[game["opponent_score"] * setting.goal + game["score"]]
    entry = setting.entries[offset + (top_32_bits >> (32 - setting.bits))]
    cutoff = np.int64(entry >> u64(32))
    change = entry if top_32_bits < cutoff else entry >> u64(16)
    return int(np.int64(np.int16(change)))  # Its lowest 16 bits, which have a sign.
