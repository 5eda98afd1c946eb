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
    """Says whether to roll at one position, or at each of many."""

    @overload
    def __call__(self, turn_total: int, score: int, opponent_score: int) -> bool: ...

    @overload
    def __call__(
        self, turn_total: "ArrayLike", score: "ArrayLike", opponent_score: "ArrayLike"
    ) -> "NDArray[np.bool_]": ...


def solve_here(rules: Rules) -> Policy:
    """Solve the game in this process, which loads NumPy and numba."""
    from tournament.engine.optimal import solve

    return solve(rules).policy


# Only an entrant's own process replaces this, once, as it starts. It asks its parent instead, so
# that it needs no numba, and solving is not counted against the entrant's time or memory.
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
    goal = rules.goal
    index, patterns = patterns_of(policy)

    # A strategy may call this at every decision, so with plain ints it calls nothing else.
    def should_roll(turn_total: Any, score: Any, opponent_score: Any) -> Any:
        if not (type(turn_total) is type(score) is type(opponent_score) is int):
            if any(map(_is_many, (turn_total, score, opponent_score))):
                return _should_roll_at_each(policy, turn_total, score, opponent_score)
            # NumPy's numbers become Python's, since sums of narrow integers would overflow.
            if hasattr(turn_total, "item"):
                turn_total = turn_total.item()
            score, opponent_score = operator.index(score), operator.index(opponent_score)
        if turn_total < 0 or not (0 <= score < goal and 0 <= opponent_score < goal):
            raise _no_position(goal, (turn_total, score, opponent_score))
        if score + turn_total >= goal:
            return False
        holds = patterns[index[score * goal + opponent_score]]
        return not (holds >> int(turn_total)) & 1

    return should_roll


def rules_behind(function: object) -> Rules | None:
    """Return the rules that `function` was solved for, if it came from `optimal_policy`."""
    if not isinstance(function, FunctionType) or function.__globals__ is not globals():
        return None
    policy = inspect.getclosurevars(function).nonlocals.get("policy")
    return policy.rules if policy else None


def _is_many(value: object) -> bool:
    """Say whether this is a list or an array, without importing NumPy to ask."""
    return isinstance(value, Sequence) or bool(getattr(value, "shape", ()))


def _should_roll_at_each(policy: Policy, *arguments: "ArrayLike") -> "NDArray[np.bool_]":
    """Answer for arrays of turn totals, scores and opponent's scores."""
    import numpy as np

    goal = policy.rules.goal
    arrays = np.broadcast_arrays(*map(np.asarray, arguments))
    _check_positions(goal, arrays)
    totals, scores, opponent_scores = (array.astype(np.int64) for array in arrays)
    player = _lookup_player(policy)
    chances = player.chances[player.row_at[scores, opponent_scores], np.minimum(totals, goal - 1)]
    return np.asarray((chances > 0) & (totals < goal - scores))


def _check_positions(goal: int, arrays: "Sequence[NDArray[Any]]") -> None:
    """Refuse the first position that is out of range, or is not in whole numbers."""
    import numpy as np

    totals, scores, opponent_scores = arrays
    exists = totals >= 0
    exists &= (scores >= 0) & (scores < goal)
    exists &= (opponent_scores >= 0) & (opponent_scores < goal)
    for array in arrays:
        if array.dtype.kind == "f":
            exists &= np.isfinite(array) & (array == array.round())
    if not exists.all():
        raise _no_position(goal, tuple(array[~exists][0].item() for array in arrays))


@lru_cache(maxsize=4)
def _lookup_player(policy: Policy) -> "LookupPlayer":
    from tournament.engine.player import LookupPlayer

    return LookupPlayer.of(policy)


def _no_position(goal: int, position: tuple[object, ...]) -> ValueError:
    return ValueError(f"a game to {goal} has no position {position}")
