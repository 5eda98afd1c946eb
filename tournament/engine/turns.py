"""Turn tables: for each pair of scores, the distribution of what one turn banks.

The rules for ending a turn are folded into them, so the solver and the simulator never see a roll.
"""

from typing import NamedTuple

import numpy as np

from tournament.engine.compiling import inlined, kernel
from tournament.engine.ndarrays import Floats, Integers
from tournament.pig.decisions import UNREACHED, Decisions
from tournament.pig.rules import Rules, has_ceiling, seats_differ, total_limit

# The columns of TurnTable.spans. Banking LOWEST + k points has the chance banks[START + k].
LOWEST = 0
START = 1
STOP = 2
SPAN_COLUMNS = 3

# The columns of TurnTable.ends. With the chance that GAIN and WIPE leave, the turn is simply lost.
WIN = 0  # The chance of reaching the goal. Under a ceiling it is 0, and `banks` go past the goal.
WIPE = 1  # The chance of losing the banked score too.
GAIN = 2  # The chance of either winning or banking something.
POINTS = 3  # The mean points banked.
END_COLUMNS = 4

# Spans are padded with zeros to whole strides. A d6 turn with one threshold fills exactly one.
STRIDE = 6


class TurnTable(NamedTuple):
    """What each of a strategy's plans comes to. Plan 0 stands for scores that it never faces.

    If its decisions have two layers, the rows of the second follow the first's in `index`.
    """

    index: Integers  # type: ignore[assignment]  # The plan number at [score, opponent_score].
    spans: Integers  # For each plan, which part of `banks` is its own.
    ends: Floats  # For each plan, the figures named above.
    banks: Floats  # The chance of banking each amount, for one plan after another.


class RollChances(NamedTuple):
    """One roll, as kernels take it. With the chance that is left, it loses the turn."""

    points: Integers  # In ascending order.
    chances: Floats  # Of scoring each of those.
    lose_all: float
    has_ceiling: bool  # If so, coming to `total_limit` loses the turn. Otherwise it wins the game.


class PlanArrays(NamedTuple):
    """The arrays of `Decisions` that have these names, as NumPy views them."""

    starts: Integers
    totals: Integers
    chances: Floats
    finishes: Integers


def roll_chances(rules: Rules) -> RollChances:
    roll = rules.roll
    return RollChances(
        points=np.array(list(roll.points), np.int64),
        chances=np.array(list(roll.points.values())),
        lose_all=roll.lose_all,
        has_ceiling=has_ceiling(rules),
    )


def plan_arrays(decisions: Decisions) -> PlanArrays:
    return PlanArrays(
        starts=np.asarray(decisions.starts),
        totals=np.asarray(decisions.totals),
        chances=np.asarray(decisions.chances),
        finishes=np.asarray(decisions.finishes),
    )


def turn_table(decisions: Decisions, rules: Rules) -> TurnTable:
    """Work out what each plan in `decisions` banks, and how often."""
    plans = plan_arrays(decisions)
    spans = _spans(plans)
    table = TurnTable(
        index=np.asarray(decisions.index).reshape(-1, decisions.width),
        spans=spans,
        ends=np.zeros((len(spans), END_COLUMNS)),
        banks=np.zeros(spans[-1, STOP]),
    )
    _fill(table, plans, roll_chances(rules), np.zeros(total_limit(rules)))
    return table


def in_seat(table: TurnTable, seat: int, rules: Rules) -> TurnTable:
    """Return the table of one seat, in a game for two."""
    if len(table.index) == rules.goal:
        return table
    return table._replace(index=table.index[seat * rules.goal : (seat + 1) * rules.goal])


def seats_matter(a: TurnTable, b: TurnTable, rules: Rules) -> bool:
    """Say whether a pairing has to be worked out once for each order of play."""
    return seats_differ(rules) or max(len(a.index), len(b.index)) > rules.goal


def always_gains(table: TurnTable, rules: Rules) -> bool:
    """Say whether every turn, short of a last one, has some chance of adding to its score."""
    plans = np.unique(table.index[:, : rules.goal])
    return bool(table.ends[plans[plans != UNREACHED], GAIN].all())


def _spans(plans: PlanArrays) -> Integers:
    """Give each plan room for every amount from its lowest hold to its highest."""
    first_holds, past_last_holds = plans.starts[:-1].copy(), plans.starts[1:]
    has_holds = past_last_holds > first_holds
    first_holds[has_holds] += plans.totals[first_holds[has_holds]] == 0  # A pass banks nothing.
    ever_holds = past_last_holds > first_holds
    lowest = plans.totals[first_holds[ever_holds]]
    highest = plans.totals[past_last_holds[ever_holds] - 1]
    widths = np.zeros(len(ever_holds), np.int64)
    widths[ever_holds] = highest - lowest + 1
    padded_widths = (widths + STRIDE - 1) // STRIDE * STRIDE

    spans = np.zeros((len(widths), SPAN_COLUMNS), np.uint32)
    spans[ever_holds, LOWEST] = lowest
    spans[:, STOP] = np.cumsum(padded_widths)
    spans[:, START] = spans[:, STOP] - padded_widths
    return spans


@kernel
def _fill(table: TurnTable, plans: PlanArrays, roll: RollChances, arriving: Floats) -> None:
    """Follow each plan forwards. `arriving` is for the chance of coming to each turn total."""
    for plan in range(1, len(table.ends)):
        ends = table.ends[plan]
        next_hold, past_last_hold = np.int64(plans.starts[plan]), np.int64(plans.starts[plan + 1])
        bank_of_zero = np.int64(table.spans[plan, START]) - np.int64(table.spans[plan, LOWEST])
        room = _totals_to_follow(plans, plan)
        arriving[0] = 1.0
        for total in range(room):
            rolling = arriving[total]
            arriving[total] = 0.0  # Ready for the next plan.
            if next_hold < past_last_hold and plans.totals[next_hold] == total:
                if total > 0:  # A pass is just a lost turn.
                    holding = rolling * (1 - plans.chances[next_hold])
                    table.banks[bank_of_zero + total] = holding
                    ends[GAIN] += holding
                    ends[POINTS] += holding * total
                rolling *= plans.chances[next_hold]
                next_hold += 1
            ends[WIPE] += rolling * roll.lose_all
            for face in range(len(roll.points)):
                after = total + roll.points[face]
                chance = rolling * roll.chances[face]
                if after < room:
                    arriving[after] += chance
                elif not roll.has_ceiling:
                    ends[WIN] += chance
                    ends[POINTS] += chance * after
        ends[GAIN] += ends[WIN]


@inlined
def _totals_to_follow(plans: PlanArrays, plan: int) -> np.int64:
    """Return the plan's finish, or else the first turn total that it can never reach."""
    if plans.finishes[plan]:
        return np.int64(plans.finishes[plan])
    last_hold = np.int64(plans.starts[plan + 1]) - 1
    return np.int64(plans.totals[last_hold]) + 1
