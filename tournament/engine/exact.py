"""The exact chance that one turn table beats another, by a backward sweep over the scores.

The two players are A and B. In arrays, mover 0 is A and mover 1 is B. A *wipe* is a roll that
loses the banked score too.
"""

import numpy as np

from tournament.engine.compiling import inlined, kernel
from tournament.engine.ndarrays import Floats, Integers
from tournament.engine.turns import GAIN, LOWEST, START, STOP, STRIDE, WIN, WIPE, TurnTable
from tournament.pig.rules import Rules
from tournament.support.errors import TournamentError

TOLERANCE = 1e-14
MAX_SWEEPS = 20_000

u64 = np.uint64  # Unsigned indices spare numba its check for negative ones.


def values_buffer(rules: Rules) -> Floats:
    """Make the array that a sweep fills. Its rows are padded, as a turn table's spans are."""
    return np.zeros((2, rules.goal, rules.goal + STRIDE))


def exact_rates(
    a: TurnTable, b: TurnTable, rules: Rules, buffer: Floats | None = None
) -> tuple[float, float]:
    """Return A's chance to win when it moves first, and when it moves second.

    Many pairings can share one `buffer` from `values_buffer`, which saves making a new one.
    """
    chances = chances_from_zero(a, b, rules, precise_scores=1, buffer=buffer)
    first, second = float(chances[0, 0]), float(chances[1, 0])
    return min(first, 1.0), min(second, 1.0)  # Rounding may have passed 1.


def turn_values(a: TurnTable, b: TurnTable, rules: Rules) -> Floats:
    """Return A's chance to win as a turn begins, at [mover, mover's score, other's score]."""
    after_wipe: Floats = np.zeros((2, rules.goal))
    if rules.roll.lose_all:
        after_wipe = chances_from_zero(a, b, rules, precise_scores=rules.goal)
    values = values_buffer(rules)
    _sweep(a, b, 1.0, 0.0, after_wipe, values)
    return values


def chances_from_zero(
    a: TurnTable, b: TurnTable, rules: Rules, precise_scores: int, buffer: Floats | None = None
) -> Floats:
    """Return A's chance to win at [mover, mover's score], when the other has 0.

    These are the positions that a wipe leads to, so all others follow from them. Only the lowest
    `precise_scores` scores are worked out to full precision.
    """
    values = values_buffer(rules) if buffer is None else buffer
    if rules.roll.lose_all:
        return _chances_with_wipes(a, b, rules, precise_scores, values)
    _sweep(a, b, 1.0, 0.0, np.zeros((2, rules.goal)), values)
    return values[:, :, 0].copy()


def _chances_with_wipes(
    a: TurnTable, b: TurnTable, rules: Rules, precise_scores: int, values: Floats
) -> Floats:
    """Add up each side's chance to win after no wipes, after exactly one, after two, and so on.

    Whatever is still undecided splits between them in a proportion that lies within those of the
    latest sweep. That bounds the error, and converges quickly even where a game almost never ends.
    """

    def sweep(if_a_wins: float, if_b_wins: float, after_wipe: Floats) -> Floats:
        _sweep(a, b, if_a_wins, if_b_wins, after_wipe, values)
        return values[:, :, 0].copy()

    values.fill(0.0)  # The bound reads even the scores that never occur.
    occurs = np.logical_and([a.index[:, 0], b.index[:, 0]], [b.index[0], a.index[0]])
    nothing: Floats = np.zeros((2, rules.goal))
    a_wins = b_wins = nothing
    a_latest = sweep(1.0, 0.0, nothing)
    b_latest = sweep(0.0, 1.0, nothing)
    for _ in range(MAX_SWEEPS):
        decided = a_latest + b_latest
        if not decided.any():
            return a_wins + (1 - a_wins - b_wins) / 2  # What is left never ends.
        a_wins = a_wins + a_latest
        b_wins = b_wins + b_latest
        undecided = 1 - a_wins - b_wins
        a_shares = a_latest[decided > 0] / decided[decided > 0]
        error_bound = (undecided * occurs)[:, :precise_scores].max() * np.ptp(a_shares)
        if error_bound < TOLERANCE:
            return a_wins + undecided * float(a_shares.min() + a_shares.max()) / 2
        a_latest = sweep(0.0, 0.0, a_latest)
        b_latest = sweep(0.0, 0.0, b_latest)
    raise TournamentError(f"A pairing in {rules} is too long-winded to be solved exactly.")


