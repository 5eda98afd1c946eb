"""Optimal play, for any strategy or program to consult."""

import inspect
import operator
from collections.abc import Callable, Sequence
from functools import lru_cache
from types import FunctionType
from typing import TYPE_CHECKING, Any, Protocol, overload

from tournament.pig.policy import Policy, patterns_of, seat_offset
from tournament.pig.rules import Rules, opponent_limit, seats_differ, total_limit

if TYPE_CHECKING:  # A strategy that consults optimal play should not wait for NumPy.
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from tournament.engine.player import LookupPlayer


class OptimalPolicy(Protocol):
    """Says whether to roll at one position, or at each of many."""

    @overload
    def __call__(
        self, turn_total: int, score: int, opponent_score: int, *, seat: int | None = None
    ) -> bool: ...

    @overload
    def __call__(
        self,
        turn_total: "ArrayLike",
        score: "ArrayLike",
        opponent_score: "ArrayLike",
        *,
        seat: "ArrayLike | None" = None,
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
    more, it plays as it would against the leader alone. It never passes. It also takes the keyword
    `seat`, which the ending "equal-turns" requires.
    """
    if not isinstance(rules, Rules):
        raise TypeError(f"optimal_policy takes the game's rules, not {rules!r}")
    policy = solver(rules)
    goal, width, limit = rules.goal, opponent_limit(rules), total_limit(rules)
    index, patterns = patterns_of(policy)
    needs_seat = seats_differ(rules)

    # A strategy may call this at every decision, so with plain ints it calls nothing else.
    def should_roll(turn_total: Any, score: Any, opponent_score: Any, *, seat: Any = None) -> Any:
        first_row = _first_row(policy, rules, seat) if needs_seat else 0
        if not (type(turn_total) is type(score) is type(opponent_score) is type(first_row) is int):
            if any(map(_is_many, (turn_total, score, opponent_score, first_row))):
                return _should_roll_at_each(policy, first_row, turn_total, score, opponent_score)
            # NumPy's numbers become Python's, since sums of narrow integers would overflow.
            if hasattr(turn_total, "item"):
                turn_total = turn_total.item()
            score, opponent_score = operator.index(score), operator.index(opponent_score)
            first_row = int(first_row)
        if turn_total < 0 or not (0 <= score < goal and 0 <= opponent_score < width):
            raise _no_position(goal, (turn_total, score, opponent_score))
        if score + turn_total >= limit:
            return False
        holds = patterns[index[(first_row + score) * width + opponent_score]]
        return not (holds >> int(turn_total)) & 1

    return should_roll


def _first_row(policy: Policy, rules: Rules, seat: Any) -> Any:
    """Return where a seat's rows start. Only the last seat has the last word, as the second has."""
    if seat is None:
        raise TypeError(f"in {rules}, optimal play depends on the seat: add seat=seat to the call")
    if type(seat) is int:
        exists = 0 <= seat < rules.players
    else:
        import numpy as np

        seat = np.asarray(seat)
        exists = bool(np.isin(seat, range(rules.players)).all())
    if not exists:
        raise ValueError(f"a game for {rules.players} has no seat {seat}")
    return (seat == rules.players - 1) * seat_offset(policy)


def rules_behind(function: object) -> Rules | None:
    """Return the rules that `function` was solved for, if it came from `optimal_policy`."""
    if not isinstance(function, FunctionType) or function.__globals__ is not globals():
        return None
    return inspect.getclosurevars(function).nonlocals.get("rules")


def _is_many(value: object) -> bool:
    """Say whether this is a list or an array, without importing NumPy to ask."""
    return isinstance(value, Sequence) or bool(getattr(value, "shape", ()))


def _should_roll_at_each(
    policy: Policy, first_row: "ArrayLike", *arguments: "ArrayLike"
) -> "NDArray[np.bool_]":
    """Answer for arrays of turn totals, scores and opponent's scores."""
    import numpy as np

    limit = total_limit(policy.rules)
    arrays = np.broadcast_arrays(*map(np.asarray, arguments))
    _check_positions(policy.rules, arrays)
    totals, scores, opponent_scores = (array.astype(np.int64) for array in arrays)
    player = _lookup_player(policy)
    rows = player.row_at[np.add(first_row, scores), opponent_scores]
    chances = player.chances[rows, np.minimum(totals, limit - 1)]
    return np.asarray((chances > 0) & (totals < limit - scores))


def _check_positions(rules: Rules, arrays: "Sequence[NDArray[Any]]") -> None:
    """Refuse the first position that is out of range, or is not in whole numbers."""
    import numpy as np

    goal = rules.goal
    totals, scores, opponent_scores = arrays
    exists = totals >= 0
    exists &= (scores >= 0) & (scores < goal)
    exists &= (opponent_scores >= 0) & (opponent_scores < opponent_limit(rules))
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
