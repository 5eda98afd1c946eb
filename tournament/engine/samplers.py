"""Turn tables in the form that the simulator draws from."""

from typing import NamedTuple

import numpy as np

from tournament.engine.compiling import inlined, kernel
from tournament.engine.ndarrays import Floats, Integers
from tournament.engine.turns import GAIN, LOWEST, START, STOP, WIN, WIPE, TurnTable
from tournament.pig.rules import MAX_GOAL, Rules, turn_limit

MAX_PAIRS_OF_PLANS = 2**18
MAX_SLOTS = 2**15  # Any more, made for a single block of games, cost more than they save.

u32, u64 = np.uint32, np.uint64


class Sampler(NamedTuple):
    """Alias tables (Walker, 1977): each row has 2**bits equally likely slots.

    The top bits of a 32-bit draw pick a slot. Its entry is cutoff << 32 | alias << 16 | points:
    a draw below the cutoff scores the points, and any other the alias.
    """

    offsets: Integers  # Where the row begins, at score * goal + opponent_score.
    entries: Integers
    bits: int
    after_lost_turn: int = 0  # Added to the offset if the opponent has just banked nothing.


def sampler(table: TurnTable) -> Sampler:
    plans = np.arange(len(table.ends))
    return _sampler(table, table.index.ravel(), plans, np.ones(len(plans)), _bits(table))


def without_idle_rounds(
    first: TurnTable, second: TurnTable, rules: Rules
) -> tuple[Sampler, Sampler] | None:
    """Samplers that skip the rounds in which both players lose their turn: two in five.

    Such a round changes nothing, so the winners are distributed exactly as before. But turns go
    uncounted, so this gives None if a game might reach the turn limit, or if it would not pay.
    """
    second_plans = len(second.ends)
    if rules.roll.lose_all or len(first.ends) * second_plans > MAX_PAIRS_OF_PLANS:
        return None
    pair_at = (first.index * u32(second_plans) + second.index.T).ravel()
    pairs = np.flatnonzero(np.bincount(pair_at))
    a, b = np.divmod(pairs, second_plans)
    x, y, occurs = first.ends[a, GAIN], second.ends[b, GAIN], (a > 0) & (b > 0)
    change = np.where(occurs, x + y - x * y, 1)
    a_bits, b_bits = _bits(first), _bits(second)
    slots = (len(pairs) << a_bits) + (2 * second_plans << b_bits)
    if slots > MAX_SLOTS or _might_reach_the_limit(first, second, change.min(), rules):
        return None
    # The first player's turn, given that somebody scores in this round.
    row_of = np.zeros(pairs[-1] + 1, u32)
    row_of[pairs] = np.arange(len(pairs))
    leading = _sampler(first, row_of[pair_at], a, 1 / change, a_bits)
    # The second's has two rows for each plan: as usual, and given that it scores.
    scales = np.ones((second_plans, 2))
    scales[:, 1] /= np.maximum(second.ends[:, GAIN], np.finfo(float).tiny * 2**12)
    plans = np.arange(second_plans).repeat(2)
    following = _sampler(second, second.index.ravel() * u32(2), plans, scales.ravel(), b_bits)
    return leading, following._replace(after_lost_turn=1 << b_bits)


def _might_reach_the_limit(
    first: TurnTable, second: TurnTable, change: float, rules: Rules
) -> bool:
    """By Chernoff's bound, with a chance above 1e-13, if any round scores with chance `change`."""
    lowest = (
        t.spans[t.spans[:, LOWEST] > 0, LOWEST].min(initial=rules.goal) for t in (first, second)
    )
    needed = sum(rules.goal // int(points) + 1 for points in lowest)  # Scoring rounds, at most.
    expected = turn_limit(rules) // 2 * change
    return bool(expected - needed < np.sqrt(60 * expected))


def _bits(table: TurnTable) -> int:
    banked = np.concatenate([[0], np.cumsum(table.banks > 0)])
    outcomes = banked[table.spans[:, STOP]] - banked[table.spans[:, START]]
    outcomes += 1 + (table.ends[:, WIN] > 0) + (table.ends[:, WIPE] > 0)
    return max(1, int(outcomes.max() - 1).bit_length())


def _sampler(
    table: TurnTable, rows: Integers, plans: Integers, scales: Floats, bits: int
) -> Sampler:
    entries = np.zeros((len(plans), 1 << bits), u64)
    _fill_slots(table, plans, scales, entries)
    return Sampler(rows << u32(bits), entries.ravel(), bits)


@kernel
def _fill_slots(table: TurnTable, plans: Integers, scales: Floats, entries: Integers) -> None:
    slots = entries.shape[1]
    points, alias = np.zeros(slots, np.int64), np.zeros(slots, np.int64)
    weights = np.zeros(slots)
    for row in range(len(entries)):
        _list_outcomes(table, plans[row], scales[row], points, weights)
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
            entries[row, slot] = u64(cutoff) << u64(32) | u64(scores)


@inlined
def _list_outcomes(
    table: TurnTable, plan: int, scale: float, points: Integers, weights: Floats
) -> None:
    """Give each outcome of `plan` a slot, with weights that average 1.

    Those that change a score become `scale` times as likely, at the expense of a lost turn.
    """
    slots, ends = len(points), table.ends[plan]
    for slot in range(slots):
        points[slot], weights[slot] = 0, 0.0
    weights[0] = slots * max(0.0, 1 - scale * (ends[GAIN] + ends[WIPE]))
    slot, start = 1, np.int64(table.spans[plan, START])
    for k in range(start, np.int64(table.spans[plan, STOP])):
        if table.banks[k] > 0:
            points[slot] = table.spans[plan, LOWEST] + k - start
            weights[slot] = slots * scale * table.banks[k]
            slot += 1
    for end, change in ((WIN, MAX_GOAL), (WIPE, -MAX_GOAL)):
        if ends[end] > 0:
            points[slot], weights[slot] = change, slots * scale * ends[end]
            slot += 1
