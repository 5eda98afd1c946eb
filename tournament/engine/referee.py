"""The one referee of live games. It throws the dice and keeps the score; players only answer.

Asking a process costs far more than one answer does, so every question is a batch:

- Where games may be interleaved, it has one position from each.
- Where they must be played in order, it has the rest of one turn. Alone against a table, it also
  has a script from which the player can work out the later positions. Only its answers come back,
  to be played out here. A player may also answer just the first position, and be asked again.

In every case, a game's dice depend only on the seed and the game's number.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from tournament.engine.compiling import bare_kernel, inlined
from tournament.engine.ndarrays import Booleans, Floats, Integers
from tournament.engine.player import LivePlayer, Player, Positions
from tournament.engine.samplers import Sampler
from tournament.engine.seatings import rotations
from tournament.pig import questions as asked
from tournament.pig.rules import Rules, turn_limit
from tournament.pig.variants import outcomes_of

# Games from each seat. If most of these first games reach the turn limit, no more are played.
OPENING = 4
SCRIPT_DRAWS = 2**16

# A game in flight, or as it ended. MOVER is a side, and POINTS is what side 0 has banked in all.
# From SCORES on, each side has a column for its score, and then one for the turns it has heard of.
GAME, TURNS, MOVER, TOTAL, ROLLS, DRAWN, POINTS, SCORES = range(8)

Listener = Callable[[int, Integers, Floats], object]  # Takes a side, its rows and its answers.

u64 = np.uint64


class _Block(NamedTuple):
    goal: int
    limit: int
    stop: int  # The first game that is not to be played.
    seed: int
    rolls: Integers  # The outcomes of a roll, above the draws that they lie below.
    seatings: Integers  # The side at [game, seat], over and over.
    offsets: Integers  # These three are the tables' samplers, end to end.
    entries: Integers
    tables: Integers  # For each side: its bits (0 if live), and where its parts of those begin.
    flying: Integers  # A row, or lane, for each game in flight.
    log: Integers  # What each turn banked, at [turn, lane].
    ended: Integers
    news: Integers
    others: Integers  # The opponents' scores for each row. It has no columns between two players.


NOBODY = -1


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


def play_block(
    sides: Sequence[LivePlayer | Sampler],
    rules: Rules,
    games: int,
    seed: int,
    listener: Listener,
    *,
    in_order: bool,
    seatings: Integers | None = None,
) -> Games:
    """Play live sides and tables, in any mix. Returns each game as it ended.

    The games go through the `seatings` in turn. By default, side n moves first in game n.
    """
    seats = len(sides)
    ended = np.zeros((games, SCORES + 2 * seats), np.int64)
    players = {side: each for side, each in enumerate(sides) if not isinstance(each, Sampler)}
    seated = rotations(seats) if seatings is None else seatings, *_end_to_end(sides)
    has_script = in_order and seats == 2 and [*players] == [0] and players[0].reads_scripts
    outcomes, limit = outcomes_of(rules.roll), turn_limit(rules)
    rolls = np.array([list(outcomes), np.cumsum(list(outcomes.values())) * 2**32]).astype(np.int64)
    for start, stop in ((0, min(games, OPENING * seats)), (OPENING * seats, games)):
        if start >= stop or 2 * _games(ended[:start], seated[0], rules).stopped.sum() > start:
            return _games(ended[:start], seated[0], rules)
        flying = np.zeros((lanes := 1 if in_order else stop - start, ended.shape[1]), np.int64)
        flying[:, GAME] = np.arange(start, start + lanes)
        flying[:, MOVER] = seated[0][flying[:, GAME] % len(seated[0]), 0]
        others = np.zeros((max(lanes, rules.goal), seats - 1 if seats > 2 else 0), np.int32)
        log, news = np.empty((limit, lanes), np.int16), np.empty(lanes * limit, np.int32)
        fixed = rules.goal, limit, stop, seed >> 1, rolls, *seated
        block = (*fixed, flying, log, ended, news, others)  # Numba takes a plain tuple much faster.
        if has_script:
            _play_by_script(players[0], _Block(*block), listener)
            continue
        rows, side = np.zeros((len(others), asked.COLUMNS), np.int32), seats - 1
        answers: Floats = np.zeros(0)
        while (found := _step(block, rows, side, answers))[1]:
            side, count, told = found
            answers = players[side].ask(Positions(rows[:count], news[:told], b"", others))
            listener(side, rows[: len(answers)], answers)
    return _games(ended, seated[0], rules)


def _games(ended: Integers, seatings: Integers, rules: Rules) -> Games:
    scores = ended[:, SCORES : SCORES + rules.players]
    stopped = scores.max(axis=1) < rules.goal
    winners = np.where(stopped, NOBODY, scores.argmax(axis=1))
    first_movers = seatings[np.arange(len(ended)) % len(seatings), 0]
    return Games(winners, stopped, first_movers, ended[:, TURNS], scores, ended[:, [POINTS]])


def _end_to_end(sides: Sequence[LivePlayer | Sampler]) -> tuple[Integers, Integers, Integers]:
    offsets: list[Integers] = [np.zeros(0, np.uint32)]
    entries: list[Integers] = [np.zeros(0, u64)]
    tables = np.zeros((len(sides), 3), np.int64)
    for side, each in enumerate(sides):
        if isinstance(each, Sampler):
            tables[side] = each.bits, sum(map(len, offsets)), sum(map(len, entries))
            offsets.append(each.offsets)
            entries.append(each.entries)
    if len(entries) <= 2:  # Nothing needs to be copied.
        return offsets[-1], entries[-1], tables
    return np.concatenate(offsets), np.concatenate(entries), tables


def _play_by_script(player: Player, block: _Block, listener: Listener) -> None:
    """languages/python/answering/script.py reads the script, and gives its layout."""
    game, games, width = block.flying[0], 1, block.goal + 32
    answers: Floats = np.zeros(0)
    table, bits = block.entries.tobytes() + block.offsets.tobytes(), block.tables[1, 0]
    while True:
        rows, was_at = np.zeros((len(answers) + 1, asked.COLUMNS), np.int32), game[GAME]
        played, told = _replay(tuple(block), rows, answers)
        if played:
            listener(0, rows[:played], answers[:played])
            if game[GAME] >= was_at + games:
                games *= 2
            elif played > 1:  # One game's draws ran out.
                width = min(width + width // 4, SCRIPT_DRAWS)
        if game[GAME] >= block.stop:
            return
        games = min(games, max(1, SCRIPT_DRAWS // width), block.stop - game[GAME])
        draws = np.zeros((2, games, width), np.uint32)
        _write_draws(tuple(block), draws)
        header = np.array([block.goal, block.limit, bits, games, width, 0], np.uint32)
        script, table = header.tobytes() + draws.tobytes() + table, b""
        answers = player.ask(Positions(rows[played : played + 1], block.news[:told], script))


@bare_kernel
def _step(plain: Any, rows: Integers, side: int, answers: Floats) -> tuple[int, int, int]:
    """Act on `side`'s answers, and write the next batch. Returns its side, rows and news."""
    block = _Block(*plain)
    flying, lanes = block.flying, len(block.flying)
    for lane in range(0 if len(answers) else lanes):
        _play_on(block, lane, -1.0)
    for row in range(len(answers)):
        lane = (rows[row, asked.GAME] - block.stop) % lanes
        if not _play_on(block, lane, answers[row]) and lanes == 1:
            break
    count = told = 0
    for _ in range(len(block.tables)):
        side = (side + 1) % len(block.tables)
        for lane in range(lanes):
            if flying[lane, GAME] < block.stop and flying[lane, MOVER] == side:
                count, told = count + 1, _write(block, lane, rows, count, told)
        if count:
            break
    while count and lanes == 1:  # The rest of the turn, should it keep rolling.
        draw = _draw(block.seed, flying[0, GAME], flying[0, DRAWN] + count - 1)
        outcome = _roll(block.rolls, draw)
        total = rows[count - 1, asked.TURN_TOTAL] + outcome
        if outcome <= 0 or rows[0, asked.SCORE] + total >= block.goal:
            break
        for column in range(asked.COLUMNS):
            rows[count, column] = rows[0, column]
        for column in range(block.others.shape[1]):
            block.others[count, column] = block.others[0, column]
        rows[count, asked.TURN_TOTAL], rows[count, asked.NEW_TURNS] = total, 0
        rows[count, asked.COIN] = _coin(draw)
        rows[count, asked.ROLLS] += count
        count += 1
    return side, count, told


