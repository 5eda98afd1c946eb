"""`explain`: what to change in a strategy, and what its mistakes cost."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from tournament.analysis.advice import Advice
from tournament.analysis.explanation import Explanation, explanation_of
from tournament.analysis.field import Rivals, field_of, only_optimal_play, sharing_code_with
from tournament.analysis.lookup import keeping_sandbox, look_up
from tournament.analysis.showing import Shown, Summary, data_frame, rate_text
from tournament.analysis.swapping import notice_if_better_swapped
from tournament.analysis.tips import advise
from tournament.engine.mistakes import Mistake, cost_text, worth_a_sentence
from tournament.engine.optimal import best_response, solve
from tournament.engine.turns import always_gains
from tournament.entrants.entrant import Verdict
from tournament.entrants.examine import examine, optimal_play, required
from tournament.entrants.notices import Rejection
from tournament.options.keywords import EntrantLike, Playing, as_list, options_from, with_keywords
from tournament.options.options import Options
from tournament.pig.rules import Rules
from tournament.processes.pool import Pool
from tournament.records.latest import latest_run
from tournament.runs.against import WinRate
from tournament.runs.latest_names import recall_in
from tournament.support.console import log
from tournament.support.errors import TournamentError
from tournament.support.text import counted, listed

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ("when", "habit", "cost", "margin", "sentence", "turn_total", "score", "opponent_score")
TIP_COLUMNS = ("condition", "limit", "code", "win_rate")


@dataclass(frozen=True, eq=False, repr=False)
class Explained(Shown):
    """What `explain` found, and about whom."""

    name: str
    rules: Rules
    seed: int | None  # None if no games were played.
    against_optimal: Explanation
    rivals: list[str]
    against: str  # What to call them.
    found: Explanation | None  # Against the rival, if there is just one and it is solvable.
    advice: Advice

    @property
    def win_rate(self) -> float:
        return self.advice.before["win_rate"]

    @property
    def margin(self) -> float:
        return self.advice.before["margin"]

    @property
    def vs_optimal(self) -> float:
        return self.against_optimal.win_rate

    @property
    def is_against_optimal(self) -> bool:
        return self.found is self.against_optimal

    @property
    def points_per_turn(self) -> float:
        return self.against_optimal.habits.points_per_turn

    @property
    def turns_per_game(self) -> float:
        return self.against_optimal.habits.turns_per_game

    @cached_property
    def tips(self) -> "pd.DataFrame":
        """The tips, each of which is pasted above the last. A measured one has a margin too."""
        rows = self.tip_rows
        margin = ["margin"] if any("margin" in row for row in rows) else []
        tips = data_frame(rows, [*TIP_COLUMNS, *margin])
        return tips.assign(limit=data_frame(rows, ["limit"], dtype=object).limit)  # None stays.

    @property
    def tip_rows(self) -> list[dict[str, object]]:
        return [tip.row() for tip in self.advice.tips]

    @cached_property
    def mistakes(self) -> "pd.DataFrame":
        """The mistakes, with the costliest first."""
        return data_frame(self.rows, COLUMNS)

    @property
    def rows(self) -> list[dict[str, object]]:
        return [_record(mistake) for mistake in self._mistakes]

    @property
    def title(self) -> str:
        title = f"{self.rules}: {self.name} against {self.against}"
        if self.found and self.found.games:
            title += f", from {counted(self.found.games, 'game')}"
        return title if self.seed is None else f"{title}, seed {self.seed}"

    @property
    def sentences(self) -> list[str]:
        """The costliest mistakes get a sentence each, and the rest share one."""
        count = worth_a_sentence(self._mistakes)
        sentences = [mistake.sentence for mistake in self._mistakes[:count]]
        if rest := self._mistakes[count:]:
            cost = cost_text(sum(mistake.cost for mistake in rest))
            sentences.append(f"All its other mistakes take off {cost}.")
        return sentences

    @property
    def _mistakes(self) -> list[Mistake]:
        return self.found.mistakes if self.found else []

    def _summary(self) -> Summary:
        figures = {"Vs optimal": rate_text(self.vs_optimal, self.against_optimal.margin)}
        if not self.is_against_optimal:
            figures[f"Vs {self.against}"] = rate_text(self.win_rate, self.margin)
        figures["Points per turn"] = f"{self.points_per_turn:,.2f}"
        figures["Its turns per game"] = f"{self.turns_per_game:,.2f}"
        passages = self.advice.passages(self.against)
        return Summary(
            self.title, list(figures), [list(figures.values())], self.sentences, passages
        )


def _record(mistake: Mistake) -> dict[str, object]:
    return {
        "when": mistake.when,
        "habit": mistake.habit,
        "cost": mistake.cost,
        "margin": mistake.margin,
        "sentence": mistake.sentence,
        **mistake.example._asdict(),
    }


@with_keywords
def explain(
    entrant: EntrantLike,
    *,
    against: Iterable[EntrantLike] | EntrantLike | None = None,
    results: str | os.PathLike[str] | None = None,
    **keywords: Unpack[Playing],
) -> Explained:
    """Find tips for the entrant, and say what its mistakes cost against optimal play.

    The result has `win_rate` and `margin`, and the DataFrames `tips` and `mistakes`. They are for
    the rivals that it is to play `against`, if any are given. With `results`, a folder of saved
    runs, an entrant may be named as in the latest one's standings.
    """
    folder = None if results is None else Path(results)
    return explain_entrant(entrant, as_list(against), folder, options_from(keywords))


def explain_entrant(
    typed: object, rivals: Sequence[object], results: Path | None, options: Options
) -> Explained:
    """Do the work of `explain`, for the function and for the command."""
    latest = latest_run(results) if results else None
    options = keeping_sandbox([typed, *rivals], latest, replace(options, exact=True))
    if latest:
        rivals = [recall_in(it, latest, options) if isinstance(it, str) else it for it in rivals]
    rules = options.rules
    with Pool(options.limits) as pool:
        entrant = look_up(typed, latest, options, pool, "The entrant to explain")
        verdict = required(examine(entrant, options, pool), warn=True)
        field = field_of(rivals, entrant, options, pool) if rivals else only_optimal_play(rules)
        vs_optimal = _against_optimal(verdict, options, pool)
        found = _against_one_rival(verdict, field, options, pool) if rivals else vs_optimal
        before = _win_rate(verdict, field, found, options, pool)
        advice = advise(verdict, before, field, options, pool)
    if advice.tips and (sharing := sharing_code_with(entrant, field)):
        log.warning(
            "the tips' win rates are against %s as it is now. Editing %s may change that rival "
            "too, so keep a copy to play against.",
            listed(sharing),
            entrant.source.file,
        )
    seed = options.seed if any(side.live for side in [verdict, *field.rivals]) else None
    names = [rival.name for rival in field.rivals]
    return Explained(verdict.name, rules, seed, vs_optimal, names, field.name, found, advice)


def _against_optimal(verdict: Verdict, options: Options, pool: Pool) -> Explanation:
    optimal = optimal_play(options.rules)
    found = explanation_of(verdict, optimal, solve(options.rules), options, pool)
    for notice in notice_if_better_swapped(verdict, found.win_rate, optimal, options, pool):
        log.warning("%s", notice)
    return found


def _against_one_rival(
    verdict: Verdict, field: Rivals, options: Options, pool: Pool
) -> Explanation | None:
    """A mistake is a departure from the best response, which only one solvable rival has."""
    rival, *others = field.rivals
    if others or not rival.tabulated:
        return None
    tables = [side.tabulated.turns for side in (verdict, rival) if side.tabulated]
    if not any(always_gains(table, options.rules) for table in tables):  # It may never end.
        return None
    best = best_response(rival.tabulated.decisions, options.rules)
    return explanation_of(verdict, rival, best, options, pool)


def _win_rate(
    verdict: Verdict, field: Rivals, found: Explanation | None, options: Options, pool: Pool
) -> WinRate:
    if found:
        return WinRate(win_rate=found.win_rate, margin=found.margin)
    [rate] = field.win_rates([verdict], options, pool)
    if isinstance(rate, Rejection):
        raise TournamentError(str(rate))
    return rate
