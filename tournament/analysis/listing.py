"""The entrants that a run would have, without examining them."""

from collections.abc import Sequence

from tournament.entrants.find import Found, find
from tournament.players.launcher import Launcher
from tournament.runs.options import Options


def listed(typed: Sequence[object], options: Options) -> Found:
    with Launcher(options.rules, options.entry, options.limits) as launcher:
        return find(typed, launcher, options.jobs)
