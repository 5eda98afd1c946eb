"""How often each pair of scores arises in a pairing, by a forward sweep.

As in exact.py, mover 0 is A, and a *wipe* is a roll that loses the banked score too.
"""

import numpy as np

from tournament.engine.compiling import bare_kernel
from tournament.engine.exact import MAX_SWEEPS, values_buffer
from tournament.engine.last_turns import has_last_turn
from tournament.engine.ndarrays import Floats
from tournament.engine.turns import (
    GAIN,
    LOWEST,
    START,
    STOP,
    WIN,
    WIPE,
    TurnTable,
    in_seat,
    seats_matter,
)
from tournament.pig.rules import Rules, opponent_limit
from tournament.support.errors import TournamentError

NO_GAMES = 1e-17  # So small a share of the games changes no figure.
SAME_SHAPE = 1e-13


def visits(a: TurnTable, b: TurnTable, rules: Rules) -> Floats:
    """Return the mean turns per game that A begins at [score, opponent_score], over both seats.

    If the seats matter, each has its own rows. The game must be sure to end, as it is if either
    plays optimally.
    """
    if not seats_matter(a, b, rules):
        return visits_from(0, a, b, rules, first_movers=[0, 1])
    by_seat = [visits_from(seat, a, b, rules, first_movers=[seat]) for seat in (0, 1)]
    return np.vstack(by_seat)


def visits_from(
    seat: int, a: TurnTable, b: TurnTable, rules: Rules, first_movers: list[int]
) -> Floats:
    """Follow half a game from each of the `first_movers`, with A's table for that seat.

    Each sweep follows the games up to their next wipe, which is where the next sweep starts.
    """
    goal, width = rules.goal, opponent_limit(rules)
    a, b = in_seat(a, seat, rules), in_seat(b, 1 - seat, rules)
    total = np.zeros((goal, width))
    starting = np.zeros((2, goal))  # Games at [mover, mover's score], the other's score being 0.
    starting[first_movers, 0] = 0.5
    for _ in range(MAX_SWEEPS):
        turns = values_buffer(rules)
        turns[:, :, 0] = starting
        wiped = np.zeros((2, goal))
        won = _sweep(a, b, turns, wiped)
        won += float(turns[:, :, goal:].sum())  # Under a ceiling, a win is banked like any points.
        if not has_last_turn(seat, rules):
            turns[0, :, goal:] = 0
        a_turns = turns[0, :, :width]
        total += a_turns
        if wiped.sum() < NO_GAMES:
            return total
        # Once each sweep is a smaller copy of the last, the rest is a geometric series.
        if won and _have_same_shape(wiped, starting):
            return total + a_turns * float(wiped.sum() / won)
        starting = wiped
    raise TournamentError(f"Games of {rules} last too long to be analysed.")


def _have_same_shape(first: Floats, second: Floats) -> bool:
    """Say whether one array is a multiple of the other."""
    return bool(np.abs(first / first.sum() - second / second.sum()).sum() < SAME_SHAPE)


@bare_kernel
def _sweep(a: TurnTable, b: TurnTable, turns: Floats, wiped: Floats) -> float:
    """Turn arrivals at [mover, mover's score, other's score] into the turns played there.

    Games that come to a wipe are added to `wiped`. Returns the share that somebody wins instead.
    """
    goal = len(a.index)
    won = 0.0
    for a_score in range(goal):
        for b_score in range(goal):
            a_arrivals, b_arrivals = turns[0, a_score, b_score], turns[1, b_score, a_score]
            if not (a_arrivals or b_arrivals):
                continue
            # Lost turns go back and forth at the same scores, until one of the two changes them.
            a_change = _chance_of_change(a, a_score, b_score)
            b_change = _chance_of_change(b, b_score, a_score)
            round_change = a_change + b_change - a_change * b_change
            a_turns = (a_arrivals + (1 - b_change) * b_arrivals) / round_change
            b_turns = b_arrivals + (1 - a_change) * a_turns
            won += _play(a, 0, a_score, b_score, a_turns, turns, wiped)
            won += _play(b, 1, b_score, a_score, b_turns, turns, wiped)
    return won


@bare_kernel
def _chance_of_change(table: TurnTable, score: int, opponent_score: int) -> float:
    """Return the chance that a turn changes the mover's score."""
    plan = table.index[score, opponent_score]
    wipe = table.ends[plan, WIPE] if score else 0.0
    return float(table.ends[plan, GAIN] + wipe)


@bare_kernel
def _play(
    table: TurnTable,
    mover: int,
    score: int,
    opponent_score: int,
    played: float,
    turns: Floats,
    wiped: Floats,
) -> float:
    """Record so many turns `played`, and pass them on to where they lead. Returns those won."""
    plan, next_mover = table.index[score, opponent_score], 1 - mover
    turns[mover, score, opponent_score] = played
    if score:
        wiped[next_mover, opponent_score] += played * table.ends[plan, WIPE]
    start, stop = np.int64(table.spans[plan, START]), np.int64(table.spans[plan, STOP])
    lowest_score = score + table.spans[plan, LOWEST]
    for k in range(stop - start):
        turns[next_mover, opponent_score, lowest_score + k] += played * table.banks[start + k]
    return float(played * table.ends[plan, WIN])
