"""Optimal play, for any strategy or program to consult."""

from collections.abc import Callable
from functools import lru_cache

from tournament.pig.policy import Policy, as_function
from tournament.pig.rules import Rules


def solve_here(rules: Rules) -> Policy:
    from tournament.engine.optimal import solve

    return solve(rules).policy


# A child process asks its parent instead. It then needs no numba, and solving is not
# counted against the entrant's time or memory.
solver: Callable[[Rules], Policy] = solve_here


@lru_cache(maxsize=4)
def optimal_policy(rules: Rules) -> Callable[[int, int, int], bool]:
    """Perfect play under `rules`, solved on first use.

    The result takes (turn_total, score, opponent_score), and returns True to roll.
    """
    if not isinstance(rules, Rules):
        raise TypeError(f"optimal_policy takes the game's rules, not {rules!r}")
    return as_function(solver(rules))
