"""Starts a player for a program of any language, or takes one that was kept."""

from collections.abc import Hashable, Iterator
from contextlib import ExitStack, contextmanager

from tournament.languages.language import Player, Program, Setting
from tournament.languages.process_player import ProcessPlayer
from tournament.processes.copies import new_copy
from tournament.processes.pool import Kept, Pool
from tournament.processes.sandbox import SCRATCH, from_outside
from tournament.processes.watchdog import Pace
from tournament.submissions.sources import FileSource

ANY_PACE = Pace()

_COPY_IN_SANDBOX = f"{SCRATCH}/tournament-copy"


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
        yield player
        if keep_as:
            player.set_pace(None)
            pool.keep(Kept(keep_as, player, resources.pop_all()))


def _start(program: Program, setting: Setting, pool: Pool, resources: ExitStack) -> Player:
    """One that might change files starts in a private copy, unless it is allowed to."""
    source = setting.source
    if not (isinstance(source, FileSource) and program.may_change_files) or setting.is_in_place:
        return resources.enter_context(program.start(setting, pool))

    layout = pool.layouts.around(source, program.file_names, is_confined=setting.is_confined)
    copy = None if setting.is_confined else resources.enter_context(pool.copies.borrowed(layout))
    in_copy = setting._replace(private=copy.top if copy else _COPY_IN_SANDBOX)
    player = resources.enter_context(program.start(in_copy, pool))
    assert isinstance(player, ProcessPlayer)
    # A sandbox's scratch folder exists only once it has started. The entrant has not yet run.
    player.copy = copy or new_copy(from_outside(player.line.process.pid, _COPY_IN_SANDBOX), layout)
    return player
