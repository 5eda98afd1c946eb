"""A run that tells nobody who is who.

It is built afresh from the figures that are named here, so whatever a run comes to hold later
stays out until it is added. Names are kept in alphabetical order, so every order is made anew too.
"""

import pandas as pd

from tournament.entrants.notices import Rejection
from tournament.messages.message import Worded
from tournament.records.aliases import aliases
from tournament.records.results import Results, SavedEntrant
from tournament.records.table_rows import in_order_of

_STANDINGS = """rank name file description win_rate margin simulated vs_optimal first second
    pairings_won pairings live rank_uncertain vs_optimal_margin student""".split()  # noqa: SIM905
_REASON = "it could not play."
_DECIMALS = 12  # The last bits of a rate can show which side it was worked out from.


def anonymised(run: Results, *, keep_decisions: bool = False) -> Results:
    """Decisions go by their digests, which are fingerprints: keep them only to draw them."""
    alias = aliases(run)
    standings = _standings(run, alias)
    baseline = alias[run.baseline] if run.baseline else None
    places = {name: n for n, name in enumerate([*standings.name, *filter(None, [baseline])])}
    entrants = {name: SavedEntrant(name, "", None, None) for name in places}
    for each in run.entrants if keep_decisions else ():
        name = alias[each.name]
        entrants[name] = SavedEntrant(name, "", each.decisions, None, each.decisions_for_two)
    mistakes = {alias[name]: found for name, found in run.live_mistakes.items()}
    return Results(
        version=run.version,
        command="",
        rules=run.rules,
        seed=0,
        turn_limit=run.turn_limit,
        baseline=baseline,
        entrants=list(entrants.values()),
        standings=standings,
        pairings=_pairings(run.pairings, alias, places) if len(run.pairings) else run.pairings,
        rejections=[
            Rejection(name, None, None, Worded(_REASON))
            for name in sorted(alias[e.name] for e in run.rejections)
        ],
        notices=[],
        decisions=run.decisions if keep_decisions else {},
        rank_by=run.rank_by,
        built_in=[name for name in places if name in run.built_in],
        live_mistakes={name: mistakes[name] for name in places if name in mistakes},
        is_anonymous=True,
        tables=_tables(run.tables, alias, list(places)) if len(run.tables) else run.tables,
    )


def _standings(run: Results, alias: dict[str, str]) -> pd.DataFrame:
    rows = run.standings
    nothing = pd.Series([None] * len(rows), rows.index, object)
    hidden = rows.assign(
        name=rows.name.map(alias),
        file=nothing,
        description=rows.description.where(rows.name.isin(run.built_in), ""),
        student=nothing,
    )
    kept = [column for column in _STANDINGS if column in rows]
    return hidden[kept].sort_values(["rank", "name"], ignore_index=True)


def _tables(tables: pd.DataFrame, alias: dict[str, str], ranked: list[str]) -> pd.DataFrame:
    hidden = tables.names.map(lambda names: [alias[name] for name in names])
    return in_order_of(tables.assign(names=hidden), ranked)


def _pairings(pairings: pd.DataFrame, alias: dict[str, str], at: dict[str, int]) -> pd.DataFrame:
    """In order of rank, each from the side of the one that ranks higher."""
    p = pairings.assign(a=pairings.a.map(alias), b=pairings.b.map(alias))
    games_second, draws_second = p.games - p.games_first, p.draws - p.draws_first
    from_b = {
        "a": p.b,
        "b": p.a,
        "win_rate": 1 - p.win_rate,
        "margin": p.margin,
        "games": p.games,
        "wins": p.games - p.wins - p.draws,
        "draws": p.draws,
        "games_first": games_second,
        "wins_first": games_second - (p.wins - p.wins_first) - draws_second,
        "draws_first": draws_second,
        "exact_first": 1 - p.exact_second,
        "exact_second": 1 - p.exact_first,
    }
    if "live_first" in p:
        from_b |= {"live_first": 1 - p.live_second, "live_second": 1 - p.live_first}
    a_is_higher = p.a.map(at) < p.b.map(at)
    turned = pd.DataFrame({key: p[key].where(a_is_higher, other) for key, other in from_b.items()})
    ordered = turned.sort_values(["a", "b"], key=lambda names: names.map(at), ignore_index=True)
    return ordered.round(dict.fromkeys(from_b.keys() - {"margin"}, _DECIMALS))
