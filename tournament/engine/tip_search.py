"""Finds the one line that would most raise a strategy's win rate against some rivals.

How often each pair of scores comes up, times what one turn at a new limit gains there, estimates
every candidate at once. That overshoots, since a new limit leads to other scores than the old one
did. So it only makes a shortlist, which is then solved exactly.
"""

from array import array
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from math import ceil, fsum
from typing import NamedTuple

import numpy as np

from tournament.engine.compiling import kernel
from tournament.engine.exact import exact_rates, turn_values, values_buffer
from tournament.engine.lines import Condition
from tournament.engine.ndarrays import Booleans, Floats, Integers
from tournament.engine.tip_choices import conditions_for, limits_for, plans_holding_at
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
    turn_table,
)
from tournament.engine.visits import visits_from
from tournament.pig.decisions import UNREACHED, Decisions, Plan, write_down
from tournament.pig.rules import DEFAULT_GOAL, Rules

SHORTLIST = 120  # Conditions, where a pairing is quick to solve.
SHORTLIST_IF_SLOW = 30
REFINED = 4  # For so many of the best conditions, other limits are tried too.
SAMPLED_RIVALS = 4  # Only the finalists meet all the rivals.
FINALISTS = 8
COST_OF_A_COMPARISON = 0.0001  # A longer line has to win this much more often.


class Change(NamedTuple):
    """How a line changes the turns that it takes over. Each is a share of those turns."""

    bolder: float  # They are now more likely to be lost.
    safer: float
    behind: float
    ahead: float
    late: float  # Somebody is more than halfway to the goal.


class Found(NamedTuple):
    condition: Condition
    limit: int | None
    win_rate: float
    change: Change


class _Candidate(NamedTuple):
    """Its places in the lists of conditions and of limits."""

    condition: int
    limit: int


class _Unknown(Exception):
    """A line leads to scores at which the strategy's decisions are not known."""


class TipSearch:
    """Adds lines to a strategy one after another, each above the last."""

    def __init__(
        self, start: Decisions, rivals: Sequence[TurnTable], rules: Rules, values: Collection[str]
    ) -> None:
        """The `start` includes any fixed lines. A line may look only at these `values`."""
        self._rules = rules
        self._rivals = rivals
        self._sample = rivals[:: ceil(len(rivals) / SAMPLED_RIVALS)]
        self._conditions = conditions_for(rules.goal, "score" in values, "opponent_score" in values)
        self._limits = limits_for(rules, values)
        by_limit = [plans_holding_at(limit, rules) for limit in self._limits]
        decisions, self._plan_at = _with_plans(start, by_limit)  # That is at [limit, score].
        self._plan = cache(decisions.plan)
        self._table = turn_table(decisions, rules)
        self._has_gaps = UNREACHED in self._table.index[:, : rules.goal]
        self._buffer = values_buffer(rules)

    def add_best_line(self) -> Found | None:
        """Find the best line, even if it gains nothing, and keep it for the next search."""
        gains, turns = self._estimates()
        rates = self._explored(gains)

        def merit(candidate: _Candidate) -> float:
            comparisons = self._conditions.choices[candidate.condition].comparisons
            return rates[candidate] - COST_OF_A_COMPARISON * len(comparisons)

        playable = filter(self._is_playable, sorted(rates, key=merit, reverse=True))
        finalists = list(islice(playable, FINALISTS))
        if not finalists:
            return None
        rates = {candidate: self._win_rate(candidate, self._rivals) for candidate in finalists}
        best = max(rates, key=merit)
        change = self._change_by(best, turns)
        self._table = self._with(best)
        condition = self._conditions.choices[best.condition]
        return Found(condition, self._limits[best.limit], rates[best], change)

    def decisions(self) -> Decisions:
        """Return those of the strategy with all the lines so far, if its start had no gaps."""
        return self._written_down(self._table)

    def _estimates(self) -> tuple[Floats, Floats]:
        """Return the gains at [condition, limit], and the turns at [seat, score, opponent's]."""
        rules, goal, covers = self._rules, self._rules.goal, self._conditions.covers
        by_patch = np.zeros((covers.shape[1], len(self._limits)))
        all_turns = np.zeros((2, goal, goal))
        for rival in self._sample:
            is_by_seat = seats_matter(self._table, rival, rules)
            for seat, first_movers in [(0, [0]), (1, [1])] if is_by_seat else [(0, [0, 1])]:
                turns = visits_from(seat, self._table, rival, rules, first_movers)[:, :goal].copy()
                values = turn_values(self._table, rival, rules, seat)
                patch_at = self._conditions.patch_at
                _add_gains(self._table, self._plan_at, turns, values, patch_at, by_patch)
                all_turns[seat] += turns
        return np.einsum("cp,pl->cl", covers.astype(float), by_patch), all_turns

    def _explored(self, gains: Floats) -> dict[_Candidate, float]:
        """Solve the shortlist against the sample of rivals, and then the neighbours of the best."""
        is_slow = self._rules.roll.lose_all or self._rules.goal > 2 * DEFAULT_GOAL
        length = SHORTLIST_IF_SLOW if is_slow else SHORTLIST
        likeliest = np.argsort(-gains.max(axis=1), kind="stable")[:length].tolist()
        shortlist = [_Candidate(each, int(gains[each].argmax())) for each in [0, *likeliest]]
        rates: dict[_Candidate, float] = {}

        def rate_of(candidate: _Candidate) -> float:
            if candidate not in rates:
                rates[candidate] = self._win_rate(candidate, self._sample)
            return rates[candidate]

        unconditional = [_Candidate(0, limit) for limit in range(0, len(self._limits), 4)]
        leaders = sorted(shortlist, key=rate_of, reverse=True)[:REFINED]
        for candidate in [*leaders, max(unconditional, key=rate_of)]:
            while (better := max(self._around(candidate), key=rate_of)) != candidate:
                candidate = better
        return rates

    def _around(self, candidate: _Candidate) -> list[_Candidate]:
        """List the candidate, and then those with the next limits on either side."""
        limits = [candidate.limit + step for step in (0, -1, 1, -2, 2)]
        return [candidate._replace(limit=each) for each in limits if 0 <= each < len(self._limits)]

    def _with(self, candidate: _Candidate) -> TurnTable:
        goal = self._rules.goal
        index = self._table.index.copy()
        before_last_turns = index.reshape(-1, goal, index.shape[1])[:, :, :goal]
        plans = self._plan_at[candidate.limit, :, np.newaxis]
        np.copyto(before_last_turns, plans, where=self._conditions.region(candidate.condition))
        return self._table._replace(index=index)

    def _win_rate(self, candidate: _Candidate, rivals: Sequence[TurnTable]) -> float:
        table = self._with(candidate)
        self._buffer.fill(0.0)  # A game that comes to a gap in the table then counts as lost.
        rates = [exact_rates(table, rival, self._rules, self._buffer) for rival in rivals]
        return fsum(first + second for first, second in rates) / 2 / len(rivals)

    def _is_playable(self, candidate: _Candidate) -> bool:
        """Say whether the strategy's decisions are known wherever the line could take it."""
        try:
            if self._has_gaps:
                self._written_down(self._with(candidate))
        except _Unknown:
            return False
        return True

    def _written_down(self, table: TurnTable) -> Decisions:
        goal = self._rules.goal

        def plan_at(layer: list[list[int]], score: int, opponent_score: int) -> Plan:
            is_last_turn = opponent_score >= goal  # The fixed lines play those.
            if layer[score][opponent_score] == UNREACHED and not is_last_turn:
                raise _Unknown
            return self._plan(layer[score][opponent_score])

        layers = table.index.reshape(-1, goal, table.index.shape[1]).tolist()
        return write_down(self._rules, *(partial(plan_at, layer) for layer in layers))

    def _change_by(self, candidate: _Candidate, turns: Floats) -> Change:
        goal, table = self._rules.goal, self._table
        taken_over = turns * self._conditions.region(candidate.condition)
        old_plans = [in_seat(table, seat, self._rules).index[:, :goal] for seat in (0, 1)]
        new_plans = self._plan_at[candidate.limit, :, np.newaxis]
        extra_risk = table.ends[np.array(old_plans), GAIN] - table.ends[new_plans, GAIN]
        changed = taken_over * ~np.isclose(extra_risk, 0)
        score, opponent_score = np.indices((goal, goal))

        def share(where: Booleans) -> float:
            return float((changed * where).sum() / changed.sum()) if changed.any() else 0.0

        return Change(
            bolder=share(extra_risk > 0),
            safer=share(extra_risk < 0),
            behind=share(score < opponent_score),
            ahead=share(score > opponent_score),
            late=share(2 * np.maximum(score, opponent_score) > goal),
        )


