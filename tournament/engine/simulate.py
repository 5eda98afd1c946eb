"""Simulated games between samplers, at one random number for each turn.

There are three kernels. `_play_two` and `_play_many` play the usual game, and `_play_to_the_end`
plays any other. Each takes a turn in the same way: it finds the sampler's row for the two scores,
picks an entry in that row by a random number, and adds the entry's points to the mover's score.

Many games run side by side in *lanes*. Each lane plays a fixed number of games, since taking the
first games to finish would favour short ones.

The kernels are written so that the compiler can use vector instructions, which is where their speed
comes from. That is why each phase is its own short loop over the lanes, why every sum is cast back
to 32 bits, and why they compute with booleans instead of branching.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from tournament.engine.compiling import bare_kernel, inlined, kernel
from tournament.engine.ndarrays import Floats, Integers
from tournament.engine.samplers import Sampler, layer_offset, plays_usual_game
from tournament.pig.rules import MAX_PLAYERS, NEVER, Rules, end_of_game, opponent_limit, turn_limit

LANES = 128
MAX_TURNS_PER_BLOCK = 2**30
# A lane's *place* holds the number of its row, and in so many low bits its slot within that row.
# One number is quicker to fetch than two.
SLOT_BITS = 12
TURNS_BETWEEN_CHECKS = 32  # A lane that is done counts no more games, so it may run on a little.

i32, u32, u64 = np.int32, np.uint32, np.uint64


class Simulated(NamedTuple):
    wins: int  # The first player's.
    stopped: int  # The games that reached the turn limit.
    tied: int = 0


class AtSeatings(NamedTuple):
    """How the games in some seatings ended. Each array has a row for each seating."""

    wins: Integers  # By seat.
    tie_shares: Floats  # By seat. A tie among k players gives each 1 / k.
    tied: Integers  # The games that are neither won nor tied were stopped.

    @classmethod
    def before_play(cls, seatings: Integers) -> Self:
        shape = seatings.shape
        return cls(np.zeros(shape, np.int64), np.zeros(shape), np.zeros(len(seatings), np.int64))


class _Ending(NamedTuple):
    """What `_play_to_the_end` needs of the rules."""

    goal: int
    width: int  # As in Decisions.
    closing_turns: Integers
    max_rounds: int


def games_per_block(rules: Rules) -> int:
    """Return the games for one kernel call: so few that it is short even if none of them ends."""
    games_per_lane = MAX_TURNS_PER_BLOCK // turn_limit(rules) // LANES
    return games_per_lane * LANES


def simulate(first: Sampler, second: Sampler, rules: Rules, games: int, seed: int) -> Simulated:
    """Play `games` between two players, with `first` always moving first."""
    if not plays_usual_game([first, second], rules):
        ended = simulate_seatings([first, second], np.array([[0, 1]]), rules, games, seed)
        tied = int(ended.tied[0])
        return Simulated(int(ended.wins[0, 0]), games - int(ended.wins.sum()) - tied, tied)
    end = end_of_game(rules)
    max_rounds = end.turn_limit // 2
    return Simulated(*_play_two(first, second, end.goal, max_rounds, games, _generators(seed)))


def simulate_seatings(
    sides: Sequence[Sampler], seatings: Integers, rules: Rules, games: int, seed: int
) -> AtSeatings:
    """Play `games` in each seating."""
    end = end_of_game(rules)
    max_rounds = end.turn_limit // len(sides)
    generators = _generators(seed)
    ended = AtSeatings.before_play(seatings)
    # Numba would compile the kernel again for each length of tuple.
    padded = (*sides, *[sides[0]] * (MAX_PLAYERS - len(sides)))
    if plays_usual_game(sides, rules):
        _play_many(padded, seatings, end.goal, max_rounds, games, generators, ended.wins)
    else:
        ending = _Ending(end.goal, opponent_limit(rules), np.array(end.closing_turns), max_rounds)
        layers = np.array([layer_offset(side, rules) for side in sides])
        _play_to_the_end(padded, layers, seatings, ending, games, generators, ended)
    return ended


def _generators(seed: int) -> Integers:
    """Seed a random number generator for each lane. Each has three words of state."""
    return np.random.SeedSequence(seed).generate_state(3 * LANES)


@kernel
def _play_two(
    first: Sampler, second: Sampler, goal: int, max_rounds: int, games: int, generators: Integers
) -> tuple[int, int]:
    """Return the first player's wins, and the games that were stopped."""
    first_scores = np.zeros(LANES, i32)
    second_scores = np.zeros(LANES, i32)
    rounds = np.zeros(LANES, i32)
    wins = np.zeros(LANES, i32)
    stopped = np.zeros(LANES, i32)
    games_left = np.zeros(LANES, i32)
    randoms, changes = np.zeros(LANES, u32), np.zeros(LANES, i32)
    places, entries = np.zeros(LANES, u32), np.zeros(LANES, u64)
    _share_out(games, games_left)
    target, limit = i32(goal), i32(max_rounds)
    turn = u32(0)
    while True:
        _next_randoms(generators, turn, randoms)
        _take_turns(
            first, u32(goal), first_scores, second_scores, randoms, changes, places, entries
        )
        _next_randoms(generators, u32(turn + 1), randoms)
        _take_turns(
            second, u32(goal), second_scores, first_scores, randoms, changes, places, entries
        )
        turn = u32(turn + 2)
        for lane in range(LANES):
            counts = games_left[lane] > 0
            rounds_played = i32(rounds[lane] + 1)
            # Reading each score once, before anything is stored, makes this loop much faster.
            first_score, second_score = first_scores[lane], second_scores[lane]
            first_won = first_score >= target
            is_decided = first_won | (second_score >= target)
            is_over = is_decided | (rounds_played >= limit)
            wins[lane] += first_won & counts
            stopped[lane] += is_over & (not is_decided) & counts
            games_left[lane] -= is_over
            first_scores[lane] = i32(0) if is_over else first_score
            second_scores[lane] = i32(0) if is_over else second_score
            rounds[lane] = i32(0) if is_over else rounds_played
        if turn % TURNS_BETWEEN_CHECKS == 0 and not _any_left(games_left):
            return _total(wins), _total(stopped)


