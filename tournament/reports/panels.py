"""What a page says about one entrant: how it plays, whom it played, and what to change."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from types import MappingProxyType
from typing import NamedTuple

from tournament.analysis.advice import Advice
from tournament.analysis.explanation import explain_tables
from tournament.analysis.habits import Habits
from tournament.engine.mistakes import Mistake, cost_text, in_full, worth_a_sentence
from tournament.engine.optimal import solve
from tournament.engine.tabulated import Tabulated
from tournament.pig.rules import for_two, has_last_turns
from tournament.records.frames import rows_of
from tournament.records.results import Results, digests_for_two, is_sample
from tournament.records.rows import TableResult
from tournament.reports.maps import HoldMaps
from tournament.support.console import progress
from tournament.support.errors import TournamentError

TABLES_AT_EACH_END = 5
MAX_TWINS_NAMED = 5

Tips = Mapping[str, Advice]  # By the entrant's name.
NO_TIPS: Tips = MappingProxyType({})


class Play(NamedTuple):
    """How an entrant plays, as far as the run can tell."""

    mistakes: list[Mistake] | None = None  # None if they are not known.
    habits: Habits | None = None
    map: str | None = None
    is_mixed: bool = False  # Whether the scores and the turn total leave some choice open.
    advice: Advice | None = None  # Its tips, if they were asked for.

    @property
    def largest_mistakes(self) -> list[Mistake]:
        mistakes = self.mistakes or []
        return mistakes[: worth_a_sentence(mistakes)]

    @property
    def smaller_mistakes(self) -> list[Mistake]:
        return (self.mistakes or [])[len(self.largest_mistakes) :]

    @staticmethod
    def cost_of(mistakes: list[Mistake]) -> str:
        return cost_text(sum(mistake.cost for mistake in mistakes))


class Plays:
    """How a run's entrants play. Nothing is known if optimal play cannot be worked out."""

    def __init__(self, run: Results, names_to_analyse: Collection[str], tips: Tips) -> None:
        self._tips = tips
        self.maps = _hold_maps(run)
        self._by_name: dict[str, Play] = {}
        if self.maps:
            optimal = solve(run.rules).policy
            for name, mistakes in run.live_mistakes.items():
                self._by_name[name] = Play(in_full(mistakes, optimal))
            self._by_name |= _analysed(run, names_to_analyse, self.maps)

    def of(self, name: str) -> Play:
        return self._by_name.get(name, Play())._replace(advice=self._tips.get(name))


def renamed(tips: Tips, saved: Results, shown: Results) -> Tips:
    """Put each entrant's tips under the name that a page shows, which may be a shorter path."""
    pairs = zip(saved.names, shown.names, strict=True)
    return {name: tips[saved_name] for saved_name, name in pairs if saved_name in tips}


def _hold_maps(run: Results) -> HoldMaps | None:
    try:
        return HoldMaps(solve(run.rules).everywhere, is_partial=run.format > 1)
    except TournamentError:
        return None


def _analysed(run: Results, names: Collection[str], maps: HoldMaps) -> dict[str, Play]:
    """Analyse those of the entrants whose decisions are known, and equal decisions only once."""
    digests = {
        name: digest for name, digest in digests_for_two(run).items() if digest and name in names
    }
    distinct = set(digests.values())
    plays = {}
    with progress("Explaining", len(distinct), delay=1) as advance:
        for digest in distinct:
            decisions = run.decisions[digest]
            explanation = explain_tables(Tabulated(decisions, for_two(run.rules)))
            plays[digest] = Play(
                explanation.mistakes,
                explanation.habits,
                maps.of(decisions),
                is_mixed=any(decisions.chances),
            )
            advance(1)
    return {name: plays[digest] for name, digest in digests.items()}


class AtATable(NamedTuple):
    """How an entrant did at one table of three or more players."""

    win_rate: float
    margin: float
    opponents: list[str]


class TablesPlayed(NamedTuple):
    """All the tables at which an entrant sat."""

    total: int
    shown: list[AtATable]  # Best first. Of many, the best and the worst; of a sample, none.


def tables_played(run: Results) -> dict[str, TablesPlayed]:
    """Return each entrant's tables by name. A run for two has none."""
    outcomes: defaultdict[str, list[AtATable]] = defaultdict(list)
    for table in rows_of(run.tables, TableResult):
        for side, name in enumerate(table.names):
            opponents = table.names[:side] + table.names[side + 1 :]
            outcomes[name].append(AtATable(table.win_rates[side], table.margins[side], opponents))
    if is_sample(run):  # One sampled table has too few games to be worth a look.
        return {name: TablesPlayed(len(tables), []) for name, tables in outcomes.items()}
    return {
        name: TablesPlayed(len(tables), _best_and_worst(tables))
        for name, tables in outcomes.items()
    }


def _best_and_worst(tables: list[AtATable]) -> list[AtATable]:
    best_first = sorted(tables, reverse=True)
    if len(best_first) <= 2 * TABLES_AT_EACH_END:
        return best_first
    return best_first[:TABLES_AT_EACH_END] + best_first[-TABLES_AT_EACH_END:]


class Twins(NamedTuple):
    """The other entrants that play exactly as one does."""

    named: list[str]
    unnamed: int  # How many more there are. Never one, which could as well be named.


def twins_in(run: Results) -> dict[str, Twins]:
    """Return the twins of each ranked entrant that has any, in order of rank."""
    digests = {entrant.name: entrant.decisions for entrant in run.entrants}
    groups: defaultdict[str, list[str]] = defaultdict(list)
    for name in run.standings.name:
        if digest := digests[name]:
            groups[digest].append(name)
    return {
        name: _twins_of(name, group)
        for group in groups.values()
        if len(group) > 1
        for name in group
    }


def _twins_of(name: str, group: list[str]) -> Twins:
    others = [other for other in group if other != name]
    if len(others) <= MAX_TWINS_NAMED:
        return Twins(others, unnamed=0)
    named = others[: MAX_TWINS_NAMED - 1]
    return Twins(named, unnamed=len(others) - len(named))


def games_stopped(run: Results) -> Counter[str]:
    """Count, by name, the games of pairings that were stopped at the turn limit."""
    stopped: Counter[str] = Counter()
    if has_last_turns(run.rules):  # Its draws include ties, so only the run's warnings can tell.
        return stopped
    with_draws = run.pairings[run.pairings.draws > 0]
    for a, b, draws in zip(with_draws.a, with_draws.b, with_draws.draws, strict=True):
        stopped[a] += draws
        stopped[b] += draws
    return stopped
