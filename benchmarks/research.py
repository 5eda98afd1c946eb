"""What a training loop calls: `evaluate` on arrays, and the Gymnasium environment."""

import subprocess
import sys
import time

import numpy as np

from benchmarks.timing import Row, at_least, at_most, median_of, on_one_core
from tournament import evaluate, solve

GAMES = 4096


def research(yardsticks, scratch):
    with on_one_core():
        yield from _evaluating(yardsticks)
        yield from _stepping(yardsticks)
    code = "import sys, tournament; print(*{'numpy', 'numba', 'pandas'} & set(sys.modules))"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).strip()
    work = "Which of NumPy, numba and pandas `import tournament` loads"
    yield Row(work, loaded or "none", "none", not loaded)


def _seconds(function, *arguments):
    """Of the processor, as the C yardstick counts them. This work starts no process."""
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start


def _evaluating(yardsticks):
    rng, best = np.random.default_rng(1), solve().policy

    def greedy():
        return (best ^ (rng.random(best.shape) < 0.05)).astype(np.int64)

    def in_c_games(make, against):
        policies = [make() for _ in range(10)]  # Each is new, and too many for the cache.
        taken = _seconds(lambda: [evaluate(policy, against) for policy in policies])
        return taken / len(policies) * yardsticks.c()

    for work, make, against in [
        ("`evaluate` of a new array against optimal play: a Q-table's choices", greedy, None),
        ("The same, with a random chance everywhere", lambda: rng.random(best.shape), None),
        ("The same, against `hold-at-20`", lambda: rng.random(best.shape), "hold-at-20"),
    ]:
        evaluate(make(), against)
        cost = median_of(7, lambda given=(make, against): in_c_games(*given))
        yield at_most(work, cost, 10_000, "C games")


def _stepping(yardsticks):
    try:
        import gymnasium
    except ImportError:
        yield Row("Gymnasium", "not installed: use the `benchmarks` extra")
        return
    envs, best = gymnasium.make_vec("tournament.gym:Pig-v0", GAMES), solve().policy

    def steps_per_c_game(steps=500):
        """With the time that it takes to look up optimal play's choices."""
        seen, _ = envs.reset(seed=1)

        def play(seen):
            for _ in range(steps):
                seen, *_ = envs.step(best[tuple(seen.T)])

        return GAMES * steps / _seconds(play, seen) / yardsticks.c()

    work = f"The vector environment, {GAMES:,} games, one core"
    yield at_least(work, median_of(7, steps_per_c_game), 4, "steps a C game")
