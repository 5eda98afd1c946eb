"""Lines of the form `if CONDITION: return ANSWER`, which can go at the top of any strategy.

A *comparison* is text such as "score - opponent_score >= 20". It uses only what every language
spells alike, so one text serves to be shown, to be translated, and to be worked out with NumPy.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tournament.engine.ndarrays import Booleans, Floats, Integers
from tournament.pig.entry import evaluator
from tournament.pig.questions import BY_NAME
from tournament.pig.rules import Rules, has_ceiling, has_last_turns

VALUES = ("turn_total", "score", "opponent_score")  # All that a line may look at.
AND, OR = "and", "or"

_VALUE = re.compile(rf"\b({'|'.join(VALUES)})\b")

Values = Mapping[str, Integers]


class Condition(NamedTuple):
    """With no comparisons, it is always true."""

    comparisons: tuple[str, ...] = ()
    joiner: str = AND

    def __str__(self) -> str:
        return f" {self.joiner} ".join(self.comparisons) or "True"

    def is_met(self, values: Values) -> Booleans:
        results = [is_true(comparison, values) for comparison in self.comparisons]
        if not results:
            return np.ones(values["score"].shape, bool)
        return np.asarray(np.all(results, 0) if self.joiner == AND else np.any(results, 0))


class TipLine(NamedTuple):
    condition: Condition
    answer: bool | str  # Whether to roll, or a comparison that says so.

    @property
    def values(self) -> set[str]:
        """Those of VALUES that it looks at."""
        return set(_VALUE.findall(f"{self.condition} {self.answer}"))


def is_true(comparison: str, values: Values) -> Booleans:
    return np.asarray(evaluator(comparison, tuple(values))(*values.values()))


def renamed(comparison: str, names: Mapping[str, str]) -> str:
    """Write a comparison with a strategy's own names for the values."""
    return _VALUE.sub(lambda value: names[value[0]], comparison)


def values_in(lines: Iterable[TipLine]) -> list[str]:
    """List the values that any of the lines looks at, in their usual order."""
    used = {value for line in lines for value in line.values}
    return [value for value in VALUES if value in used]


def holding_at(limit: int | None, condition: Condition) -> TipLine:
    """Make the line that holds at `limit`, or with None rolls on, wherever the condition is met."""
    return TipLine(condition, True if limit is None else f"turn_total < {limit}")


def fixed_lines(rules: Rules) -> list[TipLine]:
    """List the lines that begin a turn and end a game as the built-ins do, if any must."""
    lines = []
    if not rules.auto_roll:
        lines.append(TipLine(Condition(("turn_total == 0",)), True))
    if has_last_turns(rules):
        is_last_turn = Condition((f"opponent_score >= {rules.goal}",))
        lines.append(TipLine(is_last_turn, "score + turn_total <= opponent_score"))
    if has_ceiling(rules):
        lines.append(TipLine(Condition((f"score + turn_total >= {rules.goal}",)), False))
    return lines


def answers_of(lines: Sequence[TipLine], rows: Integers) -> Floats:
    """Return the chance of rolling that the first line to apply gives each row, or else NaN."""
    values = {name: rows[:, BY_NAME[name]] for name in VALUES}
    chances = np.full(len(rows), np.nan)
    for condition, answer in reversed(lines):
        rolls = is_true(answer, values) if isinstance(answer, str) else answer
        chances = np.where(condition.is_met(values), rolls, chances)
    return chances
