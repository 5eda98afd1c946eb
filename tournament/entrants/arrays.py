"""Enters a policy that is an array. It runs no code, so it needs no process."""

import numpy as np

from tournament.engine.arrays import decisions_in
from tournament.entrants.entrant import Entrant
from tournament.languages.observations import Offer
from tournament.pig.arguments import FUNCTION_NAME
from tournament.pig.rules import Rules
from tournament.pig.strategy import Strategy
from tournament.submissions.sources import ArraySource, spelling

NAME = "policy"

_ARGUMENTS = ("turn_total", "score", "opponent_score")


def is_array(typed: object) -> bool:
    """Says whether it is meant as an array: NumPy's, another library's, or nested lists."""
    policy = as_strategy(typed).should_roll
    if callable(policy) or hasattr(policy, FUNCTION_NAME) or isinstance(policy, str):
        return False
    if isinstance(policy, list | tuple):
        return len(policy) > 0 and _is_a_row(policy[0])
    return hasattr(policy, "__array__")


def _is_a_row(item: object) -> bool:
    return isinstance(item, list | tuple) or hasattr(item, "__array__")


def as_strategy(typed: object) -> Strategy:
    """Gives a bare array its default name."""
    return typed if isinstance(typed, Strategy) else Strategy(NAME, typed)  # type: ignore[arg-type]


def array_entrant(typed: object, rules: Rules, repeat: int) -> Entrant:
    """`repeat` counts the earlier times that this very array was given."""
    strategy = as_strategy(typed)
    name = spelling(str(strategy.name))
    decisions = decisions_in(strategy.should_roll, rules)
    # Equal arrays stay two entrants, or those that follow them would take their numbers.
    place = f"<array at {id(strategy.should_roll):#x}, {repeat}>"
    source = ArraySource(
        name=name,
        sha256=decisions.digest,
        path=place,
        decisions=decisions,
        policy=np.asarray(strategy.should_roll),
    )
    return Entrant(name, source, name, Offer(str(strategy.description), _ARGUMENTS, {}))
