"""The referee's kernels, which move live games on from one question to the next.

Each game in progress has a *lane*. Games that may be interleaved get a lane each. Games that must
be played in order share one lane, one after another.

Python calls `start_games`, `step`, `replay` and `write_dice`. They take a `Block` as a plain
tuple, which numba accepts much faster than a named one.
"""

from typing import Any, NamedTuple, cast

import numpy as np

from tournament.engine.compiling import bare_kernel, inlined
from tournament.engine.ndarrays import Floats, Integers, Records
from tournament.pig import questions
from tournament.pig.rules import MAX_PLAYERS, NEVER

NOBODY = -1  # The winner of a game that no one side won.

# A game, in progress or as it ended.
GAME_STATE = np.dtype(
    [
        ("number", np.int64),
        ("mover", np.int64),  # The side whose turn it is.
        ("turn_total", np.int64),
        ("rolls", np.int64),
        ("has_begun", np.int64),  # Whether the mover has been asked about its first roll.
        ("turns", np.int64),  # How many have ended.
        ("length", np.int64),  # The turns that it will last, or 0 until somebody banks the goal.
        ("randoms_used", np.int64),
        ("winner", np.int64),
        # These three are by side.
        ("scores", np.int64, (MAX_PLAYERS,)),
        ("points", np.int64, (MAX_PLAYERS,)),  # All that it has banked, even if it lost them later.
        ("turns_told", np.int64, (MAX_PLAYERS,)),  # The finished turns that it has been told of.
    ],
    align=True,
)

# The columns of Block.samplers. A live side has no sampler, and its BITS are 0.
BITS, FIRST_OFFSET, FIRST_ENTRY, LAYER_OFFSET = range(4)

u64 = np.uint64
# Numba compiles a helper once more for each argument that is a plain 0, which takes seconds.
ZERO = cast(int, np.int64(0))


class Block(NamedTuple):
    """All that the kernels need to play some games."""

    # From pig.rules.EndOfGame.
    goal: int
    ceiling: int
    automatic_hold: int
    closing_turns: Integers
    turn_limit: int
    auto_roll: bool
    # The dice. 32 random bits give the first outcome whose cutoff they are below.
    seed: int
    outcomes: Integers
    cutoffs: Integers
    # The sides.
    seatings: Integers  # The side at [game, seat]. The games go through these rows over and over.
    width: int  # Of a sampler's offsets, as in Decisions.
    samplers: Integers  # For each side, a row that locates its sampler within the next two.
    offsets: Integers
    entries: Integers
    # The games.
    stop: int  # The number of the first game that is not to be played.
    lanes: Records
    banked: Integers  # The points of each finished turn, at [turn, lane].
    ended: Records  # By game number.
    # Where the kernels write the parts of `Positions` that go with its rows.
    new_turns: Integers
    opponent_scores: Integers


PlainBlock = tuple[Any, ...]


@bare_kernel
def start_games(plain: PlainBlock, first_game: int) -> None:
    """Start a game in each lane, and play it up to its first question."""
    block = Block(*plain)
    for lane in range(len(block.lanes)):
        _start_game(block, block.lanes[lane], first_game + lane)
        _play_to_question(block, lane)


@bare_kernel
def step(plain: PlainBlock, rows: Integers, side: int, answers: Floats) -> tuple[int, int, int]:
    """Act on `side`'s answers to `rows`, and then write the next side's questions over them.

    Returns that side, its number of rows, and its number of new turns. No rows means that all the
    games are over. It is one call with a bare result, since it may be made for every turn.
    """
    block = Block(*plain)
    _follow_answers(block, rows, answers)
    sides = len(block.samplers)
    for _ in range(sides):
        side = (side + 1) % sides
        row_count, turn_count = _write_questions(block, side, rows)
        if row_count:
            return side, row_count, turn_count
    return side, 0, 0


