"""Finds two slips of beginners that Python runs without complaint."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from tournament.languages.python.assumptions.played import Played
from tournament.languages.python.messages.slips import NeverRuns, NotCompared
from tournament.messages.message import Message
from tournament.pig.arguments import same_as

_POINTS = ("turn_total", "score", "opponent_score")


def slips(played: Played) -> Iterator[Message]:
    """Look in the functions that the strategy may run, in the order of their files."""
    for part in played.outline.parts:
        if not part.name or part not in played.used:
            continue
        for node in ast.walk(part.node):
            if isinstance(node, ast.stmt):
                for statement in _below_a_return(node):
                    yield NeverRuns(played.mention("the code", part.path, statement.lineno))
            elif isinstance(node, ast.BoolOp):
                for number in _numbers_beside_a_comparison(node):
                    name = f"`{ast.unparse(number)}`"
                    yield NotCompared(played.mention(name, part.path, number.lineno))


def _below_a_return(node: ast.stmt) -> Iterator[ast.stmt]:
    for block in (getattr(node, "body", []), getattr(node, "orelse", [])):
        for above, statement in pairwise(filter(_does_something, block)):
            if _always_returns(above) and not _is_a_safety_net(statement, above):
                yield statement


def _does_something(statement: ast.stmt) -> bool:
    """A string may be code put out of use on purpose, and a function has its own warning."""
    match statement:
        case ast.Pass() | ast.FunctionDef() | ast.Expr(ast.Constant()):
            return False
        case ast.Expr(ast.Yield(None)):  # It is there to make an empty generator.
            return False
    return True


def _is_a_safety_net(statement: ast.stmt, above: ast.stmt) -> bool:
    """Say whether it is meant never to run. To move it up, as we would advise, would do harm."""
    match statement:
        case ast.Raise() | ast.Assert():
            return True
        case ast.Return(ast.Constant()):
            return isinstance(above, ast.If)
    return False


def _always_returns(statement: ast.stmt) -> bool:
    """It does not recurse, since a table may be written as hundreds of `elif`s."""
    endings = [statement]
    while endings:
        ending = endings.pop()
        if isinstance(ending, ast.If) and ending.orelse:
            endings += [ending.body[-1], ending.orelse[-1]]
        elif not isinstance(ending, ast.Return):
            return False
    return True


def _numbers_beside_a_comparison(node: ast.BoolOp) -> Iterator[ast.expr]:
    comparisons = [value for value in node.values if isinstance(value, ast.Compare)]
    if not comparisons:
        return
    is_or = isinstance(node.op, ast.Or)
    compared = {
        name.id for each in comparisons for name in ast.walk(each) if isinstance(name, ast.Name)
    }
    for value in node.values:
        match value:
            # `score and turn_total / score > 2` is sound, and so is `score > 70 and 30 or 20`.
            case ast.Name(name) if same_as(name) in _POINTS and (is_or or name not in compared):
                yield value
            case ast.Constant(int(number)) if is_or and number > 1:
                yield value
