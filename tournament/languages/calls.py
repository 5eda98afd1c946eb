"""What the starters of all languages need to know about the way that a strategy is called."""

import ast
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from tournament.pig.entry import Entry
from tournament.pig.rules import (
    EQUAL_TURNS,
    FIRST,
    LAST_TURN,
    Rules,
    ceiling,
    has_ceiling,
    has_last_turns,
    house_rules,
    seats_differ,
)

MEANINGS = {
    "turn_total": "the points at stake in this turn",
    "score": "the points that you have banked",
    "opponent_score": "the points that your opponent has banked",
    "rolls": "how many times you have rolled in this turn",
    "goal": "the score that wins",
    "seat": "0 if you moved first in this game, 1 if second",
}

_ENDINGS = {
    FIRST: "The first to bank the goal wins.",
    EQUAL_TURNS: "Once somebody banks the goal, the round is finished, and the highest score wins.",
    LAST_TURN: "Once somebody banks the goal, the rest get one more turn. The highest score wins.",
}


class Signature(NamedTuple):
    """A function that takes what an entry passes."""

    parameters: list[str]
    values: dict[str, str]  # How the function gets at each of the game's values, as in "state[0]".


class SimpleRule(NamedTuple):
    summary: str
    answer: str  # An expression.


def meanings_of(arguments: Collection[str]) -> dict[str, str]:
    return {name: meaning for name, meaning in MEANINGS.items() if name in arguments}


def usual_meanings(rules: Rules) -> dict[str, str]:
    """A beginner need not hear of the seat, unless the rules make it matter."""
    return meanings_of([name for name in MEANINGS if name != "seat" or seats_differ(rules)])


def rules_in_words(rules: Rules) -> list[str]:
    """Say, a sentence to a line, when a strategy is asked and how the game ends."""
    if not house_rules(rules):
        return ["Your first roll is automatic, and so is holding once that wins the game."]
    lines = [f"The game is {rules}.", _ENDINGS[rules.ending]]
    if has_last_turns(rules):
        lines.append("So if opponent_score is at least the goal, this turn is your last.")
    if rules.auto_roll:
        lines.append("Your first roll is automatic.")
    else:
        lines.append("You are asked before your first roll too. Holding then passes the turn.")
    if rules.auto_hold:
        lines.append("Holding is automatic only once that is sure to win the game.")
    else:
        lines.append("Holding is never automatic: points count only once you hold.")
    if has_ceiling(rules):
        lines.append(f"A roll that takes score + turn_total past {ceiling(rules)} loses the turn.")
    return lines


def signature_for(entry: Entry, own_names: Sequence[str] | None = None) -> Signature:
    """An existing function has its `own_names` for what is passed by position."""
    positional = _positional_names(entry.call.args) if own_names is None else list(own_names)
    passed = list(zip(positional, entry.call.args, strict=False))
    passed += [(keyword.arg, keyword.value) for keyword in entry.call.keywords if keyword.arg]
    passed += [(f"self.{name}", value) for name, value in entry.assignments.items()]

    values: dict[str, str] = {}
    for name, value in passed:
        values = dict(_values_within(name, value)) | values  # The first to hold one is used.
    by_keyword = [keyword.arg or "**others" for keyword in entry.call.keywords]
    return Signature(positional + by_keyword, values)


def simple_rule(signature: Signature) -> SimpleRule | None:
    """A rule that can be written with what the function is given, if there is one."""
    if "turn_total" in signature.values:
        return SimpleRule("Hold at 18.", f"{signature.values['turn_total']} < 18")
    if "rolls" in signature.values:
        return SimpleRule("Roll four times.", f"{signature.values['rolls']} < 4")
    return None


def _positional_names(arguments: list[ast.expr]) -> list[str]:
    names: list[str] = []
    for number, argument in enumerate(arguments, 1):
        name = _name_for(argument, number)
        names.append(f"{name}_{number}" if name in names else name)
    return names


def _name_for(argument: ast.expr, number: int) -> str:
    match argument:
        case ast.Name(name):
            return name
        case ast.Starred():
            return "*values"
        case ast.Tuple() | ast.List() | ast.Dict():
            return "state"
    return f"argument_{number}"


def _values_within(name: str, value: ast.expr) -> Iterator[tuple[str, str]]:
    """Each of the game's values within `value`, and how to get at it through `name`."""
    match value:
        case ast.Name(game_value):
            yield game_value, name
        case ast.Tuple(items) | ast.List(items):
            for number, item in enumerate(items):
                yield from _values_within(f"{name}[{number}]", item)
        case ast.Dict(keys, items):
            for key, item in zip(keys, items, strict=True):
                if key:
                    yield from _values_within(f"{name}[{ast.unparse(key)}]", item)
