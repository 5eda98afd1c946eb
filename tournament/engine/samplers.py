"""Samplers: turn tables in a form that gives a whole turn's result for one random number."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tournament.engine.compiling import inlined, kernel
from tournament.engine.ndarrays import Floats, Integers
from tournament.engine.turns import GAIN, LOWEST, START, STOP, WIN, WIPE, TurnTable
from tournament.pig.decisions import UNREACHED
from tournament.pig.rules import MAX_GOAL, Rules, has_ceiling, opponent_limit, turn_limit

# What a sampler gives for these two outcomes. They are enough to win, or lose all, at any score.
WINNING_POINTS = MAX_GOAL
WIPING_POINTS = -MAX_GOAL

MAX_PAIRS_OF_PLANS = 2**18
MAX_SLOTS = 2**15  # Any more, made for a single block of games, cost more than they save.
# The smallest chance that can be divided by, and the result multiplied by a row's slots.
SMALLEST_DIVISOR = np.finfo(float).tiny * 2**12

u32, u64 = np.uint32, np.uint64


class Sampler(NamedTuple):
    """Alias tables (Walker, 1977): each row has 2**bits equally likely slots.

    The top bits of a 32-bit random number pick a slot. Its entry is cutoff << 32 | alias << 16 |
    points: a number below the cutoff scores the points, and any other scores the alias.
    """

    offsets: Integers  # Where the row begins, laid out as `Decisions.index` is.
    entries: Integers
    bits: int
    after_lost_turn: int = 0  # Added to the offset if the opponent has just banked nothing.


def sampler_of(table: TurnTable) -> Sampler:
    """Make a sampler with a row for each of the table's plans."""
    plans = np.arange(len(table.ends))
    return _sampler(table, table.index.ravel(), plans, np.ones(len(plans)), _bits_for(table))


def layer_offset(sampler: Sampler, rules: Rules) -> int:
    """Return where the second layer starts in its offsets, which is 0 if it has only one."""
    return len(sampler.offsets) - rules.goal * opponent_limit(rules)


def plays_usual_game(samplers: Sequence[Sampler], rules: Rules) -> bool:
    """Say whether turns depend on two scores alone, and the first to reach the goal wins."""
    return not has_ceiling(rules) and not any(layer_offset(each, rules) for each in samplers)


def without_idle_rounds(
    first: TurnTable, second: TurnTable, rules: Rules
) -> tuple[Sampler, Sampler] | None:
    """Make samplers that skip the rounds in which both players lose their turn: two in five.

    Such a round changes nothing, so the winners are distributed exactly as before. But turns go
    uncounted, so this gives None if a game might reach the turn limit, or if it would not pay.
    """
    if rules.roll.lose_all or len(first.ends) * len(second.ends) > MAX_PAIRS_OF_PLANS:
        return None
    rounds = _rounds(first, second)
    first_bits, second_bits = _bits_for(first), _bits_for(second)
    slots = (len(rounds.first_plans) << first_bits) + (2 * len(second.ends) << second_bits)
    if slots > MAX_SLOTS or _might_reach_limit(first, second, float(rounds.scoring.min()), rules):
        return None
    # The first player's turn is sampled given that somebody scores in this round.
    leading = _sampler(first, rounds.kind_at, rounds.first_plans, 1 / rounds.scoring, first_bits)
    return leading, _following_sampler(second, second_bits)


class _Rounds(NamedTuple):
    """The kinds of round in a pairing. There is one for each two plans that meet."""

    kind_at: Integers  # At first player's score * goal + second player's score.
    first_plans: Integers  # For each kind, the first player's plan.
    scoring: Floats  # For each kind, the chance that somebody scores.


def _rounds(first: TurnTable, second: TurnTable) -> _Rounds:
    second_plan_count = len(second.ends)
    pair_at = (first.index * u32(second_plan_count) + second.index.T).ravel()
    pairs = np.flatnonzero(np.bincount(pair_at))  # Several times quicker than np.unique.
    kind_of_pair = np.zeros(pairs[-1] + 1, u32)
    kind_of_pair[pairs] = np.arange(len(pairs))

    first_plans, second_plans = np.divmod(pairs, second_plan_count)
    first_scores, second_scores = first.ends[first_plans, GAIN], second.ends[second_plans, GAIN]
    either_scores = first_scores + second_scores - first_scores * second_scores
    occurs = (first_plans != UNREACHED) & (second_plans != UNREACHED)
    return _Rounds(kind_of_pair[pair_at], first_plans, np.where(occurs, either_scores, 1))


