"""The exact chance that one turn table beats another, by a backward sweep over the scores.

The two players are A and B. In arrays, mover 0 is A and mover 1 is B. A *wipe* is a roll that
loses the banked score too.
"""

import numpy as np

from tournament.engine.compiling import inlined, kernel
from tournament.engine.last_turns import last_turn_shares
from tournament.engine.ndarrays import Booleans, Floats, Integers
from tournament.engine.turns import (
    GAIN,
    LOWEST,
    START,
    STOP,
    STRIDE,
    WIN,
    WIPE,
    TurnTable,
    in_seat,
    seats_matter,
)
from tournament.pig.rules import Rules, has_ceiling, total_limit
from tournament.support.errors import TournamentError

TOLERANCE = 1e-14
MAX_SWEEPS = 20_000

u64 = np.uint64  # Unsigned indices spare numba its check for negative ones.
# The steps within a STRIDE, for `_after_banking`. In plain Python, they are slow to make.
ONE, TWO, THREE, FOUR, FIVE = map(u64, range(1, STRIDE))


def values_buffer(rules: Rules) -> Floats:
    """Make the array that a sweep fills. Its rows are padded, as a turn table's spans are."""
    return np.zeros((2, rules.goal, total_limit(rules) + STRIDE))


def exact_rates(
    a: TurnTable, b: TurnTable, rules: Rules, buffer: Floats | None = None
) -> tuple[float, float]:
    """Return A's chance to win when it moves first, and when it moves second.

    Many pairings can share one `buffer` from `values_buffer`, which saves making a new one.
    """
    chances = chances_from_zero(a, b, rules, precise_scores=1, buffer=buffer)
    first = float(chances[0, 0])
    if seats_matter(a, b, rules):
        chances = chances_from_zero(a, b, rules, precise_scores=1, buffer=buffer, seat=1)
    second = float(chances[1, 0])
    return min(first, 1.0), min(second, 1.0)  # Rounding may have passed 1.


def turn_values(a: TurnTable, b: TurnTable, rules: Rules, seat: int = 0) -> Floats:
    """Return A's chance to win from that seat, at [mover, mover's score, other's score]."""
    after_wipe: Floats = np.zeros((2, rules.goal))
    if rules.roll.lose_all:
        after_wipe = chances_from_zero(a, b, rules, precise_scores=rules.goal, seat=seat)
    pairing = _Pairing(a, b, rules, seat, values_buffer(rules))
    pairing.sweep(if_a_wins=1.0, if_b_wins=0.0, after_wipe=after_wipe)
    return pairing.values


def chances_from_zero(
    a: TurnTable,
    b: TurnTable,
    rules: Rules,
    precise_scores: int,
    buffer: Floats | None = None,
    seat: int = 0,
) -> Floats:
    """Return A's chance to win from that seat, at [mover, mover's score], when the other has 0.

    These are the positions that a wipe leads to, so all others follow from them. Only the lowest
    `precise_scores` scores are worked out to full precision.
    """
    pairing = _Pairing(a, b, rules, seat, values_buffer(rules) if buffer is None else buffer)
    if rules.roll.lose_all:
        return _chances_with_wipes(pairing, rules, precise_scores)
    return pairing.sweep(if_a_wins=1.0, if_b_wins=0.0, after_wipe=np.zeros((2, rules.goal)))


class _Pairing:
    """Two tables, with A's in the given seat, and the array that their sweeps fill."""

    def __init__(self, a: TurnTable, b: TurnTable, rules: Rules, seat: int, values: Floats) -> None:
        self.a, self.b = in_seat(a, seat, rules), in_seat(b, 1 - seat, rules)
        self.values = values
        self._past_goal = values[:, :, rules.goal : total_limit(rules)]
        self._shares: list[Floats] = []  # By mover, once the other has banked the goal.
        if has_ceiling(rules):
            self._shares.append(last_turn_shares(self.a, seat, rules))
            self._shares.append(last_turn_shares(self.b, 1 - seat, rules))

    def sweep(self, if_a_wins: float, if_b_wins: float, after_wipe: Floats) -> Floats:
        """Fill `values` as `_sweep` does, and return those at which the other's score is 0."""
        payoffs = (if_a_wins, if_b_wins)
        for mover, shares in enumerate(self._shares):
            self._past_goal[mover] = payoffs[mover] * shares + payoffs[1 - mover] * (1 - shares)
        _sweep(self.a, self.b, if_a_wins, if_b_wins, after_wipe, self.values)
        return self.values[:, :, 0].copy()


def _can_end(pairing: _Pairing, rules: Rules) -> Booleans:
    """Say at [mover, mover's score], when the other has 0, whether the game can ever be decided."""
    can_end = np.zeros((2, rules.goal), bool)
    if rules.auto_roll and not has_ceiling(rules):  # Nobody can help winning in the end.
        return ~can_end
    while True:
        grown = pairing.sweep(if_a_wins=1.0, if_b_wins=1.0, after_wipe=can_end.astype(float)) > 0
        if np.array_equal(grown, can_end):
            return can_end
        can_end = grown


def _chances_with_wipes(pairing: _Pairing, rules: Rules, precise_scores: int) -> Floats:
    """Add up each side's chance to win after no wipes, after exactly one, after two, and so on.

    Whatever is still undecided splits between them in a proportion that lies within those of the
    latest sweep. That bounds the error, and converges quickly even where a game almost never ends.
    """
    a, b, sweep = pairing.a, pairing.b, pairing.sweep
    goal = rules.goal
    pairing.values.fill(0.0)  # The bound reads even the scores that never occur.
    # After a wipe one side has 0. The other's score can occur if both have a plan for it.
    a_leads = np.logical_and(a.index[:, 0], b.index[0, :goal])
    b_leads = np.logical_and(b.index[:, 0], a.index[0, :goal])
    occurs = np.array([a_leads, b_leads])
    can_end = _can_end(pairing, rules)
    shared_out = np.where(can_end, 0.0, 0.5)  # A wipe that leads to an endless game decides it.
    a_wins: Floats = np.zeros((2, goal))
    b_wins = a_wins
    a_latest = sweep(if_a_wins=1.0, if_b_wins=0.0, after_wipe=shared_out)
    b_latest = sweep(if_a_wins=0.0, if_b_wins=1.0, after_wipe=shared_out)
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
        a_latest = sweep(if_a_wins=0.0, if_b_wins=0.0, after_wipe=a_latest * can_end)
        b_latest = sweep(if_a_wins=0.0, if_b_wins=0.0, after_wipe=b_latest * can_end)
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
    Under a ceiling, `values` must already hold the payoffs once the other has banked the goal.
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
        # All six of a STRIDE are written out, in pairs that the processor can add up side by side.
        total += (
            (banks[k] * values[at] + banks[k + ONE] * values[at + ONE])
            + (banks[k + TWO] * values[at + TWO] + banks[k + THREE] * values[at + THREE])
            + (banks[k + FOUR] * values[at + FOUR] + banks[k + FIVE] * values[at + FIVE])
        )
        k += u64(STRIDE)
        at += u64(STRIDE)
    return total