@bare_kernel
def _replay(plain: Any, rows: Integers, answers: Floats) -> tuple[int, int]:
    """Play out the answers, noting each one's row and then the next. Returns how many, and news."""
    block, played = _Block(*plain), 0
    if not len(answers):
        _play_on(block, 0, -1.0)
    while played < len(answers) and block.flying[0, GAME] < block.stop:
        _write(block, 0, rows, played, 0)
        _play_on(block, 0, answers[played])
        played += 1
    block.flying[0, SCORES + 2] = 0  # A script starts from the whole of the game so far.
    return played, _write(block, 0, rows, played, 0)


@bare_kernel
def _write_draws(plain: Any, draws: Integers) -> None:
    """For this game and the next ones: the spare half of each draw to come, and its roll."""
    block = _Block(*plain)
    for later in range(draws.shape[1]):
        game, first = block.flying[0, GAME] + later, 0 if later else block.flying[0, DRAWN]
        for n in range(draws.shape[2]):
            draw = _draw(block.seed, game, first + n)
            draws[0, later, n], draws[1, later, n] = draw, _roll(block.rolls, draw)


@inlined
def _write(block: _Block, lane: int, rows: Integers, row: int, told: int) -> int:
    flying, mover, seats = block.flying, block.flying[lane, MOVER], len(block.tables)
    heard, turns = flying[lane, SCORES + seats + mover], flying[lane, TURNS]
    coin = _coin(_draw(block.seed, flying[lane, GAME], flying[lane, DRAWN] - 1))
    rows[row, asked.GAME], rows[row, asked.COIN] = flying[lane, GAME], coin * (len(flying) == 1)
    rows[row, asked.TURN_TOTAL], rows[row, asked.ROLLS] = flying[lane, TOTAL], flying[lane, ROLLS]
    rows[row, asked.SCORE] = flying[lane, SCORES + mover]
    rows[row, asked.OPPONENT_SCORE] = _highest_other(block, lane)
    rows[row, asked.NEW_TURNS] = turns - heard
    for later in range(block.others.shape[1]):
        side = _side_in(block, flying[lane, GAME], turns + 1 + later)
        block.others[row, later] = flying[lane, SCORES + side]
    for turn in range(heard, turns):
        player = _remainder(turn - turns, seats)
        block.news[told + turn - heard] = block.log[turn, lane] * asked.SEATS + player
    return int(told + turns - heard)


