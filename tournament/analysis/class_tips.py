"""Tips for the entrants of a saved run, against optimal play."""

from dataclasses import replace

from tournament.analysis.advice import Advice
from tournament.analysis.field import only_optimal_play
from tournament.analysis.tips import advise
from tournament.entrants.examine import examine
from tournament.entrants.notices import Rejection
from tournament.options.options import Options
from tournament.pig.rules import for_two
from tournament.processes.pool import Pool
from tournament.records.frames import rows_of
from tournament.records.results import Results
from tournament.records.rows import Standing
from tournament.runs.against import WinRate
from tournament.runs.reloading import entrants_of
from tournament.support.console import log
from tournament.support.errors import TournamentError
from tournament.support.parallel import for_each


def tips_for_run(run: Results, options: Options) -> dict[str, Advice]:
    """Advise everyone but the built-ins, unless nobody else took part.

    The `options` and the working folder must be the run's, as runs/saved_options.py has them.
    """
    vs_optimal = {
        row.name: WinRate(win_rate=row.vs_optimal, margin=row.vs_optimal_margin or 0.0)
        for row in rows_of(run.standings, Standing)
        if row.vs_optimal is not None
    }
    if not vs_optimal:
        raise TournamentError('There can be no tips, since nobody in this run has a "Vs optimal".')
    names = [name for name in vs_optimal if name not in run.built_in] or list(vs_optimal)
    between_two = replace(options, rules=for_two(options.rules), exact=True)
    field = only_optimal_play(between_two.rules)

    with Pool(options.limits) as pool:
        outcomes = entrants_of(run, names, options, pool)

        def advice_for(name: str) -> Advice | None:
            outcome = outcomes[name]
            if not isinstance(outcome, Rejection) and (outcome.live or run.rules.players > 2):
                outcome = examine(outcome.entrant, between_two, pool)  # As `explain` would.
            if isinstance(outcome, Rejection):
                log.warning("no tips for %s", outcome)
                return None
            return advise(outcome, vs_optimal[name], field, between_two, pool)

        all_advice = for_each(advice_for, names, options.jobs, "Finding tips")
    return {name: advice for name, advice in zip(names, all_advice, strict=True) if advice}
