"""Just the pairings that a test looks at. A run would also play each entrant against optimal."""

from dataclasses import replace

from benchmarks.timing import verdict_of
from tournament.entrants.examine import examine, required
from tournament.entrants.find import find
from tournament.options.keywords import options_from
from tournament.options.options import Options
from tournament.pig.rules import Rules
from tournament.processes.pool import Pool
from tournament.runs.against import against


def pairings_against(opponent, *typed, **keywords):
    """Each entrant's pairing by its name, with its "warnings". Nobody may be rejected."""
    options = options_from({"seed": 1, **keywords})
    with Pool(options.limits) as pool:
        entrants = find(typed, options, pool).entrants
        verdicts = [required(examine(entrant, options, pool)) for entrant in entrants]
        rows = against(verdict_of(opponent, options, pool), verdicts, options, pool, quiet=True)
    return {
        verdict.name: required(row) | {"warnings": " ".join(map(str, verdict.notices))}
        for verdict, row in zip(verdicts, rows, strict=True)
    }


def pairings_by_seed(entrant, opponent, *, goal, games, seeds=(1,)):
    """Examine the two once, and return their pairing for each seed, as a run with it would."""
    options = Options(rules=Rules(goal=goal), games=games)
    with Pool(options.limits) as pool:
        ours, theirs = (verdict_of(typed, options, pool) for typed in (entrant, opponent))
        return [
            against(theirs, [ours], replace(options, seed=seed), pool, quiet=True)[0]
            for seed in seeds
        ]
