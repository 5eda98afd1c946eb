"""Simulated games between turn tables, at one random draw per turn.

Many games run side by side in lanes, one short loop per phase, so that the compiler can use
vector instructions. Each lane plays a fixed number of games: taking the first games to finish
would favour short ones.
"""

from collections.abc import Sequence

import numpy as np

from tournament.engine.compiling import inlined, kernel
from tournament.engine.ndarrays import Integers
from tournament.engine.samplers import Sampler
from tournament.pig.rules import MAX_PLAYERS, Rules, turn_limit

LANES = 128
SLOT_BITS = 12  # A lane's slot and its two scores share 32 bits, which saves a load.

i32, u32, u64 = np.int32, np.uint32, np.uint64


def games_per_block(rules: Rules) -> int:
    """Games in one kernel call: few enough that it is short even if none of them ends."""
    return 2**30 // turn_limit(rules) // LANES * LANES


def simulate(
    first: Sampler, second: Sampler, rules: Rules, games: int, seed: int
) -> tuple[int, int]:
    """How many of `games` the first player wins, and how many reach the turn limit."""
    state = np.random.SeedSequence(seed).generate_state(3 * LANES)
    return _play(first, second, rules.goal, turn_limit(rules) // 2, games, state)


def simulate_seatings(
    sides: Sequence[Sampler], seatings: Integers, rules: Rules, games: int, seed: int
) -> Integers:
    """Play `games` in each seating. Returns the wins at [seating, seat]; the rest were stopped."""
    state = np.random.SeedSequence(seed).generate_state(3 * LANES)
    padded = (*sides, *[sides[0]] * (MAX_PLAYERS - len(sides)))  # One kernel serves every size.
    wins = np.zeros(seatings.shape, np.int64)
    _play_table(padded, seatings, rules.goal, turn_limit(rules) // len(sides), games, state, wins)
    return wins


@inlined
def _draw(state: Integers, counter: np.uint32, draws: Integers) -> None:
    """Advance each lane's own SFC32 generator (C. Doty-Humphrey, PractRand)."""
    for n in range(LANES):
        a, b, c = state[n], state[LANES + n], state[2 * LANES + n]
        draws[n] = draw = u32(a + b + counter)
        state[n] = b ^ (b >> u32(9))
        state[LANES + n] = c + u32(c << u32(3))
        state[2 * LANES + n] = u32(u32(c << u32(21)) | (c >> u32(11))) + draw


@inlined
def _take_turns(
    player: Sampler,
    goal: np.uint32,
    own: Integers,
    other: Integers,
    changes: Integers,
    draws: Integers,
    places: Integers,
    picked: Integers,
) -> None:
    """Play one turn in every lane, changing the scores in `own`."""
    offsets, entries, bits, after_lost_turn = player
    shift, further, last = u32(32 - bits) & u32(31), u32(after_lost_turn), i32(goal - 1)
    for n in range(LANES):
        # Where the game has just been won, this turn is ignored, but must stay within the table.
        scores = u32(u32(own[n]) * goal + u32(min(other[n], last)))
        slot = u32(draws[n] >> shift) | u32(further if changes[n] == 0 else 0)
        places[n] = u32(scores << u32(SLOT_BITS)) | slot
    for n in range(LANES):  # The one loop that cannot use vectors. Half of all the time goes here.
        place = places[n]
        picked[n] = entries[u32(offsets[place >> u32(SLOT_BITS)] + (place & u32(2**SLOT_BITS - 1)))]
    halves = picked.view(u32)
    for n in range(LANES):
        both, cutoff = halves[2 * n], halves[2 * n + 1]
        changes[n] = change = i32(i32(both << u32(16) if draws[n] < cutoff else both) >> i32(16))
        own[n] = max(i32(own[n] + change), i32(0))


@kernel
def _play(
    first: Sampler, second: Sampler, goal: int, max_rounds: int, games: int, state: Integers
) -> tuple[int, int]:
    a, b, rounds = np.zeros(LANES, i32), np.zeros(LANES, i32), np.zeros(LANES, i32)
    wins, stopped, left = np.zeros(LANES, i32), np.zeros(LANES, i32), np.zeros(LANES, i32)
    draws, places, picked = np.zeros(LANES, u32), np.zeros(LANES, u32), np.zeros(LANES, u64)
    changes = np.zeros(LANES, i32)  # What the latest turn did to its player's score.
    for n in range(LANES):
        left[n] = (games + n) // LANES
    counter, playing, target, limit = u32(0), True, i32(goal), i32(max_rounds)
    while playing:
        _draw(state, counter, draws)
        _take_turns(first, u32(goal), a, b, changes, draws, places, picked)
        _draw(state, u32(counter + 1), draws)
        _take_turns(second, u32(goal), b, a, changes, draws, places, picked)
        counter = u32(counter + 2)
        for n in range(LANES):
            won, counts, played = a[n] >= target, left[n] > 0, i32(rounds[n] + 1)
            ended = won | (b[n] >= target)
            over = ended | (played >= limit)
            wins[n] += won & counts
            stopped[n] += over & (not ended) & counts
            left[n] -= over
            a[n], b[n] = i32(0) if over else a[n], i32(0) if over else b[n]
            rounds[n] = i32(0) if over else played
        if counter % 32 == 0:  # Now and then is enough: a lane that is done counts no more games.
            playing = False
            for n in range(LANES):
                playing |= left[n] > 0
    total_wins = total_stopped = 0
    for n in range(LANES):
        total_wins, total_stopped = total_wins + wins[n], total_stopped + stopped[n]
    return total_wins, total_stopped


@kernel
def _play_table(
    sides: tuple[Sampler, ...],
    seatings: Integers,
    goal: int,
    max_rounds: int,
    games: int,
    state: Integers,
    wins: Integers,
) -> None:
    """As `_play`, but each turn is played against the highest of the other scores."""
    seats, counter, target = seatings.shape[1], u32(0), i32(goal)
    scores, highest = np.zeros((seats, LANES), i32), np.zeros(LANES, i32)
    rounds, left, over = np.zeros(LANES, i32), np.zeros(LANES, i32), np.zeros(LANES, i32)
    draws, places, picked = np.zeros(LANES, u32), np.zeros(LANES, u32), np.zeros(LANES, u64)
    changes = np.zeros(LANES, i32)
    for seating in range(len(seatings)):
        scores[:], rounds[:], playing = 0, 0, True
        for n in range(LANES):
            left[n] = (games + n) // LANES
        while playing:
            for seat in range(seats):
                highest[:] = 0
                for other in range(seats):
                    theirs = scores[other]
                    for n in range(LANES if other != seat else 0):
                        highest[n] = max(highest[n], theirs[n])
                _draw(state, counter, draws)
                player, counter = sides[seatings[seating, seat]], u32(counter + 1)
                _take_turns(
                    player, u32(goal), scores[seat], highest, changes, draws, places, picked
                )
            over[:] = 0
            for seat in range(seats):  # The round was played to its end, but the earliest has won.
                own, won = scores[seat], i32(0)
                for n in range(LANES):
                    won = i32(won + ((own[n] >= target) & (over[n] == 0) & (left[n] > 0)))
                    over[n] |= own[n] >= target
                wins[seating, seat] += won
            playing = False
            for n in range(LANES):
                over[n] |= rounds[n] + 1 >= max_rounds
                rounds[n] = i32(0) if over[n] else i32(rounds[n] + 1)
                left[n] -= over[n]
                playing |= left[n] > 0
            for seat in range(seats):
                own = scores[seat]
                for n in range(LANES):
                    own[n] = i32(0) if over[n] else own[n]