@bare_kernel
def replay(plain: PlainBlock, rows: Integers, answers: Floats) -> tuple[int, int]:
    """Play out the answers to a script, writing the question behind each, and then the next one.

    Returns how many answers were used, and the number of new turns that go with the next question.
    """
    block = Block(*plain)
    game = block.lanes[0]
    used = ZERO
    while used < len(answers) and game["number"] < block.stop:
        _write_question(block, ZERO, rows, used, ZERO)
        _follow_answer(block, ZERO, answers[used])
        used += 1
    game["turns_told"][0] = 0  # The next script starts from the whole of the game so far.
    return used, _write_question(block, ZERO, rows, used, ZERO)


@bare_kernel
def write_dice(plain: PlainBlock, spares: Integers, outcomes: Integers) -> None:
    """Write out the random numbers to come, at [game, number], from where the one lane has got to.

    Each is written as its spare half, and as the roll that its other half makes.
    """
    block = Block(*plain)
    game = block.lanes[0]
    games, randoms = spares.shape
    for later in range(games):
        used = game["randoms_used"] if later == 0 else 0
        for ahead in range(randoms):
            random = _random(block.seed, game["number"] + later, used + ahead)
            spares[later, ahead] = _spare_half(random)
            outcomes[later, ahead] = _roll(block, random)


# Playing


@bare_kernel
def _follow_answers(block: Block, rows: Integers, answers: Floats) -> None:
    """Act on a batch of answers: one from each of many lanes, or all from one turn."""
    first_game = block.stop - len(block.lanes)
    is_one_turn = len(block.lanes) == 1
    for row in range(len(answers)):
        lane = ZERO if is_one_turn else rows[row, questions.GAME] - first_game
        rolled = _follow_answer(block, lane, answers[row])
        if is_one_turn and not rolled:
            break


@bare_kernel
def _follow_answer(block: Block, lane: int, chance: float) -> bool:
    """Roll or hold as the coin decides, play up to the next question, and say if it rolled."""
    game = block.lanes[lane]
    game["turns_told"][game["mover"]] = game["turns"]
    rolled = _latest_coin(block, game) <= chance * questions.MAX_COIN
    if not rolled:
        _end_turn(block, lane, game["turn_total"])
    _play_to_question(block, lane)
    return rolled


@bare_kernel
def _play_to_question(block: Block, lane: int) -> None:
    """Play until a live side has a choice, or the lane has no games left."""
    game = block.lanes[lane]
    while game["number"] < block.stop:
        mover = game["mover"]
        random = _random(block.seed, game["number"], game["randoms_used"])
        game["randoms_used"] += 1
        if block.samplers[mover, BITS]:
            outcome = _sampled_turn(block, game, random)
        elif not (block.auto_roll or game["has_begun"]):
            game["has_begun"] = 1  # This random number is only the coin for its answer.
            return
        else:
            outcome = _roll(block, random)
            if outcome > 0:
                game["turn_total"] += outcome
                game["rolls"] += 1
                score_if_held = game["scores"][mover] + game["turn_total"]
                if _has_choice(block, game, score_if_held):
                    return
                outcome = game["turn_total"] if score_if_held <= block.ceiling else 0
        _end_turn(block, lane, outcome)


@bare_kernel
def _has_choice(block: Block, game: np.void, score_if_held: int) -> bool:
    """Say whether the mover is asked after a roll, as `EndOfGame.holds_unasked_at` has it."""
    if score_if_held < block.goal:
        return True
    holds_at = NEVER
    if _nobody_follows(block, game):
        holds_at = max(block.automatic_hold, _opponent_score(block, game) + 1)
    return score_if_held < holds_at and score_if_held <= block.ceiling


@bare_kernel
def _nobody_follows(block: Block, game: np.void) -> bool:
    """Say whether the game would end with this turn, if the mover were to bank the goal."""
    if game["length"]:
        return bool(game["turns"] + 1 == game["length"])
    return bool(block.closing_turns[_seat(block, game)] == 0)


@bare_kernel
def _seat(block: Block, game: np.void) -> int:
    return _remainder(game["turns"], len(block.samplers))