@bare_kernel
def _play_on(block: _Block, lane: int, chance: float) -> bool:
    """Settle an answer, if `chance` is one, and play to the next question. True if it rolled."""
    flying, seed, rolled = block.flying, block.seed, True
    if chance >= 0:
        flying[lane, SCORES + len(block.tables) + flying[lane, MOVER]] = flying[lane, TURNS]
        rolled = _coin(_draw(seed, flying[lane, GAME], flying[lane, DRAWN] - 1)) <= chance * 2**30
    holding = not rolled
    while flying[lane, GAME] < block.stop:
        mover = flying[lane, MOVER]
        own, bits = flying[lane, SCORES + mover], block.tables[mover, 0]
        draw = _draw(seed, flying[lane, GAME], flying[lane, DRAWN])
        flying[lane, DRAWN] += 0 if holding else 1
        if holding:
            outcome, holding = flying[lane, TOTAL], False
        elif bits:
            spare = np.int64(draw & u64(2**32 - 1))
            scores = own * block.goal + _highest_other(block, lane)
            row = block.tables[mover, 2] + block.offsets[block.tables[mover, 1] + scores]
            entry = block.entries[row + (spare >> 32 - bits)]
            picked = entry if u64(spare) < entry >> u64(32) else entry >> u64(16)
            outcome = np.int64(np.int16(picked))
        else:
            outcome = _roll(block.rolls, draw)
            if outcome > 0:
                flying[lane, TOTAL] += outcome
                flying[lane, ROLLS] += 1
                outcome = flying[lane, TOTAL]
                if own + outcome < block.goal:
                    break
        points = max(outcome, 0)
        block.log[flying[lane, TURNS], lane] = points
        flying[lane, SCORES + mover] = 0 if outcome < 0 else own + points
        flying[lane, POINTS] += 0 if mover else points
        flying[lane, TURNS] += 1
        flying[lane, TOTAL] = flying[lane, ROLLS] = 0
        if own + points >= block.goal or flying[lane, TURNS] == block.limit:
            game = flying[lane, GAME]
            for field in range(flying.shape[1]):
                block.ended[game, field], flying[lane, field] = flying[lane, field], 0
            flying[lane, GAME] = game + len(flying)
        flying[lane, MOVER] = _side_in(block, flying[lane, GAME], flying[lane, TURNS])
    return rolled


@inlined
def _side_in(block: _Block, game: int, turn: int) -> int:
    seatings, seats = block.seatings.shape
    return int(block.seatings[_remainder(game, seatings), _remainder(turn, seats)])


@inlined
def _remainder(number: int, divisor: int) -> int:
    """Dividing would be a good part of the work in a game for two."""
    return number & 1 if divisor == 2 else number % divisor


@inlined
def _highest_other(block: _Block, lane: int) -> int:
    mover = block.flying[lane, MOVER]
    highest = block.flying[lane, SCORES + (mover == 0)]
    for other in range(1, len(block.tables) - 1):
        highest = max(highest, block.flying[lane, SCORES + other + (other >= mover)])
    return int(highest)


@inlined
def _draw(seed: int, game: int, number: int) -> np.uint64:
    """By SplitMix64 (Steele, Lea and Flood, 2014). The top half throws the dice. The bottom half
    is a whole turn of the table's, or the coin that settles a chance of rolling again."""
    bits = u64(seed) + u64(game << 40 | number) * u64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> u64(30)) * u64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> u64(27)) * u64(0x94D049BB133111EB)
    return bits ^ bits >> u64(31)


@inlined
def _roll(rolls: Integers, draw: np.uint64) -> int:
    face = 0
    for each in range(rolls.shape[1] - 1):
        face += np.int64(draw >> u64(32)) >= rolls[1, each]
    return int(rolls[0, face])


@inlined
def _coin(draw: np.uint64) -> int:
    return int(np.int64((draw & u64(2**32 - 1)) >> u64(2)) + 1)
