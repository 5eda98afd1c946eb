"""`tournament.run`, for scripts and notebooks."""

import os
from collections.abc import Callable, Iterable, Mapping

from tournament.pig.entry import Entry
from tournament.pig.rules import DEFAULT_GOAL, Rules
from tournament.pig.strategy import Strategy
from tournament.pig.variants import Variant
from tournament.players.limits import MEMORY, PATIENCE, TIMEOUT
from tournament.plugins.trusted import TrustedPlugins
from tournament.runs.options import RANKINGS, Options
from tournament.runs.results import Results
from tournament.runs.tournament import Rejected, run_tournament
from tournament.support.errors import UsageError
from tournament.support.seeds import seed_or_random
from tournament.support.text import counted

EntrantLike = str | os.PathLike[str] | Strategy | Callable[..., object]


def run(
    entrants: Iterable[EntrantLike] | EntrantLike | None = None,
    *,
    baseline: EntrantLike | None = None,
    games: int | None = None,
    margin: float | None = None,
    exact: bool = False,
    seed: int | None = None,
    goal: int = DEFAULT_GOAL,
    sides: int | None = None,
    variant: str | Variant = "pig",
    jobs: int | None = None,
    strict: bool = False,
    timeout: float = TIMEOUT,
    memory: int = MEMORY,
    patience: float = PATIENCE,
    entry: str | None = None,
    live: Iterable[str] = (),
    cluster: str | None = None,
    file: str | None = None,
    roster: str | os.PathLike[str] | None = None,
    rank_by: str = RANKINGS[0],
) -> Results:
    """Play a tournament, as `tournament run` does, but save nothing.

    An entrant is a name, a path, a function, a class or a `Strategy`. The options are those of
    the command line. Raises `TournamentError` where the command would fail.
    """
    roll = variant if isinstance(variant, Variant) else TrustedPlugins().variant(variant)
    options = Options(
        rules=Rules(goal=goal, sides=sides, variant=roll),
        seed=seed_or_random(seed),
        games=games,
        margin=margin,
        exact=exact,
        jobs=jobs,
        timeout=timeout,
        memory=memory,
        patience=patience,
        entry=Entry.parse(entry) if entry else None,
        live=(live,) if isinstance(live, str) else tuple(live),
        cluster=cluster,
        file=file,
        roster=None if roster is None else os.fspath(roster),
        rank_by=rank_by,
    )
    finished = run_tournament(_as_list(entrants), baseline, options)
    if strict and finished.rejected:
        raise Rejected(
            f"{counted(len(finished.rejected), 'entrant')} cannot play.", finished.rejections
        )
    return finished


def _as_list(entrants: object) -> list[object]:
    if entrants is None:
        return []
    if isinstance(entrants, Mapping):  # Iterating would enter the names and drop the functions.
        raise UsageError("To name a function, enter Strategy(name, function), not a dict.")
    if isinstance(entrants, str) or not isinstance(entrants, Iterable):
        return [entrants]
    if not (given := list(entrants)):
        raise UsageError("The list of entrants is empty. Leave it out to get the default entrants.")
    return given
