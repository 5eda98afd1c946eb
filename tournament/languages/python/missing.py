"""Says what to do about a file in which no strategy was found. It only reads the file's text."""

import ast
import re
from difflib import get_close_matches

from tournament.languages.python.magics import statements_in
from tournament.languages.python.messages.loading import (
    InsideAnotherBlock,
    NoSuchFunction,
    PlaysAWholeTurn,
    Rename,
)
from tournament.messages.faults import Fault
from tournament.pig.answers import meaning_of_word

MIN_LIKENESS = 0.7  # For a function's name to be taken for a misspelling.

_THROWS_DICE = re.compile(r"randint|randrange|choice|roll|throw|dice|die", re.IGNORECASE)


def no_strategy(text: str, wanted: str) -> Fault:
    """The fault of a file that has no function named `wanted`. The cases are tried in order."""
    functions = _functions_in(text)
    if line := _line_of_nested(wanted, text, functions):
        return Fault(InsideAnotherBlock(wanted), line)

    deciding = [function for function in functions if decides(function)]
    candidates = _signatures_of(deciding or functions)
    for function in functions:
        if get_close_matches(function.name.lower(), [wanted], cutoff=MIN_LIKENESS):
            return Fault(NoSuchFunction(wanted, Rename(function.name)), function.lineno, candidates)

    turns = [function for function in functions if _plays_a_turn(function)]
    if turns and not deciding:
        return Fault(NoSuchFunction(wanted, PlaysAWholeTurn(turns[0].name)), functions={})

    return Fault(NoSuchFunction(wanted), functions=candidates)


def plays_a_whole_turn(name: str, text: str) -> bool:
    """Whether the function of this name throws dice of its own in a loop."""
    return any(_plays_a_turn(function) for function in _functions_in(text) if function.name == name)


def _functions_in(text: str) -> list[ast.FunctionDef]:
    """Those at the left margin, and the methods of the classes there."""
    statements = []
    for statement in statements_in(text):
        if isinstance(statement, ast.ClassDef):
            statements += statement.body
        else:
            statements.append(statement)
    return [statement for statement in statements if isinstance(statement, ast.FunctionDef)]


def _line_of_nested(wanted: str, text: str, functions: list[ast.FunctionDef]) -> int | None:
    """Where the function is defined, if that is only inside some block other than a class."""
    if any(function.name == wanted for function in functions):
        return None
    indented = re.search(rf"^[ \t]+def {wanted}\b", text, re.MULTILINE)
    return 1 + text.count("\n", 0, indented.start()) if indented else None


def _signatures_of(functions: list[ast.FunctionDef]) -> dict[str, tuple[str, ...]]:
    """The arguments of each public function, from which an `--entry` can be suggested."""
    signatures = {}
    for function in functions:
        if function.name == "__call__" or not function.name.startswith("_"):
            names = [argument.arg for argument in function.args.posonlyargs + function.args.args]
            signatures[function.name] = tuple(name for name in names if name != "self")
    return signatures


def decides(function: ast.FunctionDef) -> bool:
    """Whether it returns something that looks like an answer."""
    returns = [node for node in ast.walk(function) if isinstance(node, ast.Return)]
    return any(_is_a_decision(statement.value) for statement in returns)


def _is_a_decision(value: ast.expr | None) -> bool:
    match value:
        case ast.Compare() | ast.BoolOp() | ast.UnaryOp(ast.Not()) | ast.Constant(bool()):
            return True
        case ast.Constant(str(word)):
            return meaning_of_word(word) is not None
        case ast.IfExp(body=body):
            return _is_a_decision(body)
    return False


def _plays_a_turn(function: ast.FunctionDef) -> bool:
    loops = [node for node in ast.walk(function) if isinstance(node, ast.While | ast.For)]
    calls = [node for loop in loops for node in ast.walk(loop) if isinstance(node, ast.Call)]
    return any(_THROWS_DICE.search(ast.unparse(call.func)) for call in calls)
