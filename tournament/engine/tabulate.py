"""Writes down a player's decisions, asking only about the positions that it can reach."""

from collections import defaultdict
from collections.abc import Collection
from functools import cache
from math import fsum  # Unlike sum, it rounds alike in every version of Python.

import numpy as np

from tournament.engine.ndarrays import Integers, Records
from tournament.engine.player import LookupPlayer, Player, Positions
from tournament.pig.decisions import Decisions, Plan, write_down
from tournament.pig.questions import COLUMNS, OPPONENT_SCORE, ROLLS, SCORE, TURN_TOTAL
from tournament.pig.rules import Rules, possible_totals

MAX_QUESTIONS = 150_000_000
MAX_HOLDS = 1_500_000  # In all distinct plans together.
MAX_PADDED_HOLDS = 8_000_000  # The simulator gives every plan the room of the widest.
BATCH = 2**13  # Any larger, and fresh memory costs more than the questions save.
BOTH_SCORES = ("score", "opponent_score")

_HOLD = np.dtype([("total", np.uint16), ("rolls", np.uint16), ("chance", np.float64)])


class TooLarge(Exception):
    """The table would pass one of the limits above."""


def tabulate(
    player: Player,
    rules: Rules,
    arguments: Collection[str] = BOTH_SCORES,
    *,
    everywhere: bool = False,
) -> Decisions:
    """Its plan at each pair of scores that it can face, or at every pair.

    It is asked only along the `arguments` that it names. Scores are taken in waves: first 0, then
    those that it can bank from there, and so on.
    """
    goal, sees_score, sees_opponent = rules.goal, *(name in arguments for name in BOTH_SCORES)
    walk, scores = _Walk(player, rules, "rolls" in arguments), np.arange(goal)
    occurs = np.isin(scores, scores if everywhere else possible_totals(rules))
    occurs = occurs[: goal if sees_opponent else 1]
    numbers = np.full((goal if sees_score else 1, len(occurs)), -1)
    walk.lowest_opponent[: goal if everywhere else 1] = 0

    def unplanned() -> Integers:
        can_face = scores[: len(occurs)] >= walk.lowest_opponent[: len(numbers), None]
        return np.flatnonzero(can_face & occurs & (numbers < 0))

    at_once = 2**22 // goal
    while len(wave := unplanned()):
        kinds = wave
        if isinstance(player, LookupPlayer):  # One row at one score is one plan.
            at_score, at_opponent = np.divmod(wave, len(occurs))
            kinds = at_score * len(player.chances) + player.row_at[at_score, at_opponent]
        _, firsts, kind_of = np.unique(kinds, return_index=True, return_inverse=True)
        for start in range(0, len(firsts), at_once):
            cells, before = wave[firsts[start : start + at_once]], walk.questions
            numbers.flat[cells] = walk.plan(*np.divmod(cells, len(occurs)))
            still_to_plan = max(0, len(firsts) - start - at_once)
            walk.check_size((walk.questions - before) / len(cells) * still_to_plan / 2)
        numbers.flat[wave] = numbers.flat[wave[firsts]][kind_of]
    by_scores, within = numbers.tolist(), cache(lambda n, room: walk.plans[n].within(room))

    def plan_at(score: int, opponent_score: int) -> Plan:
        number: int = by_scores[score * sees_score][opponent_score * sees_opponent]
        return walk.plans[number] if sees_score else within(number, goal - score)

    return write_down(rules, plan_at, everywhere=everywhere)


