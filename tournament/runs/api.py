"""`tournament.run`, for scripts and notebooks."""

import os
from collections.abc import Iterable
from typing import Unpack

from tournament.options.keywords import EntrantLike, Playing, as_list, options_from, with_keywords
from tournament.options.options import RANKINGS
from tournament.records.results import Results
from tournament.runs.tournament import EntrantsFailed, run_tournament
from tournament.support.text import counted


@with_keywords
def run(
    entrants: Iterable[EntrantLike] | EntrantLike | None = None,
    *,
    baseline: EntrantLike | None = None,
    players: int = 2,
    exact: bool = False,
    strict: bool = False,
    live: Iterable[str] = (),
    cluster: str | None = None,
    file: str | None = None,
    roster: str | os.PathLike[str] | None = None,
    rank_by: str = RANKINGS[0],
    **keywords: Unpack[Playing],
) -> Results:
    """Play a tournament, as `tournament run` does, but save nothing.

    An entrant is a name, a path, a function, a class, a policy array or a `Strategy`. The options
    are those of the command line. Raises `TournamentError` where the command would fail.
    """
    options = options_from(
        keywords,
        players,
        exact=exact,
        live=(live,) if isinstance(live, str) else tuple(() if live is None else live),
        cluster=cluster,
        file=None if file is None else os.fspath(file),
        roster=None if roster is None else os.fspath(roster),
        rank_by=rank_by,
    )
    finished = run_tournament(as_list(entrants), baseline, options)
    if strict and finished.rejected:
        raise EntrantsFailed(
            f"{counted(len(finished.rejected), 'entrant')} cannot play.", finished.rejections
        )
    return finished
