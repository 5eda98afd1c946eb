"""Lets `explain` and `watch` take an entrant by its name in the latest run's standings."""

from collections.abc import Sequence
from pathlib import Path

from tournament.entrants.entrant import Entrant
from tournament.entrants.find import find_one
from tournament.entrants.parameters import split_parameters
from tournament.entrants.recall import meanings_of
from tournament.messages.analyses import NotTheOneThatRan
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.records.latest import LatestRun
from tournament.runs.latest_names import recall_in, with_sandbox_of
from tournament.support.console import log


def keeping_sandbox(typed: Sequence[object], latest: LatestRun | None, options: Options) -> Options:
    """Turn the sandbox on if the latest run had it, and the command may load that run's code.

    Call this before starting any process, since even finding an entrant runs its file.
    """
    if (
        latest
        and latest.loaded_with.sandbox
        and any(_may_load_from(latest, each) for each in typed)
    ):
        return with_sandbox_of(latest, options)
    return options


def _may_load_from(latest: LatestRun, typed: object) -> bool:
    if not isinstance(typed, str | Path):
        return False
    name, _ = split_parameters(str(typed))
    path = Path(name).resolve()
    if not path.exists() or meanings_of(str(typed), latest.files):
        return True  # The search for any name may load any file in ./strategies.
    return any(
        Path(entered.file).resolve().is_relative_to(path) for entered in latest.files.values()
    )


def look_up(
    typed: object, latest: LatestRun | None, options: Options, pool: Pool, role: str
) -> Entrant:
    """Find one entrant as any command would, or failing that, in the latest run."""
    if not isinstance(typed, str) or not latest:
        return find_one(typed, options, pool, role)
    recall = recall_in(typed, latest, options)
    entrant = find_one(recall, options, pool, role)
    for name, _ in recall.meanings():
        file = latest.files[name].file
        if file != entrant.source.file:
            log.warning("%s", NotTheOneThatRan(name, file))
    return entrant
