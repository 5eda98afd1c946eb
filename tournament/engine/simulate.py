"""Simulated games between two turn tables, at one random draw per turn.

Many games run side by side in lanes, one short loop per phase, so that the compiler can use
vector instructions. Each lane plays a fixed number of games: taking the first games to finish
would favour short ones.
"""

from typing import NamedTuple

import numpy as np

from tournament.engine.compiling import Floats, Integers, inlined, kernel
from tournament.engine.turns import GAIN, LOWEST, START, STOP, WIN, WIPE, TurnTable
from tournament.pig.rules import MAX_GOAL, Rules, turn_limit

LANES = 128
SLOT_BITS = 12  # A lane's slot and its two scores share 32 bits, which saves a load.

i16, i32, u32, u64 = np.int16, np.int32, np.uint32, np.uint64


class Sampler(NamedTuple):
    """A turn table as alias tables (Walker, 1977): each plan has 2**bits equally likely slots.

    The top bits of a 32-bit draw pick a slot. Its entry is cutoff << 32 | alias << 16 | points:
    a draw below the cutoff scores the points, and any other the alias.
    """

    offsets: Integers  # Where the slots begin, at score * goal + opponent_score.
    entries: Integers
    bits: int


def sampler(table: TurnTable) -> Sampler:
    banked = np.concatenate([[0], np.cumsum(table.banks > 0)])
    outcomes = banked[table.spans[:, STOP]] - banked[table.spans[:, START]]
    outcomes += 1 + (table.ends[:, WIN] > 0) + (table.ends[:, WIPE] > 0)
    bits = max(1, int(outcomes.max() - 1).bit_length())
    entries = np.zeros((len(table.ends), 1 << bits), u64)
    _fill_slots(table, entries)
    return Sampler(table.index.ravel() << u32(bits), entries.ravel(), bits)


def games_per_block(rules: Rules) -> int:
    """Games in one kernel call: few enough that it is short even if none of them ends."""
    return 2**30 // turn_limit(rules) // LANES * LANES


def simulate(
    first: Sampler, second: Sampler, rules: Rules, games: int, seed: int
) -> tuple[int, int]:
    """How many of `games` the first player wins, and how many reach the turn limit."""
    state = np.random.SeedSequence(seed).generate_state(3 * LANES)
    return _play(first, second, rules.goal, turn_limit(rules) // 2, games, state)


@kernel
def _fill_slots(table: TurnTable, entries: Integers) -> None:
    slots = entries.shape[1]
    points, alias = np.zeros(slots, np.int64), np.zeros(slots, np.int64)
    weights = np.zeros(slots)
    for plan in range(len(entries)):
        _list_outcomes(table, plan, points, weights)
        # Robin Hood: fill each light slot from a heavy one, which may become light in turn.
        heavy = 0
        for slot in range(slots):
            alias[slot] = slot
        for slot in range(slots):
            light = slot
            while light <= slot and weights[light] < 1 and alias[light] == light:
                while heavy < slots and weights[heavy] < 1:
                    heavy += 1
                if heavy == slots:  # Only rounding is left.
                    break
                alias[light] = heavy
                weights[heavy] -= 1 - weights[light]
                light = heavy
        for slot in range(slots):
            cutoff = min(int((slot + min(weights[slot], 1.0)) * (2**32 // slots) + 0.5), 2**32 - 1)
            scores = (points[alias[slot]] & 0xFFFF) << 16 | points[slot] & 0xFFFF
            entries[plan, slot] = u64(cutoff) << u64(32) | u64(scores)


@inlined
def _list_outcomes(table: TurnTable, plan: int, points: Integers, weights: Floats) -> None:
    """Give each outcome of `plan` a slot, with weights that average 1."""
    slots, ends = len(points), table.ends[plan]
    for slot in range(slots):
        points[slot], weights[slot] = 0, 0.0
    weights[0] = slots * max(0.0, 1 - ends[GAIN] - ends[WIPE])
    slot, start = 1, np.int64(table.spans[plan, START])
    for k in range(start, np.int64(table.spans[plan, STOP])):
        if table.banks[k] > 0:
            points[slot] = table.spans[plan, LOWEST] + k - start
            weights[slot] = slots * table.banks[k]
            slot += 1
    for end, change in ((WIN, MAX_GOAL), (WIPE, -MAX_GOAL)):
        if ends[end] > 0:
            points[slot], weights[slot] = change, slots * ends[end]
            slot += 1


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
    draws: Integers,
    places: Integers,
    picked: Integers,
) -> None:
    """Play one turn in every lane, changing the scores in `own`."""
    offsets, entries, shift, last = (
        player.offsets,
        player.entries,
        u32(32 - player.bits),
        i32(goal - 1),
    )
    for n in range(LANES):
        # Where the game has just been won, this turn is ignored, but must stay within the table.
        scores = u32(u32(own[n]) * goal + u32(min(other[n], last)))
        places[n] = u32(scores << u32(SLOT_BITS)) | u32(draws[n] >> (shift & u32(31)))
    for n in range(LANES):  # The one loop that cannot use vectors. Half of all the time goes here.
        place = places[n]
        picked[n] = entries[u32(offsets[place >> u32(SLOT_BITS)] + (place & u32(2**SLOT_BITS - 1)))]
    halves = picked.view(u32)
    for n in range(LANES):
        both, cutoff = halves[2 * n], halves[2 * n + 1]
        change = i32(i32(both << u32(16) if draws[n] < cutoff else both) >> i32(16))
        own[n] = max(i32(own[n] + change), i32(0))


@kernel
def _play(
    first: Sampler, second: Sampler, goal: int, max_rounds: int, games: int, state: Integers
) -> tuple[int, int]:
    a, b, rounds = np.zeros(LANES, i32), np.zeros(LANES, i32), np.zeros(LANES, i32)
    wins, stopped, left = np.zeros(LANES, i32), np.zeros(LANES, i32), np.zeros(LANES, i32)
    draws, places, picked = np.zeros(LANES, u32), np.zeros(LANES, u32), np.zeros(LANES, u64)
    for n in range(LANES):
        left[n] = (games + n) // LANES
    counter, playing, target, limit = u32(0), True, i32(goal), i32(max_rounds)
    while playing:
        _draw(state, counter, draws)
        _take_turns(first, u32(goal), a, b, draws, places, picked)
        _draw(state, u32(counter + 1), draws)
        _take_turns(second, u32(goal), b, a, draws, places, picked)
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
