"""The fast referee, for games in which a strategy must be called at each decision.

Calls cost more than anything else in Python. So each game's loop is put together from the
templates below, and calls nothing but the strategies themselves.
"""

from bisect import bisect
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate
from random import Random
from textwrap import indent
from types import CodeType
from typing import Any

from tournament.pig.decisions import Decisions, turn_outcomes
from tournament.pig.dice import outcomes_in_bulk
from tournament.pig.game import Turn
from tournament.pig.rules import Rules, turn_limit
from tournament.pig.variants import LOSE_ALL
from tournament.players import pulse as slots
from tournament.players.messages import LiveGames
from tournament.players.python.subject import Subject
from tournament.support.seeds import derive_seed

# A block gives up once this many games, and most of its games, have reached the turn limit.
ENDLESS_GAMES = 6

# The sides are "a" and "b". A turn leaves `outcome`: the points banked, or what lost them.
_GAME = """
def play():
    score_a = score_b = 0
    history_a = history_b = ()
    asked_a = asked_b = 0
    function_a, function_b = side_a and side_a.function, side_b and side_b.function
    try:
        for _ in rounds:
{turns}
        return None
    finally:
        pulse[{decisions}] += asked_a
        pulse[{decisions} + 1] += asked_b
"""
_LIVE_TURN = """
pulse[{slots.SCORE}] = score = score_{me}
pulse[{slots.OPPONENT_SCORE}] = opponent_score = score_{other}
history, room = history_{me}, goal - score
turn_total = rolls = 0
for outcome in dice:
    if outcome <= 0:
        break
    outcome = turn_total = turn_total + outcome
    if turn_total >= room:
        break
    rolls += 1
    pulse[{slots.TURN_TOTAL}] = turn_total
    answer = function_{me}({arguments})
    if answer is not True and (answer is False or not side_{me}.rolls_on(answer)):
        break
asked_{me} += rolls
"""
_TABLE_TURN = """
plan = index_{me}[score_{me} * goal + score_{other}]
chances, outcomes = turns_{me}[plan] or work_out_{me}(plan)
outcome = outcomes[bisect(chances, draw_{me}())]
"""
_BANKING = """
if outcome:
    score_{me} = score_{me} + outcome if outcome != {LOSE_ALL} else 0
    if score_{me} >= goal:
        return "{me}"
"""
_REMEMBERING = "history_{side} += {whose}[outcome]\n"

Side = Subject | Decisions
TurnChances = tuple[list[float], list[int]]  # Cumulative chances, and the outcome of each.


def play_block(sides: Sequence[Side], rules: Rules, games_per_seat: int, seed: int) -> LiveGames:
    """Play games one after another, swapping seats, between freshly loaded entrants."""
    named = dict(zip("ab", sides, strict=True))
    subjects = [side for side in sides if isinstance(side, Subject)]
    pulse = subjects[0].pulse
    names: dict[str, Any] = {
        "rules": rules,
        "goal": rules.goal,
        "rounds": range(turn_limit(rules) // 2),
        "dice": outcomes_in_bulk(rules.roll, derive_seed(seed, "dice")),
        "pulse": pulse,
        "bisect": bisect,
        "mine": _turn_records(True, rules),
        "theirs": _turn_records(False, rules),
    }
    for number, (me, side) in enumerate(named.items()):
        names[f"side_{me}"] = side if isinstance(side, Subject) else None
        if isinstance(side, Subject):
            side.load(derive_seed(seed, number), slots.PREPARING)
        else:
            names[f"index_{me}"] = side.index
            names[f"turns_{me}"], names[f"work_out_{me}"] = _turns_on_demand(side, rules)
            names[f"draw_{me}"] = Random(derive_seed(seed, number)).random
    games = [_game(named, order, names) for order in ("ab", "ba")]
    renewed = [subject for subject in subjects if subject.contract.is_class]
    wins, draws, played = [0, 0], [0, 0], 0
    while played < games_per_seat and draws[0] + draws[1] < max(ENDLESS_GAMES, played + 1):
        pulse[slots.BEAT] = played = played + 1
        for seat in (0, 1):
            for subject in renewed:
                subject.new_game()
            if (winner := games[seat]()) == "a":
                wins[seat] += 1
            elif winner is None:
                draws[seat] += 1
    return LiveGames(played, (wins[0], wins[1]), (draws[0], draws[1]))


def _game(sides: dict[str, Side], order: str, names: dict[str, Any]) -> Callable[[], str | None]:
    """A function that plays one game and returns the winner, or None at the turn limit."""
    subjects = {me: side for me, side in sides.items() if isinstance(side, Subject)}
    turns = ""
    for me, other in zip(order, reversed(order), strict=True):
        if subject := subjects.get(me):
            turns += f"side_{me}.enter()" if len(subjects) > 1 else ""
            turns += _LIVE_TURN.format(
                me=me,
                other=other,
                slots=slots,
                arguments=subject.contract.call(subject.recipe.settings, f"side_{me}"),
            )
        else:
            turns += _TABLE_TURN.format(me=me, other=other)
        turns += _BANKING.format(me=me, LOSE_ALL=LOSE_ALL)
        for side, subject in subjects.items():
            if "history" in subject.contract.arguments:
                turns += _REMEMBERING.format(side=side, whose="mine" if side == me else "theirs")
    exec(_compiled(_GAME.format(turns=indent(turns, " " * 12), decisions=slots.DECISIONS)), names)
    play: Callable[[], str | None] = names["play"]
    return play


@cache
def _compiled(source: str) -> CodeType:
    return compile(source, "<referee>", "exec")


@cache
def _turn_records(mine: bool, rules: Rules) -> list[tuple[Turn]]:
    """What to add to a history, by outcome. LOSE_ALL is -1, so it finds the last."""
    return [(Turn(mine, points),) for points in (*range(rules.goal), 0)]


@cache
def _turns_on_demand(
    decisions: Decisions, rules: Rules
) -> tuple[list[TurnChances | None], Callable[[int], TurnChances]]:
    """A list by plan number, and a function that fills in an entry that is still None."""
    turns: list[TurnChances | None] = [None] * len(decisions.finishes)

    def work_out(plan: int) -> TurnChances:
        outcomes = turn_outcomes(decisions.plan(plan), rules)
        turns[plan] = found = list(accumulate(outcomes.values()))[:-1], list(outcomes)
        return found

    return turns, work_out
