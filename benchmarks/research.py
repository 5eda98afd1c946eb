"""What a training loop calls: `evaluate` on arrays, and the Gymnasium environment."""

import subprocess
import sys
import time

import numpy as np

from benchmarks.timing import Row, figure, median_of, on_one_core
from tournament import evaluate, solve

GAMES = 4096
STEPS = 500


def research(yardsticks, scratch):
    with on_one_core():
        yield from _evaluating(yardsticks)
        yield from _stepping(yardsticks)
    code = "import sys, tournament; print(*{'numpy', 'numba', 'pandas'} & set(sys.modules))"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).strip()
    work = "Which of NumPy, numba and pandas `import tournament` loads"
    yield Row(work, loaded or "none")


def _processor_seconds(function, *arguments):
    """Time a call as the C yardstick does. This work starts no process."""
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start


def _evaluating(yardsticks):
    rng = np.random.default_rng(1)
    best = solve().policy

    def nearly_optimal():
        is_wrong = rng.random(best.shape) < 0.05
        return (best ^ is_wrong).astype(np.int64)

    def random_chances():
        return rng.random(best.shape)

    def row(work, make_policy, against=None):
        evaluate(make_policy(), against)  # The first may have to compile.
        cost = median_of(7, lambda: _seconds_each(make_policy, against) * yardsticks.c())
        return figure(work, cost, "C games")

    yield row("`evaluate` of a new array against optimal play: a Q-table's choices", nearly_optimal)
    yield row("The same, with a random chance everywhere", random_chances)
    yield row("The same, against `hold-at-20`", random_chances, "hold-at-20")


def _seconds_each(make_policy, against):
    policies = [make_policy() for _ in range(10)]  # Each is new, and too many for the cache.
    taken = _processor_seconds(lambda: [evaluate(policy, against) for policy in policies])
    return taken / len(policies)


def _stepping(yardsticks):
    try:
        import gymnasium
    except ImportError:
        yield Row("Gymnasium", "not installed: use the `benchmarks` extra")
        return
    environments = gymnasium.make_vec("tournament.gym:Pig-v0", GAMES)
    best = solve().policy

    def play(positions):
        """Take the steps. Looking up optimal play's choices is part of the time."""
        for _ in range(STEPS):
            positions, *_ = environments.step(best[tuple(positions.T)])

    def steps_per_c_game():
        positions, _ = environments.reset(seed=1)
        return GAMES * STEPS / _processor_seconds(play, positions) / yardsticks.c()

    work = f"The vector environment, {GAMES:,} games, one core"
    yield figure(work, median_of(7, steps_per_c_game), "steps a C game")
