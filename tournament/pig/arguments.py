"""What the game tells a strategy, and what other people call the same things."""

import re
from collections.abc import Collection
from difflib import get_close_matches

from tournament.support.text import listed

FUNCTION_NAME = "should_roll"
ARGUMENTS = (
    *("turn_total", "score", "opponent_score", "rolls", "goal", "rules"),
    *("opponent_scores", "history", "rng"),
)
LIVE_ARGUMENTS = ("history", "rng")

# Whole names only: a `hand_score` or a `current_score` could be either of two things.
_POINTS = "(score|points|pts|total|totalscore|bank)"
_SYNONYMS = {
    "turn_total": f"(my|current)?(turn|round)({_POINTS}|sum)|pot",
    "score": f"(my|own|your|self|banked){_POINTS}|banked",
    "opponent_score": f"(opp|opponents?|others?|their|enemy|rival){_POINTS}",
    "rolls": "(n|num|numberof)rolls|rollcount|rollssofar|rollsthisturn",
    "goal": "(goal|target|winning)score",
}


def unsolvable(arguments: Collection[str], players: int) -> list[str]:
    """Those that no table over two scores can stand for."""
    live = LIVE_ARGUMENTS if players == 2 else ("opponent_scores", *LIVE_ARGUMENTS)
    return [name for name in live if name in arguments]


def with_one_opponent(arguments: Collection[str]) -> set[str]:
    """What a table must be made along: between two players, the one tells the other."""
    return {"opponent_score" if name == "opponent_scores" else name for name in arguments}


def same_as(name: str) -> str | None:
    """What the game calls `name`, if that is beyond doubt."""
    letters = name.lower().replace("_", "")
    for ours in ARGUMENTS:
        if letters == ours.replace("_", "") or re.fullmatch(_SYNONYMS.get(ours, ours), letters):
            return ours
    return None


def suggestion_for(name: str) -> str:
    """A sentence to append, for a synonym or a slip of the fingers."""
    as_long = [ours for ours in ARGUMENTS if abs(len(ours) - len(name)) <= 1]
    likely = same_as(name) or next(iter(get_close_matches(name.lower(), as_long, 1, 0.8)), None)
    return f" Did you mean {likely!r}?" if likely else ""


def not_provided(name: str) -> str:
    hint = suggestion_for(name) or f" It provides {listed(ARGUMENTS)}."
    return f"asks for {name!r}, which the game does not provide.{hint}"


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])([A-Z])", lambda found: f"_{found[1].lower()}", name)


def camel_case(text: str) -> str:
    return re.sub(r"(?<=[a-z])_([a-z])", lambda found: found[1].upper(), text)
