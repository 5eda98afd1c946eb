"""Enters a policy that is an array. It runs no code, so it needs no process."""

from tournament.engine.arrays import decisions_in
from tournament.entrants.entrant import Entrant
from tournament.languages.observations import Offer
from tournament.pig.arguments import ARGUMENTS, FUNCTION_NAME
from tournament.pig.rules import Rules
from tournament.pig.strategy import Strategy
from tournament.submissions.sources import ArraySource, spelling

NAME = "policy"


def is_array(typed: object) -> bool:
    """Whether it is meant as one: NumPy's, another library's, or nested lists."""
    given = as_strategy(typed).should_roll
    if callable(given) or hasattr(given, FUNCTION_NAME):
        return False
    if isinstance(given, list | tuple):
        return bool(given) and isinstance(given[0], list | tuple) | hasattr(given[0], "__array__")
    return hasattr(given, "__array__") and not isinstance(given, str)


def as_strategy(typed: object) -> Strategy:
    return typed if isinstance(typed, Strategy) else Strategy(NAME, typed)  # type: ignore[arg-type]


def array_entrant(typed: object, rules: Rules, repeat: int) -> Entrant:
    """`repeat` counts the earlier times that this very array was given."""
    strategy = as_strategy(typed)
    name, decisions = spelling(str(strategy.name)), decisions_in(strategy.should_roll, rules)
    # Equal arrays stay two entrants, or those that follow them would take their numbers.
    place = f"<array at {id(strategy.should_roll):#x}, {repeat}>"
    source = ArraySource(name=name, sha256=decisions.digest, path=place, decisions=decisions)
    return Entrant(name, source, name, Offer(str(strategy.description), ARGUMENTS[:3], {}))