class _Walk:
    """Follows many turns at once, a roll at a time, and keeps each distinct plan."""

    def __init__(self, player: Player, rules: Rules, counts_rolls: bool) -> None:
        self._player, self._rules, self._counts_rolls = player, rules, counts_rolls
        self._points = sorted({min(points, rules.goal) for points in rules.roll.points})
        self._numbers: dict[tuple[bytes, int], int] = {}
        self._holds = self._widest = self.questions = 0
        self.plans: list[Plan] = []
        # For each score that it can reach, the lowest that the opponent's can be by then.
        self.lowest_opponent = np.full(rules.goal, rules.goal)

    def check_size(self, questions_to_come: float = 0, holds_in_hand: int = 0) -> None:
        if not isinstance(self._player, LookupPlayer) and (
            self.questions + questions_to_come > MAX_QUESTIONS
            or self._holds > MAX_HOLDS
            or max(len(self.plans) * self._widest, holds_in_hand) > MAX_PADDED_HOLDS
        ):
            raise TooLarge

    def plan(self, scores: Integers, opponent_scores: Integers) -> list[int]:
        """The number of its plan at each pair of scores."""
        goal, points = self._rules.goal, self._points
        turns, holds, finishes = self._follow(scores, opponent_scores)
        floors = opponent_scores[turns] * (not self._rules.roll.lose_all)
        np.minimum.at(self.lowest_opponent, scores[turns] + holds["total"], floors)
        order = np.argsort((turns * goal + holds["total"]) * (goal // points[0]) + holds["rolls"])
        ends = (np.bincount(turns, minlength=len(scores)).cumsum() * _HOLD.itemsize).tolist()
        written = holds[order].tobytes()
        records = [written[start:end] for start, end in zip([0, *ends], ends, strict=False)]
        keys = list(zip(records, finishes.tolist(), strict=True))
        for key in dict.fromkeys(keys):
            if key not in self._numbers:
                self._keep(key)
        return list(map(self._numbers.__getitem__, keys))

    def _keep(self, key: tuple[bytes, int]) -> None:
        holds = np.frombuffer(key[0], _HOLD).tolist()
        plan = Plan(
            _averaged(holds, self._rules)
            if self._counts_rolls
            else tuple((total, chance) for total, _, chance in holds),
            key[1],
        )
        self._numbers[key] = len(self.plans)
        self.plans.append(plan)
        self._holds += len(plan.holds)
        self._widest = max(self._widest, len(plan.holds))

    def _follow(
        self, scores: Integers, opponent_scores: Integers
    ) -> tuple[Integers, Records, Integers]:
        """Each answer short of certainly rolling, with its turn; and each turn's `finish`."""
        goal, points, rooms = self._rules.goal, self._points, self._rules.goal - scores
        asked, finishes = np.zeros((goal, len(scores)), bool), np.zeros_like(rooms)
        turns, holds = [np.zeros(0, np.int64)], [np.zeros(0, _HOLD)]
        # `rolling[n, turn]` says that the turn can roll on from a total of `lowest + n`.
        rolling, lowest, rolls = np.ones((1, len(scores)), bool), 0, 0
        while len(busy := np.flatnonzero(rolling.any(axis=1))):
            rolling, lowest, rolls = rolling[busy[0] : busy[-1] + 1], lowest + busy[0], rolls + 1
            reached = np.zeros((len(rolling) + points[-1], len(scores)), bool)
            for amount in points:
                reached[amount : amount + len(rolling)] |= rolling
            wins = np.arange(lowest, lowest + len(reached))[:, None] >= rooms
            np.copyto(finishes, rooms, where=(reached & wins).any(axis=0))
            reached = (reached & ~wins)[: goal - lowest]
            if not self._counts_rolls:
                reached &= ~asked[lowest : lowest + len(reached)]
                asked[lowest : lowest + len(reached)] |= reached
            turn, step = np.divmod(np.flatnonzero(reached.T), len(reached))
            rows = np.zeros((len(turn), COLUMNS), np.int32)
            rows[:, TURN_TOTAL], rows[:, ROLLS] = lowest + step, rolls
            rows[:, SCORE], rows[:, OPPONENT_SCORE] = scores[turn], opponent_scores[turn]
            chances = np.zeros(len(rows))
            for start in range(0, len(rows), BATCH):
                batch = slice(start, start + BATCH)
                chances[batch] = self._player.ask(Positions(rows[batch]))
            rolling, stops = reached, np.flatnonzero(chances < 1)
            rolling[step[stops], turn[stops]] = chances[stops] > 0
            turns.append(turn[stops])
            holds.append(found := np.zeros(len(stops), _HOLD))
            found["total"], found["chance"] = lowest + step[stops], chances[stops]
            found["rolls"] = rolls * self._counts_rolls
            self.questions += len(rows)
            self.check_size(holds_in_hand=sum(map(len, turns)))
        return np.concatenate(turns), np.concatenate(holds), finishes


def _averaged(holds: list[tuple[int, int, float]], rules: Rules) -> tuple[tuple[int, float], ...]:
    """At each turn total, the answers averaged over the numbers of rolls that lead there.

    A turn passes each total at most once, so the averaged plan banks exactly what it does.
    """
    answer_at = {(total, rolls): chance for total, rolls, chance in holds}
    arrivals: defaultdict[int, dict[int, float]] = defaultdict(dict, {0: {0: 1.0}})
    averaged = []
    for total in range(holds[-1][0] + 1 if holds else 0):
        if not (weights := arrivals.pop(total, None)):
            continue
        answers = {n: answer_at.get((total, n), 1.0) for n in weights}
        onward = [(n + 1, weights[n] * answer) for n, answer in answers.items() if answer]
        for points, chance in rules.roll.points.items():
            ahead = arrivals[total + points]
            for rolls, weight in onward:
                ahead[rolls] = ahead.get(rolls, 0.0) + weight * chance
        average = max(answers.values())
        if average > min(answers.values()) and (arriving := fsum(weights.values())):
            average = fsum(weight for _, weight in onward) / arriving
        if min(answers.values()) < 1:
            averaged.append((total, average))
    return tuple(averaged)
