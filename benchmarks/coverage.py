"""How often live margins cover the truth, for strategies whose true win rate can be solved."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from benchmarks.timing import Row, verdict_of
from tournament import Rules
from tournament.engine.shadows import Shadow
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.runs.play import against

HEAD = "def should_roll(turn_total):\n    return "
GAME = "class Player:\n    def __init__(self):\n        {}\n"
PLAYS = "    def should_roll(self, turn_total):\n        return turn_total < self.limit\n"

# Each kind's code, and the mixture of solvable answers that it amounts to.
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
    # Polya's urn: each load drifts to a habit of its own, but any one game is an even toss.
    "learns": (
        "import random\nurn = [12, 25]\n"
        + GAME.format("self.limit = random.choice(urn); urn.append(self.limit)")
        + PLAYS,
        {"turn_total < 12": 0.5, "turn_total < 25": 0.5},
    ),
}


class Coverage(NamedTuple):
    covered: float
    bias: float
    error_of_bias: float
    margin: float


def coverage(kind, scratch, seeds, games=None, goal=100, bad_shadow=False):
    options, (code, mixture) = Options(rules=Rules(goal=goal), games=games, exact=True), KINDS[kind]
    with Pool(options.limits) as pool:

        def examined(code):
            (scratch / "entrant.py").write_text(code)
            return verdict_of(scratch / "entrant.py", options, pool)

        def pairing(verdict, seed=0):
            return against(opponent, [verdict], replace(options, seed=seed), pool, quiet=True)[0]

        opponent = verdict_of("hold-at-20", options, pool)
        truth = sum(w * pairing(examined(HEAD + a))["win_rate"] for a, w in mixture.items())
        verdict = examined(code)
        if bad_shadow:  # It holds at 6.
            table = verdict.live.shadow.player
            table = table._replace(chances=0 * table.chances + (np.arange(goal) < 6))
            verdict.live = verdict.live._replace(shadow=Shadow(table, options.rules))
        rows = [pairing(verdict, seed) for seed in range(seeds)]
    errors, margins = np.array([(row["win_rate"] - truth, row["margin"]) for row in rows]).T
    covered = (abs(errors) <= margins).mean()
    return Coverage(covered, errors.mean(), errors.std() / seeds**0.5, margins.mean())


def honesty(yardsticks, scratch):
    """300 seeds for each. A bad shadow gets a fixed number of games, or it would take hours."""
    for kind in KINDS:
        found = [
            coverage(kind, scratch, 300, games, bad_shadow=is_bad)
            for games, is_bad in ((100, False), (3000, False), (1000, True))
        ]
        if "chance" not in kind and kind != "learns":
            found.append(coverage(kind, scratch, 300))
        covered = ", ".join(f"{each.covered:.0%}" for each in found)
        worst = max(abs(each.bias) / (each.error_of_bias + 1e-12) for each in found)
        measured = f"{covered}; bias within {worst:.1f} standard errors"
        yield Row(f"Coverage: {kind}", measured, "≥ 93%", min(found).covered >= 0.93)