@kernel
def _play_many(
    sides: tuple[Sampler, ...],
    seatings: Integers,
    goal: int,
    max_rounds: int,
    games: int,
    generators: Integers,
    wins: Integers,
) -> None:
    """Add up `wins` at [seating, seat]. Each turn is played against the highest other score."""
    seats = seatings.shape[1]
    scores = np.zeros((seats, LANES), i32)
    opponent_scores = np.zeros(LANES, i32)
    rounds = np.zeros(LANES, i32)
    games_left = np.zeros(LANES, i32)
    is_over = np.zeros(LANES, i32)
    randoms, changes = np.zeros(LANES, u32), np.zeros(LANES, i32)
    places, entries = np.zeros(LANES, u32), np.zeros(LANES, u64)
    turn = u32(0)
    for seating in range(len(seatings)):
        scores[:] = 0
        rounds[:] = 0
        _share_out(games, games_left)
        while True:
            for seat in range(seats):
                _find_highest_other(scores, seat, opponent_scores)
                _next_randoms(generators, turn, randoms)
                player = sides[seatings[seating, seat]]
                _take_turns(
                    player,
                    u32(goal),
                    scores[seat],
                    opponent_scores,
                    randoms,
                    changes,
                    places,
                    entries,
                )
                turn = u32(turn + 1)
            _count_wins(scores, i32(goal), games_left, is_over, wins[seating])
            _end_round(scores, max_rounds, rounds, games_left, is_over)
            if not _any_left(games_left):
                break


@kernel
def _play_to_the_end(
    sides: tuple[Sampler, ...],
    layer_offsets: Integers,
    seatings: Integers,
    ending: _Ending,
    games: int,
    generators: Integers,
    ended: AtSeatings,
) -> None:
    """Play as `_play_many` does, but with any layers and closing turns, which is slower.

    A game's `turns_left` starts at NEVER, and goes down by one with each turn. When somebody banks
    the goal, it drops to that seat's closing turns. So with two players and a last turn, it might
    go NEVER, NEVER - 1, NEVER - 2, 1, 0. At 0 the game is over. If it gets down to `at_turn_limit`
    instead, nobody has banked the goal in time, and the game is stopped.
    """
    seats = seatings.shape[1]
    scores = np.zeros((seats, LANES), i32)
    turns_left = np.zeros(LANES, i32)
    games_left, is_over = np.zeros(LANES, i32), np.zeros(LANES, i32)
    highest, leaders = np.zeros(LANES, i32), np.zeros(LANES, i32)
    randoms, places, entries = np.zeros(LANES, u32), np.zeros(LANES, u32), np.zeros(LANES, u64)
    at_turn_limit = i32(NEVER - ending.max_rounds * seats)
    turn = u32(0)
    for seating in range(len(seatings)):
        scores[:] = 0
        turns_left[:] = NEVER
        _share_out(games, games_left)
        while _any_left(games_left):
            for seat in range(seats):
                side = seatings[seating, seat]
                _find_highest_other(scores, seat, highest)
                _find_places(ending, layer_offsets[side], scores, seat, highest, places)
                _next_randoms(generators, turn, randoms)
                _look_up(sides[side], places, randoms, entries)
                _end_turns(ending, seat, entries, randoms, scores[seat], turns_left)
                turn = u32(turn + 1)
            for lane in range(LANES):
                is_over[lane] = (turns_left[lane] == 0) & (games_left[lane] > 0)
            _count_results(scores, is_over, highest, leaders, ended, seating)
            _restart_finished(scores, turns_left, at_turn_limit, games_left, is_over)


