"""Loads a solvable entrant again, to ask it about scores that it never comes to by itself."""

from collections.abc import Iterator
from contextlib import contextmanager

from tournament.engine.player import Askable
from tournament.entrants.built_in_tables import player_in_this_process
from tournament.entrants.entrant import Entrant
from tournament.entrants.patience import patience_of
from tournament.options.options import Options
from tournament.pig.arguments import with_one_opponent
from tournament.processes.pool import Pool
from tournament.processes.watchdog import Pace


@contextmanager
def ready_to_tabulate(
    entrant: Entrant, options: Options, pool: Pool
) -> Iterator[tuple[Askable, set[str]]]:
    """Give its player, and the arguments along which that must be asked."""
    arguments = with_one_opponent(entrant.arguments)
    if built_in := player_in_this_process(entrant, options.rules):
        yield built_in, arguments
        return
    patience = patience_of(options)
    decisions = patience.table_decisions(arguments)
    with entrant.player(options, pool, Pace(patience.slowest(decisions), decisions)) as player:
        player.load(entrant.to_load, seed=1)
        player.begin(1, in_order=True)
        yield player, arguments
