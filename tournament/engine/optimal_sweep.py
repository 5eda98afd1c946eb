"""The kernels that find the best turn at each pair of scores.

Player 0 always chooses its best. So does player 1, unless it is a fixed opponent. Their two turns
depend on each other, since a lost turn hands over the same scores. Newton's method finds that fixed
point: guess its value, choose both turns given the guess, and work out what those turns are worth.

A *value* here is the underdog's chance to win, which stays precise even when it is 1e-30. The
favourite's chance would round to 1, and its choices would all look alike.

A turn is summed up as (gain, change). `change` is the chance that it changes the scores, and `gain`
is the value after those changes, weighted by their chances. If a lost turn has the value `lost`,
the turn is then worth gain + (1 - change) * lost.
"""

from typing import NamedTuple

import numpy as np

from tournament.engine.compiling import bare_kernel, inlined
from tournament.engine.last_turns import best_last_turns, last_turn_shares
from tournament.engine.ndarrays import Booleans, Floats
from tournament.engine.turns import (
    END_COLUMNS,
    GAIN,
    LOWEST,
    SPAN_COLUMNS,
    START,
    STOP,
    WIN,
    WIPE,
    RollChances,
    TurnTable,
    roll_chances,
)
from tournament.pig.rules import Rules, seats_differ, total_limit

# Whether a chance is that the mover wins, or that it loses.
WINS = 0
LOSES = 1

MAX_STEPS = 100
PRECISION = 4e-15  # As a share of the value.
ROUNDING = 1e-14  # Likewise.
TINY = 1e-300
HALVE_EVERY = 8  # Steps.

# Stands in for the fixed opponent where there is none, so that one compiled kernel serves both.
_NO_OPPONENT = TurnTable(
    index=np.zeros((0, 0), np.uint32),
    spans=np.zeros((0, SPAN_COLUMNS), np.uint32),
    ends=np.zeros((0, END_COLUMNS)),
    banks=np.zeros(0),
)

u64 = np.uint64  # Unsigned indices spare numba its check for negative ones.


class Sweep(NamedTuple):
    """What one sweep is given, and what it has found so far."""

    roll: RollChances
    opponent: TurnTable
    # At [mover, WINS or LOSES, mover's score], where the other has just lost its banked score.
    after_wipe: Floats
    # At [mover, WINS or LOSES, mover's score, other's score]. Two perfect players share mover 0,
    # unless their seats differ. Under a ceiling, the other's score runs past the goal.
    chances: Floats
    # At [mover, player 1's score, turn total], for the latest score of player 0's.
    holds: Booleans
    # Room for `_best_turn` to work in, by turn total.
    gains: Floats
    changes: Floats


class _Stakes(NamedTuple):
    """The value after each way in which a turn can end."""

    held: Floats  # By the turn total that is banked, up to the last that falls short of the limit.
    won: float
    wiped: float
    lost: float


def new_sweep(rules: Rules, opponent: TurnTable | None, from_zero: Floats, seat: int) -> Sweep:
    """Set a sweep up, with player 0 in that seat. `from_zero` is as `chances_from_zero` gives."""
    goal, limit, roll = rules.goal, total_limit(rules), roll_chances(rules)
    movers = 2 if opponent or seats_differ(rules) else 1
    chances = np.full((movers, 2, goal, limit), 0.5)
    chances[0, WINS, :, goal:], _ = best_last_turns(seat, rules)
    if opponent:
        chances[1, WINS, :, goal:] = last_turn_shares(opponent, 1 - seat, rules)
    elif movers == 2:
        chances[1, WINS, :, goal:], _ = best_last_turns(1 - seat, rules)
    chances[:, LOSES, :, goal:] = 1 - chances[:, WINS, :, goal:]

    player_0_moves, player_1_moves = from_zero
    return Sweep(
        roll=roll._replace(points=np.minimum(roll.points, limit)),
        opponent=opponent or _NO_OPPONENT,
        after_wipe=np.array(
            [[player_0_moves, 1 - player_0_moves], [1 - player_1_moves, player_1_moves]]
        ),
        chances=chances,
        holds=np.zeros((2, goal, limit), np.bool_),
        gains=np.zeros(2 * limit + 1),
        changes=np.zeros(2 * limit + 1),
    )


@bare_kernel
def solve_score(sweep: Sweep, score: int, lowest_other: int) -> None:
    """Solve player 0's `score` against each of player 1's, from the top down to `lowest_other`."""
    goal = sweep.chances.shape[2]
    for other in range(goal - 1, lowest_other - 1, -1):
        _solve_scores(sweep, (score, other))


@bare_kernel
def _solve_scores(sweep: Sweep, scores: tuple[int, int]) -> None:
    """Find both players' turns at one pair of scores, and record their chances."""
    underdog, value = _first_guess(sweep, scores)  # `value` is with player 0 to move.
    reply_value = value  # This is with player 1 to move.
    low, high = 0.0, 1.0  # The true value lies between these.
    for step in range(MAX_STEPS):
        reply_gain, reply_change = _turn(sweep, 1, scores, underdog, value)
        lost = reply_gain + (1 - reply_change) * value
        gain, change = _turn(sweep, 0, scores, underdog, lost)
        round_change = change + reply_change - change * reply_change
        better = (gain + (1 - change) * reply_gain) / round_change if round_change else value
        reply_value = reply_gain + (1 - reply_change) * better
        if abs(better - value) <= PRECISION * value:
            value = better
            break
        if better > value:
            low = value
        else:
            high = value
        if low >= 0.5:  # The first guess misled us: the other player is the underdog.
            underdog = 1 - underdog
            better = 1 - better
            low, high = 0.0, 1 - low
        # Newton's steps could cycle, so they stay within a bracket that is halved at times.
        if not low <= better <= high or (step + 1) % HALVE_EVERY == 0:
            better = (low + high) / 2
        value = min(better, 0.5)
    _record(sweep, 1, scores, underdog, reply_value)
    _record(sweep, 0, scores, underdog, value)


