"""Writes a strategy down as a table, unless anything suggests that a table would be wrong."""

from collections.abc import Callable
from functools import cache
from time import monotonic

from tournament.pig.decisions import UNREACHED, Decisions, Plan, write_down
from tournament.pig.game import Position
from tournament.pig.planner import Planner
from tournament.pig.rules import possible_totals
from tournament.pig.strategy import Ask
from tournament.players import pulse as slots
from tournament.players.python.fingerprint import fingerprint
from tournament.players.python.rehearsal import rehearse
from tournament.players.python.subject import Subject
from tournament.support.text import listed

MAX_QUESTIONS = 150_000_000
MAX_HOLDS = 1_500_000  # In all distinct plans together.
MAX_PADDED_HOLDS = 8_000_000  # The simulator gives every plan the room of the widest.
RECHECKED_SCORES = 10_000  # Every pair of scores up to a goal of 100; a spread of them beyond.
DECISIONS_IN_GAMES = 600

REMEMBERS = "it remembers something between decisions"
TOO_LARGE = "a table of its decisions would cost more than playing its games"

Scores = tuple[int, int]


class NotATable(Exception):
    """Says why the strategy must be played live."""


def tabulate(subject: Subject) -> Decisions:
    subject.load(seed=1)
    walk = _Walk(subject)
    untouched = walk.memory()
    try:
        # A short trial first, since most strategies with memory show it at once.
        first_scores = possible_totals(subject.rules)[:20]
        opening = list(dict.fromkeys(walk.asked_as(0, score) for score in first_scores))
        plans = {scores: walk.plan(*scores) for scores in opening}
        walk.confirm_only_a_cache(untouched, opening, plans.__getitem__)
        decisions = write_down(subject.rules, walk.next_plan)
    except NotATable:
        raise
    except Exception:
        # Out of a real game's order, a strategy with memory may fail through no fault of its own.
        walk.check_chance_and_clock()
        if walk.memory() == untouched:
            raise
        scores = subject.pulse[slots.SCORE], subject.pulse[slots.OPPONENT_SCORE]
        subject.load(seed=1)
        walk.plan(*scores)  # If it fails here too, the fault is real.
        raise NotATable(REMEMBERS) from None
    plan_numbered = cache(decisions.plan)

    def expected(scores: Scores) -> Plan:
        return plan_numbered(decisions.number_at(*scores))

    sample = walk.sample(decisions)
    try:
        walk.confirm_only_a_cache(untouched, sample, expected, decisions)
        subject.load(seed=2)
        walk.compare_in_games(decisions, subject.new_game)
        subject.load(seed=3)
        walk.compare(sample, expected, subject.new_game if subject.contract.is_class else None)
    except NotATable:
        raise
    except Exception:  # It answered each of these positions before.
        raise NotATable(REMEMBERS) from None
    if subject.none_at and walk.answers_only_none(sample):
        raise subject.only_none()
    return decisions


