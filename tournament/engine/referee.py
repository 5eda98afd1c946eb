"""The one referee of live games. It throws the dice and keeps the score; players only answer.

Asking a process costs far more than one answer does, so every question is a batch:

- Where games may be interleaved, it has one position from each.
- Where they must be played in order, it has the rest of one turn.
- Where one live player meets a sampler in order, it has a *script*: the dice to come, from which
  the player works out its later positions. Only its answers come back, to be played out here.
  Scripts know only the usual rules.

A player may also answer just the first position of a turn or a script, and be asked again. In
every case, a game's dice depend only on the seed and the game's number.
The kernels are in lanes.py.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tournament.engine import lanes
from tournament.engine.lanes import BITS, GAME_STATE, NOBODY, Block
from tournament.engine.ndarrays import Booleans, Floats, Integers, Records
from tournament.engine.player import Askable, LivePlayer, Positions
from tournament.engine.samplers import Sampler, layer_offset, plays_usual_game
from tournament.engine.seatings import rotations
from tournament.pig.questions import COLUMNS
from tournament.pig.rules import Rules, end_of_game, opponent_limit, total_limit
from tournament.pig.variants import outcomes_of

# Games from each seat. If most of these first games reach the turn limit, no more are played.
OPENING = 4
MAX_SCRIPT_RANDOMS = 2**16

Side = LivePlayer | Sampler
Listener = Callable[[int, Integers, Floats], object]  # Takes a side, its rows and its answers.


@dataclass(frozen=True, eq=False)
class Games:
    """How the games of a block ended. Each array has a row for each game, in order."""

    winners: Integers  # A side, or NOBODY.
    stopped: Booleans  # Whether it reached the turn limit before anybody banked the goal.
    first_movers: Integers  # A side.
    turns: Integers  # Of all sides together.
    scores: Integers  # At [game, side].
    points: Integers  # All that was banked at [game, side], even if it was lost later.

    def __len__(self) -> int:
        return len(self.winners)

    @property
    def tied(self) -> Booleans:
        return np.asarray((self.winners == NOBODY) & ~self.stopped)


def play_block(
    sides: Sequence[Side],
    rules: Rules,
    games: int,
    seed: int,
    listener: Listener,
    *,
    in_order: bool,
    seatings: Integers | None = None,
) -> Games:
    """Play live players and samplers, in any mix, and tell `listener` of every answer.

    The games go through the `seatings` in turn. By default, side n moves first in game n.
    """
    if seatings is None:
        seatings = rotations(len(sides))
    referee = _Referee(sides, rules, seatings, seed, listener, in_order)
    ended = np.zeros(games, GAME_STATE)
    opening = min(games, OPENING * len(sides))
    referee.play(range(opening), ended)
    if _were_stopped(ended[:opening]).sum() > opening / 2:
        return _games(ended[:opening], seatings)
    referee.play(range(opening, games), ended)
    return _games(ended, seatings)


def can_use_scripts(sides: Sequence[Side], rules: Rules) -> bool:
    """Say whether games between these sides, if played in order, would go by scripts."""
    match sides:
        case [player, Sampler() as opponent] if not isinstance(player, Sampler):
            is_usual = rules.auto_roll and plays_usual_game([opponent], rules)
            return player.reads_scripts and is_usual
    return False


def _were_stopped(ended: Records) -> Booleans:
    return np.asarray(ended["length"] == 0)


def _games(ended: Records, seatings: Integers) -> Games:
    sides = seatings.shape[1]
    return Games(
        winners=ended["winner"].astype(np.int64),
        stopped=_were_stopped(ended),
        first_movers=seatings[np.arange(len(ended)) % len(seatings), 0],
        turns=ended["turns"].astype(np.int64),
        scores=ended["scores"][:, :sides].astype(np.int64),
        points=ended["points"][:, :sides].astype(np.int64),
    )


class _JoinedSamplers(NamedTuple):
    """Every side's sampler in the same two arrays, since a kernel cannot take a mixed list."""

    places: Integers  # A row for each side, with the columns that lanes.py names.
    offsets: Integers
    entries: Integers


def _joined_samplers(sides: Sequence[Side], rules: Rules) -> _JoinedSamplers:
    places = np.zeros((len(sides), 4), np.int64)
    offsets: list[Integers] = []
    entries: list[Integers] = []
    for number, side in enumerate(sides):
        if isinstance(side, Sampler):
            first_offset, first_entry = sum(map(len, offsets)), sum(map(len, entries))
            places[number] = side.bits, first_offset, first_entry, layer_offset(side, rules)
            offsets.append(side.offsets)
            entries.append(side.entries)
    if not entries:
        return _JoinedSamplers(places, np.zeros(0, np.uint32), np.zeros(0, np.uint64))
    if len(entries) == 1:  # The usual case, which needs no copy.
        return _JoinedSamplers(places, offsets[0], entries[0])
    return _JoinedSamplers(places, np.concatenate(offsets), np.concatenate(entries))


