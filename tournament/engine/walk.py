"""Follows many turns of one player at once, a roll at a time, to learn where each may hold."""

from collections import defaultdict
from functools import cached_property
from itertools import pairwise
from math import fsum  # Unlike sum, it rounds alike in every version of Python.
from typing import NamedTuple

import numpy as np

from tournament.engine.ndarrays import Booleans, Floats, Integers
from tournament.engine.player import BATCH, Askable, Positions
from tournament.pig.decisions import Plan, unasked_holds_in
from tournament.pig.questions import COLUMNS, OPPONENT_SCORE, ROLLS, SCORE, SEAT, TURN_TOTAL
from tournament.pig.rules import Rules, has_ceiling, total_limit

# An answer short of certainly rolling. `rolls` is 0 for a player that does not count them.
_HOLD = np.dtype([("total", np.uint16), ("rolls", np.uint16), ("chance", np.float64)])

# One turn's holds as bytes, and its `Plan.finish`. Most turns repeat another, and these are far
# quicker to make and to compare than plans.
Transcript = tuple[bytes, int]


class _Holds(NamedTuple):
    """Holds in any turns. NumPy joins and reorders plain arrays much faster than records."""

    turns: Integers
    totals: Integers
    rolls: Integers
    chances: Floats


class Walk:
    """Some turns, each at its own pair of scores, that have all had the same number of rolls."""

    def __init__(
        self,
        player: Askable,
        rules: Rules,
        scores: Integers,
        opponent_scores: Integers,
        counts_rolls: bool,
        layer: int,
    ) -> None:
        self._player = player
        self._limit = total_limit(rules)
        self._points = sorted({min(points, self._limit) for points in rules.roll.points})
        # By turn, the turn total from which it holds unasked. With no ceiling, that is the limit.
        self._unasked_from: Integers | None = None
        if has_ceiling(rules):
            self._unasked_from = np.take(unasked_holds_in(rules, layer), opponent_scores) - scores
        self._scores = scores
        self._opponent_scores = opponent_scores
        self._counts_rolls = counts_rolls
        # For each turn, a question that lacks only its turn total.
        self._blank_rows = np.zeros((len(scores), COLUMNS), np.int32)
        self._blank_rows[:, SCORE] = scores
        self._blank_rows[:, OPPONENT_SCORE] = opponent_scores
        self._blank_rows[:, SEAT] = layer if rules.players == 2 else 0

        self._rolls = 0
        # `_rolling[n, turn]` says that the turn may roll on from a total of `_lowest_total + n`.
        self._rolling: Booleans = np.ones((1, len(scores)), bool)
        self._lowest_total = 0
        self._was_asked = np.zeros((self._limit, len(scores)), bool)  # At [turn total, turn].

        self._finishes = np.zeros_like(scores)
        self._holds_by_roll: list[_Holds] = []
        self.questions = 0
        self.hold_count = 0
        if not rules.auto_roll:
            self._choose_at(self._rolling)

    @property
    def is_finished(self) -> bool:
        return len(self._rolling) == 0

    def roll_again(self) -> None:
        """Make one more roll in every turn, and ask about each total that it leads to."""
        self._rolls += 1
        reached = self._within_limit(self._totals_after_roll())
        if not self._counts_rolls:
            self._drop_repeats(reached)
        self._choose_at(reached)

    def _choose_at(self, reached: Booleans) -> None:
        """Find what it does at each total that is marked, laid out as `_rolling` is."""
        places = np.flatnonzero(reached.T)
        turns = places // len(reached)  # NumPy's divmod is several times slower.
        rows = places - turns * len(reached)
        totals = self._lowest_total + rows
        chances = self._chances_at(turns, totals)

        may_hold = np.flatnonzero(chances < 1)
        rolls = np.full(len(may_hold), self._rolls if self._counts_rolls else 0, np.uint16)
        holds = _Holds(turns[may_hold], totals[may_hold], rolls, chances[may_hold])
        self._holds_by_roll.append(holds)
        self.hold_count += len(may_hold)
        reached[rows[may_hold], holds.turns] = holds.chances > 0
        self._roll_on_from(reached)

    @cached_property
    def _holds(self) -> _Holds:
        assert self.is_finished
        return _Holds(*map(np.concatenate, zip(*self._holds_by_roll, strict=True)))

    def scores_after_holding(self) -> tuple[Integers, Integers]:
        """Return the score that each hold banks, and the opponent's score at the time."""
        turns = self._holds.turns
        return self._scores[turns] + self._holds.totals, self._opponent_scores[turns]

    def transcripts(self) -> list[Transcript]:
        """Return each turn's transcript, with its holds sorted by turn total and then rolls."""
        turns, totals, rolls, chances = self._holds
        order = np.argsort(turns * self._limit + totals, kind="stable")  # They came by rolls.
        written = np.empty(len(order), _HOLD)
        written["total"] = totals[order]
        written["rolls"] = rolls[order]
        written["chance"] = chances[order]
        all_bytes = written.tobytes()
        sizes = np.bincount(turns, minlength=len(self._scores)) * _HOLD.itemsize
        bounds = [0, *sizes.cumsum().tolist()]
        each_turns_bytes = [all_bytes[start:stop] for start, stop in pairwise(bounds)]
        return list(zip(each_turns_bytes, self._finishes.tolist(), strict=True))

    def _totals_after_roll(self) -> Booleans:
        """Mark the totals that one more roll can reach, laid out as `_rolling` is."""
        height, turns = self._rolling.shape
        reached = np.zeros((height + self._points[-1], turns), bool)
        for points in self._points:
            reached[points : points + height] |= self._rolling
        return reached

    def _within_limit(self, reached: Booleans) -> Booleans:
        """Note which turns can now reach the limit, and leave those totals out: nobody is asked."""
        totals = self._lowest_total + np.arange(len(reached))
        rooms = self._limit - self._scores
        ends = totals[:, None] >= rooms
        np.copyto(self._finishes, rooms, where=(reached & ends).any(axis=0))
        return np.asarray(reached & ~ends)[: self._limit - self._lowest_total]

    def _drop_repeats(self, reached: Booleans) -> None:
        """Leave out the totals that fewer rolls have already led to."""
        was_asked = self._was_asked[self._lowest_total : self._lowest_total + len(reached)]
        reached &= ~was_asked
        was_asked |= reached

    def _chances_at(self, turns: Integers, totals: Integers) -> Floats:
        """Ask for the chances of rolling, except where a hold is automatic."""
        if self._unasked_from is None:
            return self._ask(turns, totals)
        is_asked = totals < self._unasked_from[turns]
        chances = np.zeros(len(turns))
        chances[is_asked] = self._ask(turns[is_asked], totals[is_asked])
        return chances

    def _ask(self, turns: Integers, totals: Integers) -> Floats:
        self._blank_rows[:, ROLLS] = self._rolls
        chances = np.empty(len(turns))
        for start in range(0, len(turns), BATCH):
            batch = slice(start, start + BATCH)
            rows = self._blank_rows.take(turns[batch], axis=0)
            rows[:, TURN_TOTAL] = totals[batch]
            chances[batch] = self._player.ask(Positions(rows))
        self.questions += len(turns)
        return chances

    def _roll_on_from(self, rolling: Booleans) -> None:
        """Keep only the band of totals from which some turn still rolls."""
        busy_rows = np.flatnonzero(rolling.any(axis=1))
        if len(busy_rows) == 0:
            self._rolling = rolling[:0]
            return
        self._rolling = rolling[busy_rows[0] : busy_rows[-1] + 1]
        self._lowest_total += int(busy_rows[0])


