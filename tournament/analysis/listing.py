"""The entrants that a run would have, without examining them."""

from collections.abc import Sequence

from tournament.entrants.find import find
from tournament.entrants.lineup import Lineup
from tournament.options.options import Options
from tournament.processes.pool import Pool


def listed(typed: Sequence[object], options: Options) -> Lineup:
    with Pool(options.limits) as pool:
        return find(typed, options, pool)