@dataclass
class _Referee:
    """Sets the kernels up for some games, and chooses how their questions are asked."""

    sides: Sequence[Side]
    rules: Rules
    seatings: Integers
    seed: int
    listener: Listener
    in_order: bool

    def __post_init__(self) -> None:
        self._samplers = _joined_samplers(self.sides, self.rules)
        self._players = {
            number: side for number, side in enumerate(self.sides) if not isinstance(side, Sampler)
        }

    def play(self, games: range, ended: Records) -> None:
        """Play the games with these numbers, and record each in `ended`."""
        if not games:
            return
        block = self._block(games, ended)
        lanes.start_games(tuple(block), games.start)
        if self.in_order and can_use_scripts(self.sides, self.rules):
            _play_by_script(self._players[0], block, self.listener)
        else:
            _play_by_batch(self._players, block, self.listener)

    def _block(self, games: range, ended: Records) -> Block:
        end = end_of_game(self.rules)
        chances = outcomes_of(self.rules.roll)
        lane_count = 1 if self.in_order else len(games)
        most_rows = max(lane_count, total_limit(self.rules))  # One for each lane, or each total.
        most_turns = end.turn_limit + max(end.closing_turns)
        listed_opponents = len(self.sides) - 1 if len(self.sides) > 2 else 0
        return Block(
            goal=end.goal,
            ceiling=end.ceiling,
            automatic_hold=end.automatic_hold,
            closing_turns=np.array(end.closing_turns, np.int64),
            turn_limit=end.turn_limit,
            auto_roll=self.rules.auto_roll,
            seed=self.seed >> 1,  # So that it fits a signed integer.
            outcomes=np.array(list(chances), np.int64),
            cutoffs=(np.cumsum(list(chances.values())) * 2**32).astype(np.int64),
            seatings=self.seatings,
            width=opponent_limit(self.rules),
            samplers=self._samplers.places,
            offsets=self._samplers.offsets,
            entries=self._samplers.entries,
            stop=games.stop,
            lanes=np.zeros(lane_count, GAME_STATE),
            banked=np.empty((most_turns, lane_count), np.int16),
            ended=ended,
            new_turns=np.empty(lane_count * most_turns, np.int32),
            opponent_scores=np.zeros((most_rows, listed_opponents), np.int32),
        )


def _play_by_batch(players: Mapping[int, Askable], block: Block, listener: Listener) -> None:
    """Ask each live side in turn about the games that wait for it, until all are over."""
    plain = tuple(block)
    new_turns, opponent_scores = block.new_turns, block.opponent_scores
    rows = np.zeros((len(opponent_scores), COLUMNS), np.int32)
    side = NOBODY  # The side that was asked last.
    answers: Floats = np.zeros(0)
    while True:
        side, row_count, turn_count = lanes.step(plain, rows, side, answers)
        if not row_count:
            return
        positions = Positions(rows[:row_count], new_turns[:turn_count], b"", opponent_scores)
        answers = players[side].ask(positions)
        listener(side, rows[: len(answers)], answers)


def _play_by_script(player: Askable, block: Block, listener: Listener) -> None:
    """Send side 0 one script after another, and play out its answers, until the games are over."""
    plain = tuple(block)
    writer = _ScriptWriter(block)
    answers: Floats = np.zeros(0)
    while True:
        rows = np.zeros((len(answers) + 1, COLUMNS), np.int32)
        used, turn_count = lanes.replay(plain, rows, answers)
        if used:
            listener(0, rows[:used], answers[:used])
        if _current_game(block) >= block.stop:
            return
        script = writer.next_script(answers_to_last=used)
        answers = player.ask(Positions(rows[used : used + 1], block.new_turns[:turn_count], script))


def _current_game(block: Block) -> int:
    return int(block.lanes[0]["number"])


class _ScriptWriter:
    """Writes scripts, each as long as the player has shown that it can use.

    languages/python/answering/script.py reads them, and says how they are laid out.
    """

    def __init__(self, block: Block) -> None:
        self._block = block
        self._first_game = _current_game(block)  # These three describe the latest script.
        self._games = 1
        self._randoms_per_game = block.goal + 32
        self._unsent_sampler = block.entries.tobytes() + block.offsets.tobytes()

    def next_script(self, answers_to_last: int) -> bytes:
        """Write a script that starts where the lane has got to."""
        block = self._block
        self._resize(answers_to_last)
        self._first_game = _current_game(block)
        spares, outcomes = np.zeros((2, self._games, self._randoms_per_game), np.uint32)
        lanes.write_dice(tuple(block), spares, outcomes)
        bits = block.samplers[1, BITS]
        header = np.array([block.goal, block.turn_limit, bits, *spares.shape, 0], np.uint32)
        script = header.tobytes() + spares.tobytes() + outcomes.tobytes() + self._unsent_sampler
        self._unsent_sampler = b""
        return script

    def _resize(self, answers_to_last: int) -> None:
        current_game = _current_game(self._block)
        if current_game >= self._first_game + self._games:  # It finished them all.
            self._games *= 2
        elif answers_to_last > 1:  # It read the script, but one game ran out of random numbers.
            more = self._randoms_per_game + self._randoms_per_game // 4
            self._randoms_per_game = min(more, MAX_SCRIPT_RANDOMS)
        games_that_fit = max(1, MAX_SCRIPT_RANDOMS // self._randoms_per_game)
        self._games = min(self._games, games_that_fit, self._block.stop - current_game)