def _with_plans(decisions: Decisions, rows: list[list[Plan]]) -> tuple[Decisions, Integers]:
    """Return a copy that has these plans too, though it uses none, and the number of each."""
    starts, finishes = array("I", decisions.starts), array("H", decisions.finishes)
    totals, chances = array("H", decisions.totals), array("d", decisions.chances)
    numbers = {}
    for plan in dict.fromkeys(plan for row in rows for plan in row):
        numbers[plan] = len(finishes)
        totals.extend(total for total, _ in plan.holds)
        chances.extend(chance for _, chance in plan.holds)
        starts.append(len(totals))
        finishes.append(plan.finish)
    extended = replace(decisions, starts=starts, totals=totals, chances=chances, finishes=finishes)
    return extended, np.array([[numbers[plan] for plan in row] for row in rows], np.uint32)


@kernel
def _add_gains(
    table: TurnTable,
    plan_at: Integers,
    turns: Floats,
    values: Floats,
    patch_at: Integers,
    gains: Floats,
) -> None:
    """Add, at [patch, limit], what it would gain to play each of these turns alone by that limit.

    The `values` are as `turn_values` gives them.
    """
    for score in range(len(turns)):
        for opponent_score in range(len(turns)):
            if not turns[score, opponent_score]:
                continue
            waiting = values[1, opponent_score]  # By the score that it has after the turn.
            for limit in range(len(plan_at)):
                plan = plan_at[limit, score]
                ends = table.ends[plan]
                value = ends[WIN] + ends[WIPE] * waiting[0]
                value += (1 - ends[GAIN] - ends[WIPE]) * waiting[score]
                start, stop = np.int64(table.spans[plan, START]), np.int64(table.spans[plan, STOP])
                lowest_score = score + np.int64(table.spans[plan, LOWEST])
                for k in range(stop - start):
                    value += table.banks[start + k] * waiting[lowest_score + k]
                gain = value - values[0, score, opponent_score]
                gains[patch_at[score, opponent_score], limit] += turns[score, opponent_score] * gain
