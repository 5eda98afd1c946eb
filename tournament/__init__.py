"""Tournaments between strategies for the dice game Pig. Only the names in `__all__` are public."""

import os
import sys

# `python -m tournament` searches the working folder first, where a student's random.py would
# take the place of the real one. This file runs before __main__.py could prevent that.
if sys.argv[:1] == ["-m"] and sys.orig_argv[-len(sys.argv)] == __name__ and os.getcwd() in sys.path:
    sys.path.remove(os.getcwd())

TYPE_CHECKING = False  # Even `typing` is too slow to import while Ctrl-C has no handler.
if TYPE_CHECKING:
    from tournament.analysis.check import check
    from tournament.analysis.evaluate import evaluate
    from tournament.analysis.explain import explain
    from tournament.analysis.solving import solve
    from tournament.analysis.tune import tune
    from tournament.engine.perfect import optimal_policy
    from tournament.pig.rules import Rules
    from tournament.pig.strategy import Strategy
    from tournament.pig.variants import Variant
    from tournament.plugins.hooks import hookimpl
    from tournament.records.results import Results
    from tournament.runs.api import run
    from tournament.scenarios.dice_statistics import DiceStatistics, Die
    from tournament.support.errors import TournamentError
    from tournament.support.version import __version__

__all__ = [
    "DiceStatistics",
    "Die",
    "Results",
    "Rules",
    "Strategy",
    "TournamentError",
    "Variant",
    "__version__",
    "check",
    "evaluate",
    "explain",
    "hookimpl",
    "optimal_policy",
    "run",
    "solve",
    "tune",
]

_IMPORTED_ON_USE = {
    "DiceStatistics": "tournament.scenarios.dice_statistics",
    "Die": "tournament.scenarios.dice_statistics",
    "Results": "tournament.records.results",
    "Rules": "tournament.pig.rules",
    "Strategy": "tournament.pig.strategy",
    "TournamentError": "tournament.support.errors",
    "Variant": "tournament.pig.variants",
    "__version__": "tournament.support.version",
    "check": "tournament.analysis.check",
    "evaluate": "tournament.analysis.evaluate",
    "explain": "tournament.analysis.explain",
    "hookimpl": "tournament.plugins.hooks",
    "optimal_policy": "tournament.engine.perfect",
    "run": "tournament.runs.api",
    "solve": "tournament.analysis.solving",
    "tune": "tournament.analysis.tune",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _IMPORTED_ON_USE:
            raise AttributeError(f"module 'tournament' has no attribute {name!r}")
        return getattr(__import__(_IMPORTED_ON_USE[name], fromlist=[name]), name)


def __dir__() -> list[str]:
    return __all__
