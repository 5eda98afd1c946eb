"""The names of the project's own files, and where `strategies` and `results` are.

Those two are found even for somebody who has gone into one of them.
"""

import os
from pathlib import Path

STRATEGIES = "strategies"
RESULTS = "results"

RUN_FILE = "run.json"  # Written last: a run's folder without it is unfinished.
PLAN_FILE = "unfinished.json"
CONFIG_FILE = "tournament.toml"
FILES_WITH_THE_SEED = (RUN_FILE, PLAN_FILE, CONFIG_FILE)


def strategies_folder() -> Path:
    return _usual(STRATEGIES)


def results_folder() -> Path:
    return _usual(RESULTS)


def entered_folder() -> Path | None:
    """Return `strategies` or `results`, if the working folder is that, or is a run in `results`."""
    if os.path.isdir(STRATEGIES):  # Whatever this folder is called, it is the one above them.
        return None
    here = Path.cwd()
    if here.name == STRATEGIES:
        return here
    if os.path.isdir(RESULTS):
        return None
    for folder in (here, here.parent):
        if folder.name == RESULTS and _has_a_run(folder, within=here):
            return folder
    return None


def _has_a_run(results: Path, within: Path) -> bool:
    return any(run.is_relative_to(within) for run in results.glob(f"*/{RUN_FILE}"))


def _usual(name: str) -> Path:
    entered = entered_folder()
    if entered is None or os.path.isdir(name):
        return Path(name)
    return Path(os.path.relpath(entered.parent / name))
