"""The entrants that a run would have, without examining them."""

from collections.abc import Sequence

from tournament.entrants.find import Found, find
from tournament.options.options import Options
from tournament.runs.schedule import launcher_of


def listed(typed: Sequence[object], options: Options) -> Found:
    with launcher_of(options) as launcher:
        return find(typed, launcher, options.jobs)
