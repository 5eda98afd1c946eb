"""Says what to do about a file in which no strategy was found."""

import ast
import re
from collections.abc import Iterator
from difflib import get_close_matches

from tournament.languages.python.magics import without_magics
from tournament.messages.faults import Fault
from tournament.messages.message import Worded
from tournament.pig.answers import meaning_of_word
from tournament.pig.arguments import FUNCTION_NAME

_THROWS = re.compile(r"randint|randrange|choice|roll|throw|di(c?)e", re.IGNORECASE)


def no_strategy(text: str, wanted: str) -> Fault:
    functions = list(_functions(text))
    is_nested = not any(each.name == wanted for each in functions)
    if is_nested and (nested := re.search(rf"^[ \t]+def {wanted}\b", text, re.MULTILINE)):
        reason = f"{wanted} is inside another block. Move it out, to the left margin."
        return Fault(Worded(reason), 1 + text.count("\n", 0, nested.start()))
    deciding = list(filter(_decides, functions))
    reason, line = f"it defines no function named {wanted}.", None
    for each in functions:
        if get_close_matches(each.name.lower(), [wanted], cutoff=0.7):
            reason, line = f"{reason} Rename {each.name!r}.", each.lineno
            break
    else:
        if not deciding and (turn := next(filter(_plays_a_turn, functions), None)):
            return Fault(Worded(f"{reason} {_whole_turn(turn.name)}"), None, {})
    signatures = {
        each.name: tuple(a.arg for a in each.args.posonlyargs + each.args.args if a.arg != "self")
        for each in deciding or functions
        if each.name == "__call__" or not each.name.startswith("_")
    }
    return Fault(Worded(reason), line, signatures)


def advice_on_answer(text: str, function: str) -> str:
    """For a function whose answer meant nothing."""
    is_turn = any(each.name == function and _plays_a_turn(each) for each in _functions(text))
    return _whole_turn(function) if is_turn else "Return True to roll or False to hold."


def _whole_turn(name: str) -> str:
    return (
        f"{name} plays a whole turn with its own dice, but here the game rolls them. Keep only "
        f"the test that decides whether to roll again, as in: def {FUNCTION_NAME}(turn_total): "
        "return turn_total < 20"
    )


def _functions(text: str) -> Iterator[ast.FunctionDef]:
    """Those at the left margin, and methods."""
    for node in without_magics(text, ast.parse).body:
        for each in node.body if isinstance(node, ast.ClassDef) else [node]:
            if isinstance(each, ast.FunctionDef):
                yield each


def _decides(function: ast.FunctionDef) -> bool:
    returned = [node.value for node in ast.walk(function) if isinstance(node, ast.Return)]
    return any(map(_is_a_decision, returned))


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
    return any(_THROWS.search(ast.unparse(call.func)) for call in calls)
