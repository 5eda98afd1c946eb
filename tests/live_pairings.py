"""Single pairings, for tests that need many seeds. A run would also play each against optimal."""

from dataclasses import replace

from benchmarks.timing import verdict_of
from tournament.options.options import Options
from tournament.pig.rules import Rules
from tournament.processes.pool import Pool
from tournament.runs.against import against


def pairings_by_seed(entrant, opponent, *, goal, games, seeds=(1,)):
    """Examine the two once, and return their pairing for each seed, as a run with it would."""
    options = Options(rules=Rules(goal=goal), games=games)
    with Pool(options.limits) as pool:
        ours, theirs = (verdict_of(typed, options, pool) for typed in (entrant, opponent))
        return [
            against(theirs, [ours], replace(options, seed=seed), pool, quiet=True)[0]
            for seed in seeds
        ]
