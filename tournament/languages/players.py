"""Starts a player for a program of any language, or takes one that was kept."""

import shutil
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps
from typing import ParamSpec, TypeVar

from tournament.languages.language import Player, Program, Setting
from tournament.processes.pool import Kept, Pool
from tournament.processes.sandbox import SCRATCH
from tournament.processes.watchdog import Pace
from tournament.submissions.sources import FileSource

ANY_PACE = Pace()

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Wrote(Exception):
    """The entrant stopped short of changing a user's file. It needs a private copy."""


def again_if_it_writes(work: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For work that starts players. The second time, the one that wrote is in a private copy."""

    @wraps(work)
    def repeating(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        while True:
            try:
                return work(*arguments, **keywords)
            except Wrote:
                continue

    return repeating


@contextmanager
def started(
    program: Program,
    setting: Setting,
    pool: Pool,
    pace: Pace = ANY_PACE,
    keep_as: Hashable = None,
) -> Iterator[Player]:
    """A player that no other entrant has touched.

    With `keep_as`, it is kept afterwards, still loaded, for the next caller who gives that key.
    """
    kept = pool.take(keep_as) if keep_as else None
    with kept.resources if kept else ExitStack() as resources:
        player: Player = kept.value if kept else _start(program, setting, pool, resources)
        player.set_pace(pace)
        try:
            yield player
        except Wrote as wrote:
            if wrote.args == (player,):
                _writers(pool).add(setting.source.path)
            raise
        if keep_as:
            player.set_pace(None)
            pool.keep(Kept(keep_as, player, resources.pop_all()))


def _writers(pool: Pool) -> set[str]:
    return pool.once("writers", set)


def _start(program: Program, setting: Setting, pool: Pool, resources: ExitStack) -> Player:
    private = None
    if isinstance(setting.source, FileSource):
        writes = program.may_change_files or setting.source.path in _writers(pool)
        if setting.is_confined and (writes or setting.options.in_place):
            private = f"{SCRATCH}/tournament-copy"
        elif writes and not setting.options.in_place:
            private = str(pool.scratch_folder())
            resources.callback(shutil.rmtree, private, ignore_errors=True)
    return resources.enter_context(program.start(setting._replace(private=private), pool))
