"""A solved way to play, which answers at any position, reachable or not."""

from array import array
from collections.abc import Callable
from dataclasses import dataclass, field

from tournament.pig.rules import Rules


@dataclass(frozen=True, eq=False)
class Policy:
    rules: Rules
    _index: "array[int]" = field(repr=False)  # Which pattern applies at score * goal + opponent's.
    _patterns: list[int] = field(repr=False)  # Bit n is set if it holds at a turn total of n.


def as_function(policy: Policy) -> Callable[[int, int, int], bool]:
    goal, index, patterns = policy.rules.goal, policy._index, policy._patterns

    def should_roll(turn_total: int, score: int, opponent_score: int) -> bool:
        if turn_total < 0 or not (0 <= score < goal and 0 <= opponent_score < goal):
            position = turn_total, score, opponent_score
            raise ValueError(f"a game to {goal} has no position {position}")
        if score + turn_total >= goal:
            return False
        return not patterns[index[score * goal + opponent_score]] >> int(turn_total) & 1

    return should_roll


def hold_pattern(policy: Policy, score: int, opponent_score: int) -> int:
    """Bit n is set if `policy` holds at a turn total of n, short of the goal."""
    return policy._patterns[policy._index[score * policy.rules.goal + opponent_score]]


def patterns_of(policy: Policy) -> tuple["array[int]", list[int]]:
    """The two arguments, besides the rules, that it was made from."""
    return policy._index, policy._patterns
