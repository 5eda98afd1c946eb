"""How often each pair of scores arises in a pairing, by a forward sweep."""

import numpy as np

from tournament.engine.compiling import kernel
from tournament.engine.exact import MAX_SWEEPS
from tournament.engine.ndarrays import Floats
from tournament.engine.turns import GAIN, LOWEST, START, STOP, STRIDE, WIN, WIPE, TurnTable
from tournament.pig.rules import Rules
from tournament.support.errors import TournamentError


def visits(a: TurnTable, b: TurnTable, rules: Rules) -> Floats:
    """The mean turns per game that A begins at [score, opponent_score], over both seats."""
    goal = rules.goal
    total = np.zeros((goal, goal))
    starting = np.zeros((2, goal))  # Games at [mover, mover's score], the other's score being 0.
    starting[:, 0] = 0.5
    for _ in range(MAX_SWEEPS):
        turns, wiped = np.zeros((2, goal, goal + STRIDE)), np.zeros((2, goal))
        turns[:, :, 0] = starting
        ended = _sweep((a, b), turns, wiped)
        total += turns[0, :, :goal]
        if wiped.sum() < 1e-17:
            return total
        # Once each sweep is a smaller copy of the last, the rest is a geometric series.
        if ended and np.abs(wiped / wiped.sum() - starting / starting.sum()).sum() < 1e-13:
            return total + turns[0, :, :goal] * float(wiped.sum() / ended)
        starting = wiped
    raise TournamentError(f"Games of {rules} last too long to be analysed.")


@kernel
def _sweep(tables: tuple[TurnTable, TurnTable], turns: Floats, wiped: Floats) -> float:
    """Turn arrivals at [mover, own, other] into turns played. Returns the chance of a win."""
    goal, ended = len(turns[0]), 0.0
    changes = np.zeros(2)
    for a_score in range(goal):
        for b_score in range(goal):
            scores = (a_score, b_score)
            a_arrivals, b_arrivals = turns[0, a_score, b_score], turns[1, b_score, a_score]
            if not (a_arrivals or b_arrivals):
                continue
            for mover in range(2):
                own = scores[mover]
                ends = tables[mover].ends[tables[mover].index[own, scores[1 - mover]]]
                changes[mover] = ends[GAIN] + (ends[WIPE] if own else 0.0)
            x, y = changes[0], changes[1]
            a_turns = (a_arrivals + (1 - y) * b_arrivals) / (x + y - x * y)
            played = (a_turns, b_arrivals + (1 - x) * a_turns)
            for mover in range(2):
                own, other, table = scores[mover], scores[1 - mover], tables[mover]
                plan = table.index[own, other]
                turns[mover, own, other] = played[mover]
                ended += played[mover] * table.ends[plan, WIN]
                if own:
                    wiped[1 - mover, other] += played[mover] * table.ends[plan, WIPE]
                start, banked = np.int64(table.spans[plan, START]), own + table.spans[plan, LOWEST]
                for k in range(np.int64(table.spans[plan, STOP]) - start):
                    turns[1 - mover, other, banked + k] += played[mover] * table.banks[start + k]
    return ended
