"""`evaluate`: one strategy's win rate against one other."""

from dataclasses import dataclass, field
from typing import Unpack

from tournament.analysis.opponents import pairing_of, verdict_of
from tournament.analysis.showing import Shown, Summary, rate_text
from tournament.engine.arrays import turns_in
from tournament.engine.exact import exact_rates
from tournament.engine.tabulated import Tabulated
from tournament.entrants.arrays import as_strategy, is_array
from tournament.entrants.entrant import Verdict
from tournament.options.keywords import EntrantLike, Playing, options_from, with_keywords
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.support.errors import UsageError
from tournament.support.text import counted, percent


@dataclass(frozen=True, repr=False)
class Evaluation(Shown):
    """What `evaluate` found."""

    first: float  # Its chance to win when it moves first.
    second: float
    margin: float  # Of the win rate. It is 0 if that is exact.
    _title: str = field(compare=False)

    @property
    def win_rate(self) -> float:
        return (self.first + self.second) / 2

    def _summary(self) -> Summary:
        decimals = 2 if self.margin else 4
        row = [
            rate_text(self.win_rate, self.margin),
            percent(self.first, decimals),
            percent(self.second, decimals),
        ]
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
    with Pool(options.limits) as pool:
        opponent = verdict_of(against, options, pool, "against")
        if opponent.tabulated and is_array(entrant):
            return _evaluate_array(entrant, opponent.name, opponent.tabulated)
        verdict = verdict_of(entrant, options, pool, "The entrant to evaluate")
        return _evaluate_verdict(verdict, opponent, options, pool)


def _evaluate_array(array: object, opponent_name: str, opponent: Tabulated) -> Evaluation:
    """Go straight from the array to a turn table, since a training loop does this at every step."""
    rules = opponent.rules
    strategy = as_strategy(array)
    first, second = exact_rates(turns_in(strategy.should_roll, rules), opponent.turns, rules)
    title = f"{rules}: {strategy.name} against {opponent_name}, exact"
    return Evaluation(first, second, 0.0, title)


def _evaluate_verdict(
    verdict: Verdict, opponent: Verdict, options: Options, pool: Pool
) -> Evaluation:
    pairing = pairing_of(verdict, opponent, options, pool)
    who = f"{options.rules}: {verdict.name} against {opponent.name}"
    if verdict.live or opponent.live:
        title = f"{who}, from {counted(pairing['games'], 'game')}, seed {options.seed}"
        return Evaluation(pairing["live_first"], pairing["live_second"], pairing["margin"], title)
    title = f"{who}, exact"
    return Evaluation(pairing["exact_first"], pairing["exact_second"], pairing["margin"], title)
