"""A solved way to play, which answers at any position, reachable or not."""

from array import array
from dataclasses import dataclass, field

from tournament.pig.rules import Rules, opponent_limit


@dataclass(frozen=True, eq=False)
class Policy:
    """Where to hold, as a few patterns that many pairs of scores share."""

    rules: Rules
    _index: "array[int]" = field(repr=False)  # Which pattern applies, laid out as in Decisions.
    _patterns: list[int] = field(repr=False)  # Bit n is set if it holds at a turn total of n.


def hold_pattern(policy: Policy, score: int, opponent_score: int, seat: int = 0) -> int:
    """Return the pattern at these scores: bit n is set if it holds at a turn total of n."""
    row = seat_offset(policy) * seat + score
    return policy._patterns[policy._index[row * opponent_limit(policy.rules) + opponent_score]]


def seat_offset(policy: Policy) -> int:
    """Return the row of the index at which the second seat's start. It is 0 if they are shared."""
    return len(policy._index) // opponent_limit(policy.rules) - policy.rules.goal


def patterns_of(policy: Policy) -> tuple["array[int]", list[int]]:
    """Return the index and the patterns that `policy` was made from."""
    return policy._index, policy._patterns
