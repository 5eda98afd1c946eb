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

    def start_in(top: str) -> ProcessPlayer:
        player = resources.enter_context(program.start(setting._replace(private=top), pool))
        assert isinstance(player, ProcessPlayer), "only a ProcessPlayer `may_change_files`"
        return player

    if setting.is_confined:
        # A sandbox's scratch folder exists only once it has started. The entrant has not yet run.
        player = start_in(_COPY_IN_SANDBOX)
        top = from_outside(player.line.process.pid, _COPY_IN_SANDBOX)
        player.copy = new_copy(top, layout, is_confined=True)
    else:
        copy = resources.enter_context(pool.copies.borrowed(layout))
        player = start_in(copy.top)
        player.copy = copy
    return player