@kernel
def _sweep(
    a: TurnTable,
    b: TurnTable,
    if_a_wins: float,
    if_b_wins: float,
    after_wipe: Floats,
    values: Floats,
) -> None:
    """Fill values[mover, mover's score, other's score] with the expected payoff.

    A game pays `if_a_wins` or `if_b_wins`, and a wipe pays `after_wipe[next mover, its score]`.
    """
    goal = len(a.index)
    width = u64(values.shape[2])
    a_moves, b_moves = values[0].reshape(-1), values[1].reshape(-1)
    a_index, a_spans, a_ends, a_banks = a
    b_index, b_spans, b_ends, b_banks = b
    for a_step in range(goal):
        a_score = u64(goal - 1 - a_step)
        for b_step in range(goal):
            b_score = u64(goal - 1 - b_step)
            a_plan, b_plan = u64(a_index[a_score, b_score]), u64(b_index[b_score, a_score])
            if not (a_plan and b_plan):
                continue
            a_at, b_at = a_score * width + b_score, b_score * width + a_score

            # For each player: the chance that its turn changes the scores, and the payoff of
            # those changes, weighted by their chances.
            a_change, b_change = a_ends[a_plan, GAIN], b_ends[b_plan, GAIN]
            a_gain = if_a_wins * a_ends[a_plan, WIN]
            b_gain = if_b_wins * b_ends[b_plan, WIN]
            a_gain += _after_banking(a_spans, a_banks, a_plan, b_moves, b_at)
            b_gain += _after_banking(b_spans, b_banks, b_plan, a_moves, a_at)
            if a_ends[a_plan, WIPE] and a_score:
                a_change += a_ends[a_plan, WIPE]
                a_gain += a_ends[a_plan, WIPE] * after_wipe[1, b_score]
            if b_ends[b_plan, WIPE] and b_score:
                b_change += b_ends[b_plan, WIPE]
                b_gain += b_ends[b_plan, WIPE] * after_wipe[0, a_score]

            # A lost turn hands over the same scores, so the two values depend on each other.
            # 1 - (1 - a_change) * (1 - b_change) would be 0 where a turn almost never succeeds.
            round_change = a_change + b_change - a_change * b_change
            if round_change:
                value = (a_gain + (1 - a_change) * b_gain) / round_change
            else:
                value = (if_a_wins + if_b_wins) / 2  # The game never ends.
            a_moves[a_at] = value
            b_moves[b_at] = b_gain + (1 - b_change) * value


@inlined
def _after_banking(spans: Integers, banks: Floats, plan: u64, values: Floats, at: u64) -> float:
    """Sum, over each amount that `plan` can bank, its chance times `values[at + amount]`."""
    total = 0.0
    k = u64(spans[plan, START])
    at += u64(spans[plan, LOWEST])
    while k < spans[plan, STOP]:
        # A whole stride is written out, in pairs that the processor can add up side by side.
        total += (
            (banks[k] * values[at] + banks[k + u64(1)] * values[at + u64(1)])
            + (banks[k + u64(2)] * values[at + u64(2)] + banks[k + u64(3)] * values[at + u64(3)])
            + (banks[k + u64(4)] * values[at + u64(4)] + banks[k + u64(5)] * values[at + u64(5)])
        )
        k += u64(STRIDE)
        at += u64(STRIDE)
    return total
