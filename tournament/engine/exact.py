"""The exact chance that one turn table beats another, by a backward sweep over the scores."""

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
    return np.zeros((2, rules.goal, rules.goal + STRIDE))


def exact_rates(
    a: TurnTable, b: TurnTable, rules: Rules, room: Floats | None = None
) -> tuple[float, float]:
    """A's chance to win when it moves first, and when it moves second. `room` may be reused."""
    chances = chances_from_zero(a, b, rules, scores=1, room=room)
    return min(float(chances[0, 0]), 1.0), min(float(chances[1, 0]), 1.0)


def turn_values(a: TurnTable, b: TurnTable, rules: Rules) -> Floats:
    """A's chance to win as a turn begins, at [mover, mover's score, other's]. Mover 0 is A."""
    goal, values = rules.goal, values_buffer(rules)
    after_wipe = chances_from_zero(a, b, rules, goal) if rules.roll.lose_all else values[:, 0]
    _sweep(a, b, 1.0, 0.0, after_wipe.copy(), values)
    return values


def chances_from_zero(
    a: TurnTable, b: TurnTable, rules: Rules, scores: int, room: Floats | None = None
) -> Floats:
    """A's chance to win at [mover, mover's score] when the other has 0. Mover 0 is A.

    These are the positions that losing everything leads to, so all others follow from them.
    Only the lowest `scores` scores are worked out to full precision.
    """
    values = values_buffer(rules) if room is None else room
    nothing = np.zeros((2, rules.goal))

    def sweep(a_wins: float, b_wins: float, after_wipe: Floats) -> Floats:
        _sweep(a, b, a_wins, b_wins, after_wipe, values)
        return values[:, :, 0].copy()

    if not rules.roll.lose_all:
        return sweep(1.0, 0.0, nothing)
    values.fill(0.0)  # The bound below reads even the scores that never occur.
    # Sweep n finds each side's chance to win after exactly n wipes. Whatever is still undecided
    # splits between them in a proportion that lies within those of the latest sweep. That bounds
    # the error, and converges quickly even where a game almost never ends.
    a_next, b_next = sweep(1.0, 0.0, nothing), sweep(0.0, 1.0, nothing)
    a_wins, b_wins = nothing, nothing
    occurs = np.logical_and([a.index[:, 0], b.index[:, 0]], [b.index[0], a.index[0]])
    for _ in range(MAX_SWEEPS):
        decided = a_next + b_next
        if not decided.any():
            return a_wins + (1 - a_wins - b_wins) / 2  # What is left never ends.
        a_wins, b_wins = a_wins + a_next, b_wins + b_next
        shares = a_next[decided > 0] / decided[decided > 0]
        undecided = 1 - a_wins - b_wins
        if (undecided * occurs)[:, :scores].max() * np.ptp(shares) < TOLERANCE:
            return a_wins + undecided * float(shares.min() + shares.max()) / 2
        a_next, b_next = sweep(0.0, 0.0, a_next), sweep(0.0, 0.0, b_next)
    raise TournamentError(f"A pairing in {rules} is too long-winded to be solved exactly.")


@inlined
def _after_banking(spans: Integers, banks: Floats, plan: u64, values: Floats, at: u64) -> float:
    """The sum, over what `plan` can bank, of its chance times the value that follows."""
    total = 0.0
    k, at = u64(spans[plan, START]), at + u64(spans[plan, LOWEST])
    while k < spans[plan, STOP]:
        total += (
            (banks[k] * values[at] + banks[k + u64(1)] * values[at + u64(1)])
            + (banks[k + u64(2)] * values[at + u64(2)] + banks[k + u64(3)] * values[at + u64(3)])
            + (banks[k + u64(4)] * values[at + u64(4)] + banks[k + u64(5)] * values[at + u64(5)])
        )
        k, at = k + u64(STRIDE), at + u64(STRIDE)
    return total


@kernel
def _sweep(
    a: TurnTable, b: TurnTable, a_wins: float, b_wins: float, after_wipe: Floats, values: Floats
) -> None:
    """Fill values[mover, mover's score, other's score] with the expected payoff."""
    goal, width = len(a.index), u64(values.shape[2])
    a_moves, b_moves = values[0].reshape(-1), values[1].reshape(-1)
    a_index, a_spans, a_ends, a_banks = a
    b_index, b_spans, b_ends, b_banks = b
    for a_left in range(goal):
        a_score = u64(goal - 1 - a_left)
        for b_left in range(goal):
            b_score = u64(goal - 1 - b_left)
            a_plan, b_plan = u64(a_index[a_score, b_score]), u64(b_index[b_score, a_score])
            if not (a_plan and b_plan):
                continue
            a_at, b_at = a_score * width + b_score, b_score * width + a_score
            # x and y: the chances that a turn changes the scores; gains: what that is worth.
            x, y = a_ends[a_plan, GAIN], b_ends[b_plan, GAIN]
            a_gain = a_wins * a_ends[a_plan, WIN]
            b_gain = b_wins * b_ends[b_plan, WIN]
            a_gain += _after_banking(a_spans, a_banks, a_plan, b_moves, b_at)
            b_gain += _after_banking(b_spans, b_banks, b_plan, a_moves, a_at)
            if a_ends[a_plan, WIPE] and a_score:
                x += a_ends[a_plan, WIPE]
                a_gain += a_ends[a_plan, WIPE] * after_wipe[1, b_score]
            if b_ends[b_plan, WIPE] and b_score:
                y += b_ends[b_plan, WIPE]
                b_gain += b_ends[b_plan, WIPE] * after_wipe[0, a_score]
            # Not 1 - (1 - x)(1 - y), which is 0 when a turn almost never succeeds.
            change = x + y - x * y
            value = (a_gain + (1 - x) * b_gain) / change if change else (a_wins + b_wins) / 2
            a_moves[a_at], b_moves[b_at] = value, b_gain + (1 - y) * value
