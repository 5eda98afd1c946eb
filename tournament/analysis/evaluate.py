"""One strategy's win rate against one other."""

from dataclasses import dataclass, field
from typing import Unpack

from tournament.analysis.opponents import verdict_of
from tournament.analysis.showing import Shown, Summary, rate_text
from tournament.engine.arrays import turns_in
from tournament.engine.exact import exact_rates
from tournament.entrants.arrays import as_strategy, is_array
from tournament.entrants.notices import Rejection
from tournament.options.keywords import EntrantLike, Playing, options_from, with_keywords
from tournament.pig.rules import Rules
from tournament.processes.pool import Pool
from tournament.runs import play
from tournament.support.errors import TournamentError, UsageError
from tournament.support.text import counted, percent


@dataclass(frozen=True, repr=False)
class Evaluation(Shown):
    first: float  # Its chance to win when it moves first.
    second: float
    margin: float  # Of the win rate. It is 0 if that is exact.
    _title: str = field(compare=False)

    @property
    def win_rate(self) -> float:
        return (self.first + self.second) / 2

    def _summary(self) -> Summary:
        seats = [percent(rate, 2 if self.margin else 4) for rate in (self.first, self.second)]
        row = [rate_text(self.win_rate, self.margin), *seats]
        return Summary(self._title, ["Win rate", "First", "Second"], [row])


@with_keywords
def evaluate(
    entrant: EntrantLike, against: EntrantLike | None = None, **keywords: Unpack[Playing]
) -> Evaluation:
    """The entrant's `win_rate` against optimal play, or `against` another entrant.

    The result also has each seat's rate, `first` and `second`, and a `margin`. That is 0 if both
    are solvable, as a policy array always is.
    """
    if entrant is None:
        raise UsageError("The entrant to evaluate is None.")
    options = options_from(keywords, exact=True)
    rules = options.rules
    with Pool(options.limits) as pool:
        theirs = verdict_of(against, options, pool, "against")
        if theirs.tabulated and is_array(entrant):
            strategy = as_strategy(entrant)
            rates = exact_rates(
                turns_in(strategy.should_roll, rules), theirs.tabulated.turns, rules
            )
            return Evaluation(*rates, 0.0, _title(rules, strategy.name, theirs.name, "exact"))
        ours = verdict_of(entrant, options, pool, "The entrant to evaluate")
        [row] = play.against(theirs, [ours], options, pool)
    if isinstance(row, Rejection):
        raise TournamentError(str(row))
    kind, how = "exact", "exact"
    if ours.live or theirs.live:
        kind, how = "live", f"from {counted(row['games'], 'game')}, seed {options.seed}"
    title = _title(rules, ours.name, theirs.name, how)
    return Evaluation(row[f"{kind}_first"], row[f"{kind}_second"], row["margin"], title)


def _title(rules: Rules, name: str, opponent: str, how: str) -> str:
    return f"{rules}: {name} against {opponent}, {how}"
