"""Groups the cost of a strategy's mistakes into a few plain sentences, one to a situation."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tournament.engine.ndarrays import Floats, Integers
from tournament.engine.regrets import EARLY, LATE
from tournament.pig.game import Position
from tournament.pig.policy import Policy, hold_pattern
from tournament.pig.rules import (
    Rules,
    has_last_turns,
    opponent_limit,
    possible_totals,
    seats_differ,
    total_limit,
)

HABITS = {EARLY: "holds too early", LATE: "rolls too long"}
MAX_SENTENCES = 3
TINY = 0.0005  # A mistake that costs less win rate gets no sentence of its own.

# The scores that divide the situations, as shares of the goal.
NEAR_THE_GOAL = 0.8
HALFWAY = 0.5
CLEAR_LEAD = 0.15


class Mistake(NamedTuple):
    """What goes wrong in one kind of situation."""

    when: str
    habit: str  # The costlier of the two, if it has both there.
    cost: float  # Of both habits, in win rate, as a fraction.
    margin: float
    example: Position  # The habit's costliest single position.
    better: str = ""  # What it should do in the example. Only `in_full` works that out.

    @property
    def figure(self) -> str:
        """Its cost, in per cent."""
        return cost_text(self.cost, self.margin)

    @property
    def advice(self) -> str:
        """A sentence that gives the example."""
        total, score, opponent_score = self.example
        made = "holds" if self.habit == HABITS[EARLY] else "rolls"
        return (
            f"For example, when its score is {score} and the opponent's is {opponent_score}, "
            f"it {made} on a turn total of {total}, where it should {self.better}."
        )

    @property
    def sentence(self) -> str:
        """The whole mistake in words, with its cost and its example."""
        cost = f"this takes {self.figure} off its win rate"
        return f"When {self.when}, it {self.habit}: {cost}. {self.advice}"


def cost_text(cost: float, margin: float = 0.0) -> str:
    """Write a cost in per cent, with enough decimals that a small one does not look like none."""
    decimals = 2 if cost >= 0.000095 else 4
    text = f"{100 * cost:.{decimals}f}%"
    return f"{text} ± {100 * margin:.{decimals}f}" if margin else text


def worth_a_sentence(mistakes: Sequence[Mistake]) -> int:
    """Say how many of these, the costliest first, get a sentence each. The rest share one."""
    large = sum(mistake.cost >= TINY for mistake in mistakes)
    return min(MAX_SENTENCES, len(mistakes), max(1, large))


class Situations(NamedTuple):
    descriptions: list[str]
    numbers: Integers  # Which description applies, laid out as `regrets.grid_of` has it.


@lru_cache(maxsize=4)
def situations(rules: Rules) -> Situations:
    """Divide the pairs of scores into a few situations. Each pair goes to the first that fits."""
    goal = rules.goal
    near = max(1, round(NEAR_THE_GOAL * goal))
    half = max(1, round(HALFWAY * goal))
    clear = max(1, round(CLEAR_LEAD * goal))
    score, opponent_score = np.indices((goal, opponent_limit(rules)))
    lead = score - opponent_score
    higher = np.maximum(score, opponent_score)
    fits = {
        f"the opponent has {near} or more": opponent_score >= near,
        f"it alone has {near} or more": score >= near,
        f"both have {half} to {near - 1}": np.minimum(score, opponent_score) >= half,
        f"it has under {half} and trails by {clear} or more": lead <= -clear,
        f"the opponent has under {half} and trails by {clear} or more": lead >= clear,
        f"the scores are close, on either side of {half}": higher >= half,
        "the scores are close early on": np.full(lead.shape, True),
    }
    if has_last_turns(rules):
        fits = {"it has its last turn": opponent_score >= goal, **fits}
    numbers = np.argmax(list(fits.values()), axis=0)
    if not seats_differ(rules):
        return Situations(list(fits), numbers)
    by_seat = [f"it moves {seat} and {when}" for seat in ("first", "second") for when in fits]
    return Situations(by_seat, np.vstack([numbers, len(fits) + numbers]))


def by_situation(costs: Floats, rules: Rules) -> Floats:
    """Add up costs at [EARLY or LATE, score, opponent_score] to [EARLY or LATE, situation]."""
    descriptions, numbers = situations(rules)
    return np.array(
        [np.bincount(numbers.ravel(), of_kind.ravel(), len(descriptions)) for of_kind in costs]
    )


def grouped(
    rules: Rules,
    worst: Floats,
    worst_totals: Integers,
    costs: Floats,
    margins: Floats | None = None,
) -> list[Mistake]:
    """List the mistakes, costliest first.

    `worst` and `worst_totals` are as in `Regrets`. The `costs` and their `margins` are at
    [EARLY or LATE, situation].
    """
    descriptions, numbers = situations(rules)
    mistakes = []
    for kind, situation in np.argwhere(costs > 0).tolist():
        worst_here = np.where(numbers == situation, worst[kind], -1)
        row, opponent_score = divmod(int(worst_here.argmax()), numbers.shape[1])
        total = int(worst_totals[kind, row, opponent_score])
        mistake = Mistake(
            when=descriptions[situation],
            habit=HABITS[kind],
            cost=float(costs[kind, situation]),
            margin=0.0 if margins is None else float(margins[kind, situation]),
            example=Position(total, row % rules.goal, opponent_score),
        )
        mistakes.append(mistake)
    return _one_to_a_situation(mistakes)


def _one_to_a_situation(mistakes: Sequence[Mistake]) -> list[Mistake]:
    """Let each situation's costlier habit speak for both. Their margins may well add up."""
    by_when = defaultdict(list)
    for mistake in mistakes:
        by_when[mistake.when].append(mistake)
    merged = [
        max(habits, key=lambda mistake: mistake.cost)._replace(
            cost=math.fsum(mistake.cost for mistake in habits),
            margin=math.fsum(mistake.margin for mistake in habits),
        )
        for habits in by_when.values()
    ]
    return sorted(merged, key=lambda mistake: -mistake.cost)


def in_full(mistakes: Sequence[Mistake], best: Policy) -> list[Mistake]:
    """Ready mistakes to be shown. Those that an older run saved may be two to a situation."""
    merged = _one_to_a_situation(mistakes)
    return [mistake._replace(better=_better_play(mistake, best)) for mistake in merged]


def _better_play(mistake: Mistake, best: Policy) -> str:
    """Say where the best play holds, in the turn of the mistake's example."""
    total, score, opponent_score = mistake.example
    rules = best.rules
    is_early = mistake.habit == HABITS[EARLY]
    totals = possible_totals(rules, total_limit(rules) - score)[1:]

    def play_in(seat: int) -> str:
        pattern = hold_pattern(best, score, opponent_score, seat)
        holds = {each for each in totals if pattern >> each & 1}
        if is_early:
            later = [each for each in holds if each > total]
            return f"roll on, and hold at {min(later)}" if later else "roll on to the goal"
        last_roll = max((each for each in totals if each < total and each not in holds), default=0)
        return f"hold at {min([total, *(each for each in holds if each > last_roll)])}"

    if seats_differ(rules):
        descriptions, numbers = situations(rules)
        return play_in(0 if descriptions[numbers[score, opponent_score]] == mistake.when else 1)
    first, second = play_in(0), play_in(1)  # They differ only against a rival that goes by seats.
    return first if first == second else f"{first} if it moved first, or else {second}"
