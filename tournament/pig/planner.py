"""Finds a strategy's plan for a turn, asking it only about turn totals that it can reach."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, MutableSequence
from functools import cache
from math import fsum  # Unlike sum, it rounds alike in every version of Python.

from tournament.pig.answers import chance_of_rolling
from tournament.pig.decisions import Plan
from tournament.pig.rules import Rules, possible_totals
from tournament.pig.strategy import Ask


class Planner:
    """Walks turns under one set of rules.

    The turn total being asked about is kept in `cursor[0]`, so that a crash can be placed.
    """

    def __init__(
        self,
        rules: Rules,
        meaning: Callable[[object], float] = chance_of_rolling,
        cursor: MutableSequence[int] | None = None,
    ) -> None:
        self.questions = 0
        self._goal = rules.goal
        self._points = rules.roll.points
        self._meaning = meaning
        self._cursor = [0] if cursor is None else cursor
        self._totals = possible_totals(rules)
        self._totals_below = cache(lambda room: self._totals[1 : bisect_left(self._totals, room)])
        self._threshold_plan = cache(self._hold_from)
        self._enough_room = max(self._points)

    def plan(self, ask: Ask, score: int, opponent_score: int) -> Plan:
        """The plan of a strategy that does not count its rolls."""
        # Nearly every turn rolls up to a threshold and holds from there, so try that shape first.
        cursor, meaning, room = self._cursor, self._meaning, self._goal - score
        totals = self._totals_below(room)
        for total in totals:
            cursor[0] = total
            answer = ask(total, score, opponent_score, 0, ())
            if answer is not True and (answer is False or meaning(answer) < 1):
                break
        else:
            self.questions += len(totals)
            return self._threshold_plan(room, room)[0]
        if answer is not False and meaning(answer) > 0:
            return self._any_plan(ask, score, opponent_score)
        plan, overshoots, questions = self._threshold_plan(
            total, min(room, total + self._enough_room)
        )
        for total in overshoots:
            cursor[0] = total
            answer = ask(total, score, opponent_score, 0, ())
            if answer is not False and meaning(answer) > 0:
                return self._any_plan(ask, score, opponent_score)
        self.questions += questions
        return plan

    def _hold_from(self, threshold: int, room: int) -> tuple[Plan, list[int], int]:
        """The plan that holds from `threshold` on, its later holds, and its count of decisions."""
        rolled = self._totals[: bisect_left(self._totals, threshold)]
        nearest = rolled[bisect_left(rolled, threshold - self._enough_room) :]
        ends = sorted({total + points for total in nearest for points in self._points})
        holds = [total for total in ends if threshold <= total < room]
        finish = room if ends[-1] >= room else 0
        return (
            Plan(tuple((total, 0.0) for total in holds), finish),
            holds[1:],
            len(rolled) - 1 + len(holds),
        )

    def _any_plan(self, ask: Ask, score: int, opponent_score: int) -> Plan:
        room = self._goal - score
        holds = []
        reached = set(self._points)
        furthest = self._enough_room
        for total in self._totals_below(room):
            if total > furthest:
                break
            if total in reached:
                self._cursor[0] = total
                self.questions += 1
                chance = self._meaning(ask(total, score, opponent_score, 0, ()))
                if chance < 1:
                    holds.append((total, chance))
                if chance > 0:
                    reached.update([total + points for points in self._points])
                    furthest = total + self._enough_room
        return Plan(tuple(holds), room if furthest >= room else 0)

    def plan_counting_rolls(self, ask: Ask, score: int, opponent_score: int) -> Plan:
        """The plan of a strategy that names `rolls`.

        At each turn total, its answers are averaged over the numbers of rolls that lead there.
        A turn passes each total at most once, so the averaged plan banks exactly what it does.
        """
        room = self._goal - score
        holds = []
        arrivals: defaultdict[int, dict[int, float]] = defaultdict(dict)
        for points, chance in self._points.items():
            arrivals[points][1] = chance
        for total in self._totals_below(room):
            if not arrivals:
                break
            if not (weights := arrivals.pop(total, None)):
                continue
            self._cursor[0] = total
            self.questions += len(weights)
            answers = {n: self._meaning(ask(total, score, opponent_score, n, ())) for n in weights}
            onward = [(n + 1, weights[n] * answer) for n, answer in answers.items() if answer]
            for points, chance in self._points.items() if onward else ():
                ahead = arrivals[total + points]
                for rolls, weight in onward:
                    ahead[rolls] = ahead.get(rolls, 0.0) + weight * chance
            average = max(answers.values())
            if average > min(answers.values()) and (arriving := fsum(weights.values())):
                average = fsum(weight for _, weight in onward) / arriving
            if min(answers.values()) < 1:
                holds.append((total, average))
        return Plan(tuple(holds), room if arrivals else 0)