@bare_kernel
def _first_guess(sweep: Sweep, scores: tuple[int, int]) -> tuple[int, float]:
    """Return the underdog and the value at a neighbouring pair of scores that is already solved."""
    top = sweep.chances.shape[2] - 1
    score, other = scores
    if _has_fixed_opponent(sweep):
        ends = sweep.opponent.ends[sweep.opponent.index[other, score]]
        if ends[GAIN] == 0 and (ends[WIPE] == 0 or other == 0):
            return 0, 0.5  # The opponent is stuck, so stalling for ever would share the game out.
    if other < top:
        other += 1
    elif score < top:
        score += 1
    if sweep.chances[0, WINS, score, other] < 0.5:
        return 0, sweep.chances[0, WINS, score, other]
    return 1, sweep.chances[0, LOSES, score, other]


@bare_kernel
def _record(sweep: Sweep, mover: int, scores: tuple[int, int], underdog: int, value: float) -> None:
    """Write down the mover's chances to win and to lose, one of which is `value`."""
    score, opponent_score = scores[mover], scores[1 - mover]
    result = WINS if mover == underdog else LOSES
    sweep.chances[_layer(sweep, mover), result, score, opponent_score] = value
    sweep.chances[_layer(sweep, mover), 1 - result, score, opponent_score] = 1 - value


@inlined
def _has_fixed_opponent(sweep: Sweep) -> bool:
    return len(sweep.opponent.index) > 0


@bare_kernel
def _layer(sweep: Sweep, mover: int) -> int:
    """Return where in `chances` this mover's are kept."""
    return mover if len(sweep.chances) == 2 else 0


@bare_kernel
def _turn(
    sweep: Sweep, mover: int, scores: tuple[int, int], underdog: int, lost: float
) -> tuple[float, float]:
    """Return the gain and change of the mover's turn, if losing it has the value `lost`."""
    score, opponent_score = scores[mover], scores[1 - mover]
    is_underdog = mover == underdog
    next_mover = 1 - mover
    result = LOSES if is_underdog else WINS  # For the next mover, if the underdog is to win.
    stakes = _Stakes(
        sweep.chances[_layer(sweep, next_mover), result, opponent_score, score:],
        1.0 if is_underdog else 0.0,
        sweep.after_wipe[next_mover, result, opponent_score],
        lost,
    )
    can_wipe = score > 0  # With nothing banked, it is just a lost turn.
    if mover == 1 and _has_fixed_opponent(sweep):
        plan = sweep.opponent.index[score, opponent_score]
        return _fixed_turn(sweep.opponent, plan, stakes, can_wipe)
    return _best_turn(sweep, stakes, can_wipe, is_underdog, sweep.holds[mover, scores[1]])


@bare_kernel
def _best_turn(
    sweep: Sweep, stakes: _Stakes, can_wipe: bool, is_underdog: bool, holds: Booleans
) -> tuple[float, float]:
    """Choose the `holds` that suit the mover best, from the highest turn total down."""
    points, chances = sweep.roll.points, sweep.roll.chances
    gains, changes = sweep.gains, sweep.changes
    lose_all = sweep.roll.lose_all if can_wipe else 0.0
    wish = 1.0 if is_underdog else -1.0  # The underdog wants a high value, and the favourite a low.
    # Under a ceiling, equal choices go to holding. Otherwise it might put a win off for ever.
    least_edge = -(ROUNDING * stakes.lost + TINY) if sweep.roll.has_ceiling else 0.0
    room = len(stakes.held)
    for total in range(room, room + points[-1]):
        gains[total] = 0.0 if sweep.roll.has_ceiling else stakes.won
        changes[total] = 0.0 if sweep.roll.has_ceiling else 1.0
    for total in range(room - 1, -1, -1):
        gain = lose_all * stakes.wiped
        change = lose_all
        for face in range(len(points) - 1, -1, -1):
            after = u64(total + points[u64(face)])
            gain += chances[u64(face)] * gains[after]
            change += chances[u64(face)] * changes[after]
        at = u64(total)
        held = stakes.held[at]
        edge = wish * (held - gain - (1 - change) * stakes.lost)
        should_hold = total > 0 and edge > least_edge
        holds[at] = should_hold
        gains[at] = held if should_hold else gain
        changes[at] = 1.0 if should_hold else change
    return gains[0], changes[0]


@bare_kernel
def _fixed_turn(
    table: TurnTable, plan: int, stakes: _Stakes, can_wipe: bool
) -> tuple[float, float]:
    """Return the gain and change of a turn whose plan is given."""
    wipe = table.ends[plan, WIPE] if can_wipe else 0.0
    gain = table.ends[plan, WIN] * stakes.won + wipe * stakes.wiped
    lowest = np.int64(table.spans[plan, LOWEST])
    start, stop = np.int64(table.spans[plan, START]), np.int64(table.spans[plan, STOP])
    for k in range(min(stop - start, len(stakes.held) - lowest)):  # Padding may pass the limit.
        gain += table.banks[start + k] * stakes.held[lowest + k]
    return gain, table.ends[plan, GAIN] + wipe
