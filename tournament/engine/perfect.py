"""Optimal play, for any strategy or program to consult."""

import inspect
import operator
from collections.abc import Callable, Sequence
from functools import lru_cache
from types import FunctionType
from typing import TYPE_CHECKING, Any, Protocol, overload

from tournament.pig.policy import Policy, patterns_of
from tournament.pig.rules import Rules

if TYPE_CHECKING:  # A strategy that consults optimal play should not wait for NumPy.
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from tournament.engine.player import LookupPlayer


class OptimalPolicy(Protocol):
    @overload
    def __call__(self, turn_total: int, score: int, opponent_score: int) -> bool: ...

    @overload
    def __call__(
        self, turn_total: "ArrayLike", score: "ArrayLike", opponent_score: "ArrayLike"
    ) -> "NDArray[np.bool_]": ...


def solve_here(rules: Rules) -> Policy:
    from tournament.engine.optimal import solve

    return solve(rules).policy


# A child process asks its parent instead. It then needs no numba, and solving is not
# counted against the entrant's time or memory.
solver: Callable[[Rules], Policy] = solve_here


@lru_cache(maxsize=4)
def optimal_policy(rules: Rules) -> OptimalPolicy:
    """Perfect play under `rules`, solved on first use.

    The result takes (turn_total, score, opponent_score), and returns True to roll. Given arrays,
    which are broadcast together, it returns an array. It is perfect for two players only: with
    more, it plays as it would against the leader alone.
    """
    if not isinstance(rules, Rules):
        raise TypeError(f"optimal_policy takes the game's rules, not {rules!r}")
    policy = solver(rules)
    goal, (index, patterns) = rules.goal, patterns_of(policy)

    def should_roll(turn_total: Any, score: Any, opponent_score: Any) -> Any:
        if not (type(turn_total) is type(score) is type(opponent_score) is int):
            position = turn_total, score, opponent_score
            if any(isinstance(n, Sequence) or getattr(n, "shape", ()) for n in position):
                return _at_each(policy, position)
            # Sums of NumPy's narrow integers would overflow.
            turn_total = turn_total.item() if hasattr(turn_total, "item") else turn_total
            score, opponent_score = operator.index(score), operator.index(opponent_score)
        if turn_total < 0 or not (0 <= score < goal and 0 <= opponent_score < goal):
            raise _no_position(goal, (turn_total, score, opponent_score))
        if score + turn_total >= goal:
            return False
        return not patterns[index[score * goal + opponent_score]] >> int(turn_total) & 1

    return should_roll


def rules_behind(function: object) -> Rules | None:
    """If it came from `optimal_policy`, the rules that it was given."""
    if isinstance(function, FunctionType) and function.__globals__ is globals():
        policy = inspect.getclosurevars(function).nonlocals.get("policy")
        return policy.rules if policy else None
    return None


def _at_each(policy: Policy, positions: "Sequence[ArrayLike]") -> "NDArray[np.bool_]":
    import numpy as np

    goal, given = policy.rules.goal, np.broadcast_arrays(*map(np.asarray, positions))
    totals, scores, others = given
    exists = (totals >= 0) & (scores >= 0) & (scores < goal) & (others >= 0) & (others < goal)
    for each in given:
        if each.dtype.kind == "f":
            exists &= np.isfinite(each) & (each == each.round())
    if not exists.all():
        raise _no_position(goal, tuple(each[~exists][0].item() for each in given))
    totals, scores, others = (each.astype(np.int64) for each in given)
    player = _as_table(policy)
    rolls = player.chances[player.row_at[scores, others], np.minimum(totals, goal - 1)]
    return np.asarray((rolls > 0) & (totals < goal - scores))


@lru_cache(maxsize=4)
def _as_table(policy: Policy) -> "LookupPlayer":
    from tournament.engine.player import LookupPlayer

    return LookupPlayer.of(policy)


def _no_position(goal: int, position: tuple[object, ...]) -> ValueError:
    return ValueError(f"a game to {goal} has no position {position}")
