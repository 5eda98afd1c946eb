"""How all languages tell, from names and the shape of code, what its author may have meant."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import NamedTuple

from tournament.messages.assumed import Mention, NeverSet
from tournament.pig.arguments import same_as, snake_case

MIN_LIKENESS = 0.85  # For a function's name to be taken for a slip. `should_hold` is not one.

_SCORES = ("turn_total", "score", "opponent_score", "opponent_scores", "rolls")
_STRATEGY = re.compile(r"(?!test|check|compare|eval|run|sim|is_)\w*strategy_?v?\d*")
_DECIDING = re.compile(r"deci[ds]|choice|choose|play|bot|again|^my", re.IGNORECASE)
_NAME = re.compile(r"\w*name|label|nick|title|(player|bot|student)?_?id", re.IGNORECASE)


def is_a_version_of(name: str, wanted: str) -> bool:
    """Whether a function is named like `shouldroll`, `should_rol` or `should_roll_v2`."""
    name, wanted = (word.lower().replace("_", "") for word in (name, wanted))
    if name.startswith("test"):
        return False
    return wanted in name or SequenceMatcher(None, name, wanted).ratio() >= MIN_LIKENESS


def is_like_a_strategy(name: str, arguments: Iterable[str], played_takes: Iterable[str]) -> bool:
    """Whether a function that nothing calls is named like a strategy, or takes what one does."""
    takes = {same_as(argument) for argument in arguments}
    if takes and _STRATEGY.fullmatch(snake_case(name)):
        return True
    if takes.isdisjoint(["turn_total", "rolls"]):
        return False
    return takes.issuperset(played_takes) or bool(_DECIDING.search(name))


def stands_for_a_name(parameter: str) -> bool:
    """Whether a constructor's argument is plainly what the player is called, and no file's name."""
    return bool(_NAME.fullmatch(parameter)) and "file" not in parameter.lower()


def stands_for_a_score(variable: str) -> bool:
    """Whether it is named like one of the numbers that change during a game."""
    return same_as(variable) in _SCORES


class Writer(NamedTuple):
    """A function that would change a variable, but that is never called here."""

    name: str
    awaits_news: bool  # It takes arguments, as it would if a game told it what has happened.

    @property
    def is_for_settings(self) -> bool:
        return self.name == "main" or snake_case(self.name).startswith("set_")


class Unchanged(NamedTuple):
    """A variable that a strategy reads as it decides, and that no decision changes."""

    mention: Mention
    field: str | None  # The name by which --entry could set it, if it could.
    starts_empty: bool  # It starts as 0, nothing or an empty list. False counts as a setting.
    writers: list[Writer]
    has_no_value: bool = False  # No code gives it one, not even at the start.

    @property
    def looks_forgotten(self) -> bool:
        """Most such variables are plain constants. These cases are not."""
        if self.has_no_value:
            return True
        if stands_for_a_score(self.mention.name) and self.starts_empty:
            return True
        if self.starts_empty:
            return bool(self.writers)
        return any(writer.awaits_news and not writer.is_for_settings for writer in self.writers)


def never_set(variables: Iterable[Unchanged], entry: str) -> NeverSet | None:
    """The warning about those that some other game would set. `entry` is the strategy's call."""
    forgotten = [variable for variable in variables if variable.looks_forgotten]
    if not forgotten:
        return None
    writers = [writer.name for variable in forgotten for writer in variable.writers]
    return NeverSet(
        variables=tuple(variable.mention for variable in forgotten),
        uncalled=tuple(dict.fromkeys(writers)),
        fields=tuple(variable.field for variable in forgotten if variable.field),
        entry=entry,
    )