def _following_sampler(table: TurnTable, bits: int) -> Sampler:
    """Give each plan two rows: its usual one, and one in which it scores since nobody else has."""
    plan_count = len(table.ends)
    scales = np.ones((plan_count, 2))
    scales[:, 1] /= np.maximum(table.ends[:, GAIN], SMALLEST_DIVISOR)
    plans = np.arange(plan_count).repeat(2)
    sampler = _sampler(table, table.index.ravel() * u32(2), plans, scales.ravel(), bits)
    return sampler._replace(after_lost_turn=1 << bits)


def _might_reach_limit(first: TurnTable, second: TurnTable, scoring: float, rules: Rules) -> bool:
    """Say whether over 1 game in 10**13 might, given a round's least chance of scoring."""
    needed = _most_scoring_turns(first, rules.goal) + _most_scoring_turns(second, rules.goal)
    expected = turn_limit(rules) // 2 * scoring
    # By Chernoff's bound, falling short by d has a chance below exp(-d**2 / (2 * expected)).
    return bool(expected - needed < np.sqrt(60 * expected))


def _most_scoring_turns(table: TurnTable, goal: int) -> int:
    """Return how many scoring turns are sure to reach the goal."""
    lowest_banks = table.spans[:, LOWEST]
    least_banked = int(lowest_banks[lowest_banks > 0].min(initial=goal))
    return goal // least_banked + 1


def _bits_for(table: TurnTable) -> int:
    """Return the fewest bits that give a slot to every outcome of any one plan."""
    amounts_before = np.concatenate([[0], np.cumsum(table.banks > 0)])
    amounts = amounts_before[table.spans[:, STOP]] - amounts_before[table.spans[:, START]]
    wins_and_wipes = np.count_nonzero(table.ends[:, [WIN, WIPE]] > 0, axis=1)
    most_outcomes = int((amounts + wins_and_wipes).max()) + 1  # A lost turn always has a slot.
    return max(1, (most_outcomes - 1).bit_length())


def _sampler(
    table: TurnTable, row_at: Integers, plans: Integers, scales: Floats, bits: int
) -> Sampler:
    """Make a row for each of `plans`, in which scoring is `scales` times as likely as usual."""
    entries = np.zeros((len(plans), 1 << bits), u64)
    _fill_entries(table, plans, scales, entries)
    return Sampler(row_at << u32(bits), entries.ravel(), bits)


@kernel
def _fill_entries(table: TurnTable, plans: Integers, scales: Floats, entries: Integers) -> None:
    rows, slots = entries.shape
    points = np.zeros(slots, np.int64)
    weights = np.zeros(slots)
    aliases = np.zeros(slots, np.int64)
    numbers_per_slot = 2**32 // slots
    for row in range(rows):
        _list_outcomes(table, plans[row], scales[row], points, weights)
        _choose_aliases(weights, aliases)
        for slot in range(slots):
            cutoff = int((slot + min(weights[slot], 1.0)) * numbers_per_slot + 0.5)
            both_points = (points[aliases[slot]] & 0xFFFF) << 16 | points[slot] & 0xFFFF
            entries[row, slot] = u64(min(cutoff, 2**32 - 1)) << u64(32) | u64(both_points)


@inlined
def _list_outcomes(
    table: TurnTable, plan: int, scale: float, points: Integers, weights: Floats
) -> None:
    """Give each outcome of `plan` a slot, with weights that average 1.

    Those that change a score become `scale` times as likely, at the expense of a lost turn.
    """
    slots, ends = len(points), table.ends[plan]
    for slot in range(slots):
        points[slot] = 0
        weights[slot] = 0.0
    weights[0] = slots * max(0.0, 1 - scale * (ends[GAIN] + ends[WIPE]))  # The lost turn.
    slot = 1
    start, stop = np.int64(table.spans[plan, START]), np.int64(table.spans[plan, STOP])
    for bank in range(start, stop):
        if table.banks[bank] > 0:
            points[slot] = table.spans[plan, LOWEST] + bank - start
            weights[slot] = slots * scale * table.banks[bank]
            slot += 1
    for end, change in ((WIN, WINNING_POINTS), (WIPE, WIPING_POINTS)):
        if ends[end] > 0:
            points[slot] = change
            weights[slot] = slots * scale * ends[end]
            slot += 1


@inlined
def _choose_aliases(weights: Floats, aliases: Integers) -> None:
    """Top up each slot that weighs under 1 from a heavy one, which becomes its alias."""
    slots = len(weights)
    for slot in range(slots):
        aliases[slot] = slot
    heavy = 0
    for slot in range(slots):
        light = slot
        # The heavy slot may become light in turn. If it has been passed already, mend it now.
        while light <= slot and weights[light] < 1 and aliases[light] == light:
            while heavy < slots and weights[heavy] < 1:
                heavy += 1
            if heavy == slots:  # Only rounding is left.
                break
            aliases[light] = heavy
            weights[heavy] -= 1 - weights[light]
            light = heavy