@bare_kernel
def _end_turn(block: Block, lane: int, outcome: int) -> None:
    """Bank `outcome` points, or lose the whole score if it is negative, and pass the dice on."""
    game = block.lanes[lane]
    mover, turn = game["mover"], game["turns"]
    points = max(outcome, 0)
    score = 0 if outcome < 0 else game["scores"][mover] + points
    block.banked[turn, lane] = points
    game["scores"][mover] = score
    game["points"][mover] += points
    game["turn_total"] = 0
    game["rolls"] = 0
    game["has_begun"] = 0
    game["turns"] = turn + 1
    if score >= block.goal and game["length"] == 0:
        seat = _remainder(turn, len(block.samplers))
        game["length"] = game["turns"] + block.closing_turns[seat]
    if game["turns"] == (game["length"] or block.turn_limit):
        game["winner"] = _winner(block, game)
        block.ended[game["number"]] = game
        _start_game(block, game, game["number"] + len(block.lanes))
    else:
        game["mover"] = _side_to_move(block, game["number"], game["turns"])


@bare_kernel
def _winner(block: Block, game: np.void) -> int:
    """Return the side that wins a finished game, or NOBODY if it was tied or stopped."""
    winner = NOBODY
    highest = block.goal - 1
    for side in range(len(block.samplers)):
        score = game["scores"][side]
        if score > highest:
            winner, highest = side, score
        elif score == highest:
            winner = NOBODY
    return winner


@bare_kernel
def _start_game(block: Block, game: np.void, number: int) -> None:
    game["number"] = number
    game["mover"] = _side_to_move(block, number, ZERO)
    game["turns"] = 0
    game["length"] = 0
    game["randoms_used"] = 0
    for side in range(MAX_PLAYERS):
        game["scores"][side] = 0
        game["points"][side] = 0
        game["turns_told"][side] = 0


@bare_kernel
def _side_to_move(block: Block, game_number: int, turn: int) -> int:
    seatings, seats = block.seatings.shape
    return int(block.seatings[_remainder(game_number, seatings), _remainder(turn, seats)])


@bare_kernel
def _opponent_score(block: Block, game: np.void) -> int:
    """Return the highest score of those who are not moving."""
    sides, mover = len(block.samplers), game["mover"]
    if sides == 2:  # The loop would be a good part of the work in a game for two.
        return int(game["scores"][1 - mover])
    highest = 0
    for side in range(sides):
        if side != mover:
            highest = max(highest, game["scores"][side])
    return highest


@inlined
def _remainder(number: int, divisor: int) -> int:
    """Return `number % divisor`. Dividing would be a good part of the work in a game for two."""
    return number & 1 if divisor == 2 else number % divisor


# Asking


@bare_kernel
def _write_questions(block: Block, side: int, rows: Integers) -> tuple[int, int]:
    """Write a row for each game that waits for `side`. Returns the rows and new turns written."""
    row_count = turn_count = ZERO
    for lane in range(len(block.lanes)):
        game = block.lanes[lane]
        if game["number"] < block.stop and game["mover"] == side:
            turn_count += _write_question(block, lane, rows, row_count, turn_count)
            row_count += 1
    if row_count and len(block.lanes) == 1:
        row_count = _write_rest_of_turn(block, rows)
    return row_count, turn_count


@bare_kernel
def _write_question(block: Block, lane: int, rows: Integers, row: int, turns_written: int) -> int:
    """Write a lane's position as a row, with all that goes with it. Returns its new turns."""
    game = block.lanes[lane]
    mover, turns = game["mover"], game["turns"]
    first_new_turn = game["turns_told"][mover]
    rows[row, questions.GAME] = game["number"]
    rows[row, questions.TURN_TOTAL] = game["turn_total"]
    rows[row, questions.SCORE] = game["scores"][mover]
    rows[row, questions.OPPONENT_SCORE] = _opponent_score(block, game)
    rows[row, questions.ROLLS] = game["rolls"]
    rows[row, questions.SEAT] = _seat(block, game)
    rows[row, questions.NEW_TURNS] = turns - first_new_turn
    rows[row, questions.COIN] = _latest_coin(block, game) if len(block.lanes) == 1 else 0
    for opponent in range(block.opponent_scores.shape[1]):
        side = _side_to_move(block, game["number"], turns + 1 + opponent)
        block.opponent_scores[row, opponent] = game["scores"][side]
    for turn in range(first_new_turn, turns):
        # The turn before this one was that of the last player after the mover, who is player 0.
        player = _remainder(turn - turns, len(block.samplers))
        packed = block.banked[turn, lane] * questions.SEATS + player
        block.new_turns[turns_written + turn - first_new_turn] = packed
    return int(turns - first_new_turn)