@bare_kernel
def _find_places(
    ending: _Ending,
    layer_offset: int,
    scores: Integers,
    seat: int,
    opponent_scores: Integers,
    places: Integers,
) -> None:
    """Find each lane's place in a sampler's offsets. Even a game that is over must have one."""
    seats = len(scores)
    own_scores, next_scores = scores[seat], scores[(seat + 1) % seats]
    # pig/decisions.py says what the second layer is for. It applies once the next to move has
    # this score, where 0 means always.
    if seats == 2:  # It is for the second seat.
        second_from = i32(0 if seat else NEVER)
    else:  # It is for a turn after which nobody need move.
        second_from = i32(ending.goal if ending.closing_turns[seat] else 0)
    top_score, top_opponent = i32(ending.goal - 1), i32(ending.width - 1)
    width, second_layer = i32(ending.width), i32(layer_offset)
    for lane in range(LANES):
        layer = second_layer if next_scores[lane] >= second_from else i32(0)
        row = i32(min(own_scores[lane], top_score) * width)
        places[lane] = u32(layer + row + min(opponent_scores[lane], top_opponent))


@bare_kernel
def _look_up(player: Sampler, places: Integers, randoms: Integers, entries: Integers) -> None:
    shift = u32(32 - player.bits) & u32(31)
    for lane in range(LANES):
        entries[lane] = player.entries[u32(player.offsets[places[lane]] + (randoms[lane] >> shift))]


@bare_kernel
def _end_turns(
    ending: _Ending,
    seat: int,
    entries: Integers,
    randoms: Integers,
    scores: Integers,
    turns_left: Integers,
) -> None:
    """Change the mover's scores as the entries say, in the games that have a turn left."""
    goal, closing_turns = i32(ending.goal), i32(ending.closing_turns[seat])
    for lane in range(LANES):
        both_points, cutoff = u32(entries[lane]), u32(entries[lane] >> u64(32))
        points = _points_drawn(both_points, cutoff, randoms[lane])
        change = points if turns_left[lane] > 0 else i32(0)
        score = max(i32(scores[lane] + change), i32(0))
        scores[lane] = score
        left = max(i32(turns_left[lane] - 1), i32(0))
        turns_left[lane] = min(left, closing_turns) if score >= goal else left


@bare_kernel
def _count_results(
    scores: Integers,
    is_over: Integers,
    highest: Integers,
    leaders: Integers,
    ended: AtSeatings,
    seating: int,
) -> None:
    """Add the games that are over to `ended`. `highest` and `leaders` are room to work in."""
    _find_highest_other(scores, -1, highest)
    leaders[:] = 0
    for seat in range(len(scores)):
        seat_scores = scores[seat]
        for lane in range(LANES):
            leaders[lane] += is_over[lane] & i32(seat_scores[lane] == highest[lane])
    for seat in range(len(scores)):
        seat_scores = scores[seat]
        won = i32(0)
        for lane in range(LANES):
            won = i32(won + ((leaders[lane] == 1) & (seat_scores[lane] == highest[lane])))
        ended.wins[seating, seat] += won
    tied = i32(0)
    for lane in range(LANES):
        tied = i32(tied + (leaders[lane] > 1))
    if tied:  # That is rare, so it need not use vectors.
        ended.tied[seating] += tied
        for lane in range(LANES):
            for seat in range(len(scores)):
                if leaders[lane] > 1 and scores[seat, lane] == highest[lane]:
                    ended.tie_shares[seating, seat] += 1 / leaders[lane]


@bare_kernel
def _restart_finished(
    scores: Integers,
    turns_left: Integers,
    at_turn_limit: np.int32,
    games_left: Integers,
    is_over: Integers,
) -> None:
    """Start a new game wherever one has ended, or has reached the turn limit."""
    for lane in range(LANES):
        is_over[lane] = (turns_left[lane] == 0) | (turns_left[lane] == at_turn_limit)
        turns_left[lane] = i32(NEVER) if is_over[lane] else turns_left[lane]
        games_left[lane] -= is_over[lane]
    for seat in range(len(scores)):
        seat_scores = scores[seat]
        for lane in range(LANES):
            seat_scores[lane] = i32(0) if is_over[lane] else seat_scores[lane]