class _Walk:
    """Asks one subject for its plans, only along the arguments that it names."""

    def __init__(self, subject: Subject) -> None:
        self.subject, self.pulse, self.goal = subject, subject.pulse, subject.rules.goal
        self.planner = planner = Planner(subject.rules, subject.meaning, subject.pulse)
        named = subject.contract.arguments
        self._sees_score, self._sees_opponent = "score" in named, "opponent_score" in named
        self._planning = planner.plan_counting_rolls if "rolls" in named else planner.plan
        self._shared: dict[Scores, Plan] = {}  # Plans that stand for many pairs of scores.
        self._within: dict[tuple[int, int], Plan] = {}
        self._distinct: dict[Plan, Plan] = {}
        self._latest = Plan((), 0)
        self._holds = self._widest = self._score = self._questions_before = 0

    def asked_as(self, score: int, opponent_score: int) -> Scores:
        return score * self._sees_score, opponent_score * self._sees_opponent

    def plan(self, score: int, opponent_score: int, ask: Ask | None = None) -> Plan:
        pulse = self.pulse
        pulse[slots.SCORE], pulse[slots.OPPONENT_SCORE] = score, opponent_score
        pulse[slots.STAGE] = slots.DECIDING
        plan = self._planning(ask or self.subject.ask, score, opponent_score)
        pulse[slots.STAGE] = slots.CHECKING
        pulse[slots.DECISIONS] = self.planner.questions
        return plan

    def next_plan(self, score: int, opponent_score: int) -> Plan:
        """The plan for the next entry of the table."""
        if score != self._score:
            self._finish_score(score)
        if self._sees_score and self._sees_opponent:
            return self._counted(self.plan(score, opponent_score))
        asked = self.asked_as(score, opponent_score)
        if not (plan := self._shared.get(asked)):
            plan = self._shared[asked] = self._counted(self.plan(*asked))
        if self._sees_score:
            return plan
        key = id(plan), score
        if key not in self._within:
            self._within[key] = self._counted(plan.within(self.goal - score))
        return self._within[key]

    def _counted(self, plan: Plan) -> Plan:
        """One shared copy of `plan`, which counts towards the table's size."""
        if plan is not self._latest:
            if plan not in self._distinct:
                self._distinct[plan] = plan
                self._holds += len(plan.holds)
                self._widest = max(self._widest, len(plan.holds))
                if self._holds > MAX_HOLDS or len(self._distinct) * self._widest > MAX_PADDED_HOLDS:
                    raise NotATable(TOO_LARGE)
            self._latest = self._distinct[plan]
        return self._latest

    def _finish_score(self, next_score: int) -> None:
        self.check_chance_and_clock()
        self.pulse[slots.BEAT] += 1
        asked = self.planner.questions - self._questions_before
        self._questions_before += asked
        still_to_ask = asked * (self.goal - next_score) // 2 if self._sees_score else 0
        if self.planner.questions + still_to_ask > MAX_QUESTIONS:
            raise NotATable(TOO_LARGE)
        self._score = next_score
        self._within.clear()

    def sample(self, decisions: Decisions) -> list[Scores]:
        """Pairs of scores to ask about again."""
        self.check_chance_and_clock()
        if self._shared:
            return list(self._shared)
        cells = range(0, self.goal**2, self.goal**2 // RECHECKED_SCORES | 1)
        return [divmod(cell, self.goal) for cell in cells if decisions.index[cell] != UNREACHED]

    def check_chance_and_clock(self) -> None:
        if uses := self.subject.room.drawn_on():
            raise NotATable(f"it uses {listed(sorted(uses))}")

    def memory(self) -> int:
        def beat() -> None:
            self.pulse[slots.BEAT] += 1

        room, stage = self.subject.room, self.pulse[slots.STAGE]
        self.pulse[slots.STAGE] = slots.CHECKING
        memory = fingerprint([self.subject.instance, *room.belongings()], beat)
        self.pulse[slots.STAGE] = stage
        return memory

    def confirm_only_a_cache(
        self,
        untouched: int,
        asked: list[Scores],
        expected: Callable[[Scores], Plan],
        decisions: Decisions | None = None,
    ) -> None:
        """A cache stops changing once every position has been asked; a memory does not."""
        self.check_chance_and_clock()
        if (filled := self.memory()) == untouched:
            return
        self.compare(asked, expected)
        changed = self.memory() != filled
        if decisions and not changed:
            self.compare_in_games(decisions, lambda: None)
            changed = self.memory() != filled
        if changed:
            raise NotATable(REMEMBERS)

    def compare(
        self,
        asked: list[Scores],
        expected: Callable[[Scores], Plan],
        before_each: Callable[[], None] | None = None,
    ) -> None:
        """Ask again, in the opposite order."""
        for scores in reversed(asked):
            if before_each:
                before_each()
            if self.plan(*scores) != (self._shared.get(scores) or expected(scores)):
                self._disagree()
        self.check_chance_and_clock()

    def compare_in_games(self, decisions: Decisions, new_game: Callable[[], None]) -> None:
        """Ask in the order of real games, for a second at most."""
        subject, deadline = self.subject, monotonic() + 1
        counts_rolls = "rolls" in subject.contract.arguments

        def compare(position: Position, answer: object) -> bool:
            chance, written = subject.meaning(answer), decisions.chance_of_rolling(*position[:3])
            # Averaged over `rolls`, a written chance need only be possible.
            if chance != written and not (counts_rolls and 0 < written < 1):
                self._disagree()
            return monotonic() < deadline

        rehearse(subject, compare, new_game, DECISIONS_IN_GAMES)
        self.check_chance_and_clock()

    def _disagree(self) -> None:
        self.check_chance_and_clock()
        raise NotATable("it gave two different answers at the same position")

    def answers_only_none(self, asked: list[Scores]) -> bool:
        answers = []

        def ask(*position: object) -> None:
            answers.append(self.subject.ask(*position))  # type: ignore[arg-type]

        for scores in asked:
            self.plan(*scores, ask)
            if any(answer is not None for answer in answers):
                return False
            answers.clear()
        return True