def plan_from(transcript: Transcript, rules: Rules, counts_rolls: bool) -> Plan:
    """Turn a transcript into a plan, which has one chance of rolling for each turn total."""
    written, finish = transcript
    holds = np.frombuffer(written, _HOLD).tolist()
    if counts_rolls:
        answers = {(total, rolls): chance for total, rolls, chance in holds}
        return Plan(_averaged_over_rolls(answers, rules), finish)
    return Plan(tuple((total, chance) for total, _, chance in holds), finish)


def _averaged_over_rolls(
    answers: dict[tuple[int, int], float], rules: Rules
) -> tuple[tuple[int, float], ...]:
    """Average the answers at each (turn total, rolls) over the rolls that lead to that total.

    A turn passes each total at most once, so the averaged plan banks exactly what the player does.
    """
    # The chance of coming to each turn total, by the number of rolls that it takes.
    arrivals: defaultdict[int, dict[int, float]] = defaultdict(dict)
    arrivals[0][0] = 1.0
    highest_hold = max((total for total, _ in answers), default=0)
    holds = []
    for total in range(highest_hold + 1):
        arriving = arrivals.pop(total, None)
        if not arriving:
            continue
        chances = {rolls: answers.get((total, rolls), 1.0) for rolls in arriving}
        rolling = {rolls: arriving[rolls] * chance for rolls, chance in chances.items() if chance}
        for points, chance in rules.roll.points.items():
            ahead = arrivals[total + points]
            for rolls, weight in rolling.items():
                ahead[rolls + 1] = ahead.get(rolls + 1, 0.0) + weight * chance
        if min(chances.values()) < 1:
            holds.append((total, _mean_chance(chances, arriving, rolling)))
    return tuple(holds)


def _mean_chance(
    chances: dict[int, float], arriving: dict[int, float], rolling: dict[int, float]
) -> float:
    """Return the share of arrivals that roll on. All three are by the number of rolls."""
    highest = max(chances.values())
    all_arriving = fsum(arriving.values())
    # Equal answers are kept free of rounding, and a tiny chance of arriving may have become 0.
    if min(chances.values()) == highest or all_arriving == 0:
        return highest
    return fsum(rolling.values()) / all_arriving