@inlined
def _next_randoms(generators: Integers, counter: np.uint32, randoms: Integers) -> None:
    """Advance each lane's own SFC32 generator (C. Doty-Humphrey, PractRand)."""
    for lane in range(LANES):
        a, b, c = generators[lane], generators[LANES + lane], generators[2 * LANES + lane]
        random = u32(a + b + counter)
        randoms[lane] = random
        generators[lane] = b ^ (b >> u32(9))
        generators[LANES + lane] = c + u32(c << u32(3))
        generators[2 * LANES + lane] = u32(u32(c << u32(21)) | (c >> u32(11))) + random


@inlined
def _take_turns(
    player: Sampler,
    goal: np.uint32,
    scores: Integers,
    opponent_scores: Integers,
    randoms: Integers,
    changes: Integers,
    places: Integers,
    entries: Integers,
) -> None:
    """Play one turn in every lane, changing `scores`. `Sampler` explains its entries.

    `changes` is what the last turn did to its player's score, and is filled in for this one.
    `places` and `entries` are only room to work in.
    """
    offsets, all_entries, bits, after_lost_turn = player
    shift = u32(32 - bits) & u32(31)  # The mask tells the compiler that the shift is in range.
    second_row = u32(after_lost_turn)
    highest_score = i32(goal - 1)
    for lane in range(LANES):
        # Where the game has just been won, this turn is ignored, but must stay within the table.
        opponent_score = u32(min(opponent_scores[lane], highest_score))
        both_scores = u32(u32(scores[lane]) * goal + opponent_score)
        # A sampler that skips idle rounds has a second row, for when the opponent banked nothing.
        slot = u32(randoms[lane] >> shift) | u32(second_row if changes[lane] == 0 else 0)
        places[lane] = u32(both_scores << u32(SLOT_BITS)) | slot
    for lane in range(LANES):  # The one loop that cannot use vectors. Half the time goes here.
        place = places[lane]
        offset = offsets[place >> u32(SLOT_BITS)]
        entries[lane] = all_entries[u32(offset + (place & u32(2**SLOT_BITS - 1)))]
    halves = entries.view(u32)
    for lane in range(LANES):
        both_points, cutoff = halves[2 * lane], halves[2 * lane + 1]
        change = _points_drawn(both_points, cutoff, randoms[lane])
        changes[lane] = change
        scores[lane] = max(i32(scores[lane] + change), i32(0))


@inlined
def _points_drawn(both_points: np.uint32, cutoff: np.uint32, random: np.uint32) -> np.int32:
    """Choose one of an entry's two results: its low 16 bits if `random` is below the cutoff."""
    # Put the chosen bits on top, so that shifting them down keeps their sign.
    on_top = i32(both_points << u32(16) if random < cutoff else both_points)
    return i32(on_top >> i32(16))


@bare_kernel
def _find_highest_other(scores: Integers, seat: int, highest: Integers) -> None:
    """Fill `highest` with each lane's best score, apart from that of `seat`."""
    highest[:] = 0
    for other in range(len(scores)):
        if other != seat:
            theirs = scores[other]
            for lane in range(LANES):
                highest[lane] = max(highest[lane], theirs[lane])


@bare_kernel
def _count_wins(
    scores: Integers, goal: np.int32, games_left: Integers, is_over: Integers, wins: Integers
) -> None:
    """Mark the games that were won in this round, and add them to each seat's `wins`."""
    is_over[:] = 0
    for seat in range(len(scores)):  # The round was played to its end, but the earliest has won.
        seat_scores = scores[seat]
        won = i32(0)
        for lane in range(LANES):
            has_goal = seat_scores[lane] >= goal
            won = i32(won + (has_goal & (is_over[lane] == 0) & (games_left[lane] > 0)))
            is_over[lane] |= has_goal
        wins[seat] += won


@bare_kernel
def _end_round(
    scores: Integers, max_rounds: int, rounds: Integers, games_left: Integers, is_over: Integers
) -> None:
    """Stop the games that have reached the limit, and start a new game wherever one is over."""
    for lane in range(LANES):
        is_over[lane] |= rounds[lane] + 1 >= max_rounds
        rounds[lane] = i32(0) if is_over[lane] else i32(rounds[lane] + 1)
        games_left[lane] -= is_over[lane]
    for seat in range(len(scores)):
        seat_scores = scores[seat]
        for lane in range(LANES):
            seat_scores[lane] = i32(0) if is_over[lane] else seat_scores[lane]


@inlined
def _share_out(games: int, games_left: Integers) -> None:
    """Divide the games among the lanes as evenly as they go."""
    for lane in range(LANES):
        games_left[lane] = (games + lane) // LANES


@bare_kernel
def _any_left(games_left: Integers) -> bool:
    any_left = False
    for lane in range(LANES):
        any_left |= games_left[lane] > 0
    return any_left


@inlined
def _total(counts: Integers) -> int:
    """Add up the lanes' counts. `counts.sum()` would take numba longer to compile."""
    total = 0
    for lane in range(LANES):
        total += counts[lane]
    return total
