"""Finds the arguments that get another value than their author seems to expect."""

import ast
import inspect
import math
from collections.abc import Collection, Iterator
from inspect import Parameter

from tournament.languages.python.assumptions.played import Played
from tournament.languages.python.messages.contract import (
    DefaultOverridden,
    KeepsAnotherGoal,
    WrapperMisses,
)
from tournament.messages.assumed import Mention
from tournament.messages.message import Message
from tournament.pig.arguments import ARGUMENTS, same_as
from tournament.pig.rules import DEFAULT_GOAL

SMALLEST_USUAL_GOAL = 50  # A smaller number is more likely to be a limit for one turn.

# A default like these only stands in for the game's value, so that the function is easy to try.
_STAND_INS = {"turn_total": (0,), "score": (0,), "opponent_score": (0,), "rolls": (0, 1)}
_POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)


def overridden_defaults(played: Played, goal: int) -> Iterator[Message]:
    contract = played.contract
    if contract.entry:  # Then the user has said what each argument gets.
        return
    stand_ins = {**_STAND_INS, "goal": (DEFAULT_GOAL, goal)}
    for name, parameter in inspect.signature(contract.function).parameters.items():
        default = parameter.default
        is_a_number_of_the_games = name in contract.arguments and name in stand_ins
        if is_a_number_of_the_games and _is_number(default) and default not in stand_ins[name]:
            given = goal if name == "goal" else None
            yield DefaultOverridden(_at(contract.function, name, played), default, given)


def other_goals(played: Played, goal: int, parameters: Collection[str]) -> Iterator[Message]:
    """Parameters that stand for the game's goal, but keep another. `parameters` have been set."""
    contract = played.contract
    for name, default in contract.parameters.items():
        is_named_so = same_as(name) == "goal" or name.lower() == "target"
        if not (is_named_so and _is_number(default)) or name in parameters:
            continue
        assert isinstance(default, int | float)
        if default >= SMALLEST_USUAL_GOAL and default != goal:
            is_the_functions = name in inspect.signature(contract.function).parameters
            function = contract.function if is_the_functions else contract.target.__init__
            yield KeepsAnotherGoal(_at(function, name, played), default, goal)


def missed_by_a_wrapper(played: Played) -> Iterator[Message]:
    """A decorator's wrapper gets the arguments of the function within it, and by position."""
    contract = played.contract
    if contract.entry or not hasattr(contract.function, "__wrapped__"):
        return
    by_position = [name for name in contract.arguments if name not in contract.by_keyword]
    first = next(iter(inspect.signature(contract.function).parameters), None)
    if contract.is_class and first not in contract.arguments:  # It is not a static method.
        by_position.insert(0, "self")
    wrapper = contract.function
    while hasattr(wrapper, "__wrapped__"):
        if inspect.isfunction(wrapper):
            declared = inspect.signature(wrapper, follow_wrapped=False).parameters.values()
            for number, parameter in enumerate(declared):
                name = parameter.name
                gets_it = parameter.kind in _POSITIONAL and name in by_position[number : number + 1]
                if name in ARGUMENTS and not (gets_it or name in contract.by_keyword):
                    yield WrapperMisses(_at(wrapper, repr(name), played), contract.name)
        wrapper = wrapper.__wrapped__
    yield from _searches_of_keywords(played)


def _searches_of_keywords(played: Played) -> Iterator[Message]:
    for part in played.outline.parts:
        if part not in played.used:
            continue
        for function in ast.walk(part.node):
            is_a_wrapper = function is not part.node or part.name == "__call__"
            if isinstance(function, ast.FunctionDef) and is_a_wrapper and function.args.kwarg:
                for key in _keys_sought_in(function.args.kwarg.arg, function):
                    if _may_be_an_argument_by_position(key, played):
                        mention = played.mention(ast.unparse(key), part.path, key.lineno)
                        yield WrapperMisses(mention, played.contract.name)


def _keys_sought_in(keywords: str, function: ast.FunctionDef) -> Iterator[ast.expr]:
    for node in ast.walk(function):
        match node:
            case (
                ast.Call(ast.Attribute(ast.Name(name), "get" | "pop"), [key, *_])
                | ast.Subscript(ast.Name(name), key, ast.Load())
                | ast.Compare(key, [ast.In() | ast.NotIn()], [ast.Name(name)])
            ) if name == keywords:
                yield key


def _may_be_an_argument_by_position(key: ast.expr, played: Played) -> bool:
    if not isinstance(key, ast.Constant):
        return True
    return same_as(str(key.value)) is not None and key.value not in played.contract.by_keyword


def _is_number(value: object) -> bool:
    return type(value) is int or (type(value) is float and math.isfinite(value))


def _at(function: object, name: str, played: Played) -> Mention:
    """The name, at the line that defines a function."""
    code = getattr(function, "__code__", None)
    if code is None:
        return Mention(name, None)
    return played.mention(name, code.co_filename, code.co_firstlineno)
