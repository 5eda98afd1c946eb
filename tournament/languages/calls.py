"""What the starters of all languages need to know about the way that a strategy is called."""

import ast
from collections.abc import Collection, Iterator
from typing import NamedTuple

from tournament.pig.entry import Entry

MEANINGS = {
    "turn_total": "the points at stake in this turn",
    "score": "the points that you have banked",
    "opponent_score": "the points that your opponent has banked",
    "rolls": "how many times you have rolled in this turn",
    "goal": "the score that wins",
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


def signature_for(entry: Entry) -> Signature:
    positional = _positional_names(entry.call.args)
    passed = list(zip(positional, entry.call.args, strict=True))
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
