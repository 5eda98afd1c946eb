"""Tournaments between strategies for the dice game Pig. Only the names in `__all__` are public."""

import os
import sys

# `python -m tournament` searches the working folder first, where a student's random.py would
# take the place of the real one. This file runs before __main__.py could prevent that.
if sys.argv[:1] == ["-m"] and sys.orig_argv[-len(sys.argv)] == __name__ and os.getcwd() in sys.path:
    sys.path.remove(os.getcwd())

from importlib import import_module
from typing import TYPE_CHECKING

from tournament.engine.perfect import optimal_policy
from tournament.pig.rules import Rules
from tournament.pig.strategy import Strategy
from tournament.pig.variants import Variant
from tournament.plugins.hooks import hookimpl
from tournament.support.errors import TournamentError
from tournament.support.version import __version__

if TYPE_CHECKING:
    from tournament.runs.api import run
    from tournament.runs.results import Results
    from tournament.scenarios.dice_statistics import DiceStatistics, Die

__all__ = [
    "DiceStatistics",
    "Die",
    "Results",
    "Rules",
    "Strategy",
    "TournamentError",
    "Variant",
    "__version__",
    "hookimpl",
    "optimal_policy",
    "run",
]

# These bring in NumPy, numba or pandas, which a strategy file should not have to wait for.
_IMPORTED_ON_USE = {
    "DiceStatistics": "tournament.scenarios.dice_statistics",
    "Die": "tournament.scenarios.dice_statistics",
    "Results": "tournament.runs.results",
    "run": "tournament.runs.api",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _IMPORTED_ON_USE:
            raise AttributeError(f"module 'tournament' has no attribute {name!r}")
        return getattr(import_module(_IMPORTED_ON_USE[name]), name)


def __dir__() -> list[str]:
    return __all__
