"""How often live margins cover the truth, for strategies whose true win rate can be solved."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from benchmarks.timing import Row, verdict_of
from tournament import Rules
from tournament.engine.shadows import Shadow
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.runs.against import against

HEAD = "def should_roll(turn_total):\n    return "
GAME = "class Player:\n    def __init__(self):\n        {}\n"
PLAYS = "    def should_roll(self, turn_total):\n        return turn_total < self.limit\n"

# Each kind's code, and the mixture of solvable answers that it amounts to, with their shares.
KINDS = {
    "a limit tossed at each decision": (
        f"import random\n{HEAD}turn_total < random.randint(15, 25)",
        {"min(1, max(0, (25 - turn_total) / 11))": 1},
    ),
    "a coin": (f"import random\n{HEAD}random.random() < 0.8", {"0.8": 1}),
    "a rare, costly game": (
        "import random\n"
        + GAME.format("self.limit = 2 if random.random() < 0.002 else 20")
        + PLAYS,
        {"turn_total < 2": 0.002, "turn_total < 20": 0.998},
    ),
    "chance at load": (
        f"import random\nN = random.choice([12, 25])\n{HEAD}turn_total < N",
        {"turn_total < 12": 0.5, "turn_total < 25": 0.5},
    ),
    "rare chance at load": (
        f"import random\nN = random.choice([5] + [20] * 24)\n{HEAD}turn_total < N",
        {"turn_total < 5": 0.04, "turn_total < 20": 0.96},
    ),
    "seeds itself": (
        "import random\nrandom.seed(1234)\n"
        + GAME.format("self.limit = random.choice([8, 25])")
        + PLAYS,
        {"turn_total < 8": 0.5, "turn_total < 25": 0.5},
    ),
    "seeds a generator of its own": (
        f"import random\nown = random.Random(42)\n{HEAD}own.random() < 0.7",
        {"0.7": 1},
    ),
    "chance at the first call": (
        "import random\nN = None\ndef should_roll(turn_total):\n    global N\n"
        "    N = N or (2 if random.random() < 0.15 else 20)\n    return turn_total < N",
        {"turn_total < 2": 0.15, "turn_total < 20": 0.85},
    ),
    "chance at the first call, beside a count": (
        "import random\nstate = {'limit': None, 'calls': 0}\ndef should_roll(turn_total):\n"
        "    state['limit'] = state['limit'] or (8 if random.random() < 0.15 else 20)\n"
        "    state['calls'] += 1\n    return turn_total < state['limit']",
        {"turn_total < 8": 0.15, "turn_total < 20": 0.85},
    ),
    "seeds itself from the clock": (
        "import random, time\n"
        + GAME.format("random.seed(int(time.time())); self.limit = random.choice([5, 20, 20])")
        + PLAYS,
        {"turn_total < 5": 1 / 3, "turn_total < 20": 2 / 3},
    ),
    "reads the date": (
        "from datetime import datetime\nN = 5 if datetime.now().minute < 6 else 20\n"
        f"{HEAD}turn_total < N",
        {"turn_total < 5": 0.1, "turn_total < 20": 0.9},
    ),
    # Polya's urn: each load drifts to a habit of its own, but any one game is an even toss.
    "learns": (
        "import random\nurn = [12, 25]\n"
        + GAME.format("self.limit = random.choice(urn); urn.append(self.limit)")
        + PLAYS,
        {"turn_total < 12": 0.5, "turn_total < 25": 0.5},
    ),
}
READ_THE_CLOCK = ["seeds itself from the clock", "reads the date"]  # So no seed repeats them.
# These never reach the usual margin, so each seed plays all 40 loads. A small goal keeps it quick.
LASTING_LUCK = [
    "chance at load",
    "rare chance at load",
    "chance at the first call",
    "chance at the first call, beside a count",
    *READ_THE_CLOCK,
    "learns",
]
LASTING_LUCK_GOAL = 20
LASTING_LUCK_SEEDS = 40

SEEDS = 300
BAD_SHADOWS_LIMIT = 6


class Coverage(NamedTuple):
    covered: float  # The share of the seeds whose margin held the truth.
    bias: float
    error_of_bias: float
    margin: float


def coverage(kind, scratch, seeds, games=None, goal=100, bad_shadow=False):
    """Play one kind of strategy against hold-at-20 with many seeds, and compare with the truth."""
    code, mixture = KINDS[kind]
    options = Options(rules=Rules(goal=goal), games=games, exact=True)
    with Pool(options.limits) as pool:
        opponent = verdict_of("hold-at-20", options, pool)

        def examined(code):
            (scratch / "entrant.py").write_text(code)
            return verdict_of(scratch / "entrant.py", options, pool)

        def pairing(verdict, seed=0):
            [row] = against(opponent, [verdict], replace(options, seed=seed), pool, quiet=True)
            return row

        truth = 0
        for answer, share in mixture.items():
            truth += share * pairing(examined(HEAD + answer))["win_rate"]
        verdict = examined(code)
        if bad_shadow:
            _spoil_shadow(verdict, options.rules)
        rows = [pairing(verdict, seed) for seed in range(seeds)]
    errors = np.array([row["win_rate"] - truth for row in rows])
    margins = np.array([row["margin"] for row in rows])
    covered = (abs(errors) <= margins).mean()
    return Coverage(covered, errors.mean(), errors.std() / seeds**0.5, margins.mean())


def _spoil_shadow(verdict, rules):
    """Give the entrant a shadow that holds far too early."""
    player = verdict.live.shadow.player
    chances = np.zeros_like(player.chances)
    chances[:, :BAD_SHADOWS_LIMIT] = 1
    verdict.live = verdict.live._replace(shadow=Shadow(player._replace(chances=chances), rules))


def honesty(yardsticks, scratch):
    for kind in KINDS:
        trials = [
            coverage(kind, scratch, SEEDS, games=100),
            coverage(kind, scratch, SEEDS, games=3000),
            coverage(kind, scratch, SEEDS, games=1000, bad_shadow=True),
        ]
        if kind not in LASTING_LUCK:
            trials.append(coverage(kind, scratch, SEEDS))
        covered = ", ".join(f"{trial.covered:.0%}" for trial in trials)
        worst_bias = max(abs(trial.bias) / (trial.error_of_bias + 1e-12) for trial in trials)
        measured = f"{covered}; bias within {worst_bias:.1f} standard errors"
        yield Row(f"Coverage: {kind}", measured)


def lasting_luck(yardsticks, scratch):
    for kind in LASTING_LUCK:
        found = coverage(kind, scratch, LASTING_LUCK_SEEDS, goal=LASTING_LUCK_GOAL)
        measured = (
            f"{found.covered:.0%}; mean margin {100 * found.margin:.1f}; "
            f"mean error {100 * found.bias:+.2f} ± {100 * found.error_of_bias:.2f}"
        )
        yield Row(f"Coverage at the usual margin: {kind}", measured)
