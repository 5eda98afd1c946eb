"""Tournaments between strategies for the dice game Pig.

Only the names in `__all__` are public. Each is imported when it is first used, so that
`import tournament` does not wait for NumPy, numba or pandas.
"""

import os
import sys


def _is_run_with_dash_m() -> bool:
    """Say whether this import comes from `python -m tournament`.

    While Python looks for the module, "-m" stands in sys.argv where the module's name was typed.
    """
    return sys.argv[:1] == ["-m"] and sys.orig_argv[-len(sys.argv)] == __name__


# `python -m tournament` searches the working folder first, where a student's random.py would
# take the place of the real one. This file runs before __main__.py could prevent that.
if _is_run_with_dash_m() and os.getcwd() in sys.path:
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

if not TYPE_CHECKING:  # A type checker that saw this would accept any misspelt name.

    def __getattr__(name: str) -> object:
        if name not in _IMPORTED_ON_USE:
            raise AttributeError(f"module 'tournament' has no attribute {name!r}")
        module = __import__(_IMPORTED_ON_USE[name], fromlist=[name])
        return getattr(module, name)


def __dir__() -> list[str]:
    return __all__
