"""Functions that call a strategy with just the arguments that it names.

`decide(a, b)` takes a third of the time of `decide(*values)`, which is longer than most strategies
take to answer. So these are written out for each list of arguments, as `namedtuple` does. None of
an entrant's text is run here: a name is either one of our own, or is quoted as a key.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from tournament.processes.activity import ROW

# What changes during a game for two.
_VARIABLES = ("turn_total", "score", "opponent_score", "rolls", "history", "seat")


@cache
def caller_for_rows(argument_count: int) -> Callable[..., list[object]]:
    """Make a function that answers many rows. For two arguments, it is:

        lambda games, rows, activity: [games[game](v0, v1) for activity[ROW], game, v0, v1 in rows]

    Each row's number goes straight into `activity`, so that a crash can be placed.
    """
    values = "".join(f"v{number}, " for number in range(argument_count))
    answers = f"[games[game]({values}) for activity[{ROW}], game, {values} in rows]"
    return _function("games, rows, activity", answers)


@cache
def caller_for_position(arguments: tuple[str, ...]) -> Callable[..., Callable[..., object]]:
    """Make a function that answers one position of a game for two. For `score` and `goal`, it is:

        lambda constants: lambda decide, turn_total, score, ...: decide(score, constants["goal"])

    The constants are given once, and all that changes is given for each position.
    """
    values = ", ".join(map(_expression_for, arguments))
    return _function("constants", f"lambda decide, {', '.join(_VARIABLES)}: decide({values})")


def _expression_for(argument: str) -> str:
    if argument in _VARIABLES:
        return argument
    if argument == "opponent_scores":
        return "(opponent_score,)"
    return f"constants[{argument!r}]"


def _function(parameters: str, result: str) -> Callable[..., Any]:
    # With this module's globals, its frames are seen to be ours and not the entrant's.
    function: Callable[..., Any] = eval(f"lambda {parameters}: {result}", globals())
    return function
