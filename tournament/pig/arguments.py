"""The arguments that the game offers a strategy, and what other people call the same things."""

import re
from collections.abc import Collection
from difflib import get_close_matches

from tournament.support.text import listed

FUNCTION_NAME = "should_roll"
ARGUMENTS = (
    "turn_total",
    "score",
    "opponent_score",
    "rolls",
    "goal",
    "rules",
    "opponent_scores",
    "history",
    "rng",
    "seat",
)
# A strategy that takes one of these depends on more than the position, so it must play live.
LIVE_ARGUMENTS = ("history", "rng")

# Patterns for a whole name, in lower case and without underscores. A part would not do: a
# `hand_score` or a `current_score` could be either of two things.
_POINTS = "(score|points|pts|total|totalscore|bank)"
_SYNONYMS = {
    "turn_total": f"(my|current)?(turn|round)({_POINTS}|sum)|pot",
    "score": f"(my|own|your|self|banked){_POINTS}|banked",
    "opponent_score": f"(opp|opponents?|others?|their|enemy|rival){_POINTS}",
    "rolls": "(n|num|numberof)rolls|rollcount|rollssofar|rollsthisturn",
    "goal": "(goal|target|winning)score",
}


def unsolvable(arguments: Collection[str], players: int) -> list[str]:
    """List those of a strategy's `arguments` that no table over two scores can stand for."""
    live = LIVE_ARGUMENTS if players == 2 else ("opponent_scores", "seat", *LIVE_ARGUMENTS)
    return [name for name in live if name in arguments]


def with_one_opponent(arguments: Collection[str]) -> set[str]:
    """Replace `opponent_scores` by `opponent_score`, which tells the same in a game for two."""
    return {"opponent_score" if name == "opponent_scores" else name for name in arguments}


def same_as(name: str) -> str | None:
    """Return what the game calls `name`, if that is beyond doubt."""
    letters = name.lower().replace("_", "")
    for argument in ARGUMENTS:
        if letters == argument.replace("_", ""):
            return argument
        if argument in _SYNONYMS and re.fullmatch(_SYNONYMS[argument], letters):
            return argument
    return None


def suggestion_for(name: str) -> str:
    """Return a sentence to append if `name` is a synonym or a slip of the fingers, or else ""."""
    likely = same_as(name) or _mistyped_as(name)
    return f" Did you mean {likely!r}?" if likely else ""


def _mistyped_as(name: str) -> str | None:
    """Return the argument that is spelt almost like `name`, if there is one."""
    about_as_long = [argument for argument in ARGUMENTS if abs(len(argument) - len(name)) <= 1]
    nearest = get_close_matches(name.lower(), about_as_long, n=1, cutoff=0.8)
    return nearest[0] if nearest else None


def not_provided(name: str) -> str:
    """Say that something asks for an unknown argument. The caller puts its subject in front."""
    hint = suggestion_for(name) or f" It provides {listed(ARGUMENTS)}."
    return f"asks for {name!r}, which the game does not provide.{hint}"


def snake_case(name: str) -> str:
    """Turn `turnTotal` into `turn_total`."""
    return re.sub(r"(?<=[a-z0-9])([A-Z])", lambda match: f"_{match[1].lower()}", name)


def camel_case(text: str) -> str:
    """Turn `turn_total` into `turnTotal`, wherever such a name is in `text`."""
    return re.sub(r"(?<=[a-z])_([a-z])", lambda match: match[1].upper(), text)
