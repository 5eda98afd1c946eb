"""A solved way to play, which answers at any position, reachable or not."""

from array import array
from dataclasses import dataclass, field

from tournament.pig.rules import Rules


@dataclass(frozen=True, eq=False)
class Policy:
    """Where to hold, as a few patterns that many pairs of scores share."""

    rules: Rules
    _index: "array[int]" = field(repr=False)  # Which pattern applies at score * goal + opponent's.
    _patterns: list[int] = field(repr=False)  # Bit n is set if it holds at a turn total of n.


def hold_pattern(policy: Policy, score: int, opponent_score: int) -> int:
    """Return the pattern at these scores: bit n is set if it holds at a turn total of n."""
    return policy._patterns[policy._index[score * policy.rules.goal + opponent_score]]


def patterns_of(policy: Policy) -> tuple["array[int]", list[int]]:
    """Return the index and the patterns that `policy` was made from."""
    return policy._index, policy._patterns