@bare_kernel
def _write_rest_of_turn(block: Block, rows: Integers) -> int:
    """After row 0, write the positions that follow if it keeps rolling. Returns the rows in all."""
    game = block.lanes[0]
    score, turn_total = game["scores"][game["mover"]], game["turn_total"]
    row = 1
    while True:
        random = _random(block.seed, game["number"], game["randoms_used"] + row - 1)
        outcome = _roll(block, random)
        turn_total += outcome
        if outcome <= 0 or not _has_choice(block, game, score + turn_total):
            return row
        for column in range(questions.COLUMNS):
            rows[row, column] = rows[0, column]
        for opponent in range(block.opponent_scores.shape[1]):
            block.opponent_scores[row, opponent] = block.opponent_scores[0, opponent]
        rows[row, questions.TURN_TOTAL] = turn_total
        rows[row, questions.ROLLS] = game["rolls"] + row
        rows[row, questions.NEW_TURNS] = 0
        rows[row, questions.COIN] = _coin(random)
        row += 1


# Luck


@inlined
def _random(seed: int, game_number: int, number: int) -> np.uint64:
    """Return a game's nth random number, by SplitMix64 (Steele, Lea and Flood, 2014).

    Its top half makes a roll. Its spare half makes a sampler's whole turn, or the coin that
    settles the answer after that roll.
    """
    bits = u64(seed) + u64(game_number << 40 | number) * u64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> u64(30)) * u64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> u64(27)) * u64(0x94D049BB133111EB)
    return bits ^ bits >> u64(31)


@inlined
def _spare_half(random: np.uint64) -> np.int64:
    return np.int64(random & u64(0xFFFF_FFFF))


@inlined
def _coin(random: np.uint64) -> int:
    """Return a number from 1 to MAX_COIN."""
    return int(_spare_half(random) >> 2) + 1


@bare_kernel
def _latest_coin(block: Block, game: np.void) -> int:
    """Return the coin that came with the roll that has just been made."""
    return _coin(_random(block.seed, game["number"], game["randoms_used"] - 1))


@bare_kernel
def _roll(block: Block, random: np.uint64) -> int:
    """Return the outcome of one roll."""
    top_half = np.int64(random >> u64(32))
    passed = 0
    for face in range(len(block.outcomes) - 1):
        passed += top_half >= block.cutoffs[face]  # Counting needs no branch to be guessed.
    return int(block.outcomes[passed])


@bare_kernel
def _is_in_second_layer(block: Block, game: np.void) -> bool:
    """Say which layer of a sampler this turn is in. pig/decisions.py explains them."""
    if len(block.samplers) == 2:
        return _seat(block, game) == 1
    return _nobody_follows(block, game)


@bare_kernel
def _sampled_turn(block: Block, game: np.void, random: np.uint64) -> int:
    """Return what a whole turn does to the mover's score. `Sampler` explains the layout."""
    mover, spare = game["mover"], _spare_half(random)
    scores = game["scores"][mover] * block.width + _opponent_score(block, game)
    if block.samplers[mover, LAYER_OFFSET] and _is_in_second_layer(block, game):
        scores += block.samplers[mover, LAYER_OFFSET]
    offset = block.offsets[block.samplers[mover, FIRST_OFFSET] + scores]
    slot = spare >> (32 - block.samplers[mover, BITS])
    entry = block.entries[block.samplers[mover, FIRST_ENTRY] + offset + slot]
    cutoff = entry >> u64(32)
    change = entry if u64(spare) < cutoff else entry >> u64(16)
    return int(np.int64(np.int16(change)))  # Its lowest 16 bits, which have a sign.
