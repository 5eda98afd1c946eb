"""A run that tells nobody who is who.

It is built afresh from the figures that are named here, so whatever a run comes to hold later
stays out until it is added. A run keeps names in alphabetical order, so every order is made anew.
"""

import pandas as pd

from tournament.entrants.notices import Rejection
from tournament.messages.message import Message
from tournament.records.aliases import aliases
from tournament.records.frames import frame_of, rows_of
from tournament.records.results import Results
from tournament.records.rows import SavedEntrant, Standing
from tournament.records.table_rows import in_order_of

_DECIMALS = 12  # The last bits of a rate can show which side it was worked out from.


class CouldNotPlay(Message):
    """All that an anonymous run says of a rejection."""

    def text(self) -> str:
        return "it could not play."


def anonymised(run: Results, *, keep_decisions: bool = False) -> Results:
    """Return the run's figures under aliases.

    Decisions go by their digests, which are fingerprints, so keep them only to draw them.
    """
    alias_of = aliases(run)
    standings = _standings(run, alias_of)
    baseline = alias_of[run.baseline] if run.baseline else None
    in_order = standings.name.tolist()
    if baseline:
        in_order.append(baseline)
    entrants = {alias_of[entrant.name]: entrant for entrant in run.entrants}
    mistakes = {alias_of[name]: mistakes for name, mistakes in run.live_mistakes.items()}
    rejected = sorted(alias_of[rejection.name] for rejection in run.rejections)
    return Results(
        version=run.version,
        command="",
        rules=run.rules,
        seed=0,
        turn_limit=run.turn_limit,
        format=run.format,
        baseline=baseline,
        entrants=[_entrant(alias, entrants[alias], keep_decisions) for alias in in_order],
        standings=standings,
        pairings=_pairings(run.pairings, alias_of, in_order),
        rejections=[Rejection(alias, None, None, CouldNotPlay()) for alias in rejected],
        notices=[],
        decisions=run.decisions if keep_decisions else {},
        rank_by=run.rank_by,
        built_in=[alias for alias in in_order if alias in run.built_in],
        live_mistakes={alias: mistakes[alias] for alias in in_order if alias in mistakes},
        is_anonymous=True,
        tables=_tables(run.tables, alias_of, in_order),
    )


def _entrant(alias: str, entrant: SavedEntrant, keep_decisions: bool) -> SavedEntrant:
    return SavedEntrant(
        name=alias,
        sha256="",
        decisions=entrant.decisions if keep_decisions else None,
        why_live=None,
        decisions_for_two=entrant.decisions_for_two if keep_decisions else None,
    )


def _standings(run: Results, alias_of: dict[str, str]) -> pd.DataFrame:
    rows = [
        Standing(
            rank=row.rank,
            name=alias_of[row.name],
            file=None,
            description=row.description if row.name in run.built_in else "",
            win_rate=row.win_rate,
            margin=row.margin,
            simulated=row.simulated,
            vs_optimal=row.vs_optimal,
            first=row.first,
            second=row.second,
            pairings_won=row.pairings_won,
            pairings=row.pairings,
            live=row.live,
            rank_uncertain=row.rank_uncertain,
            vs_optimal_margin=row.vs_optimal_margin,
            previous_rank=row.previous_rank,
        )
        for row in rows_of(run.standings, Standing)
    ]
    rows.sort(key=lambda row: (row.rank, row.name))
    return frame_of(rows, Standing)


def _tables(tables: pd.DataFrame, alias_of: dict[str, str], in_order: list[str]) -> pd.DataFrame:
    if tables.empty:
        return tables
    hidden = tables.names.map(lambda names: [alias_of[name] for name in names])
    return in_order_of(tables.assign(names=hidden), in_order)


def _pairings(
    pairings: pd.DataFrame, alias_of: dict[str, str], in_order: list[str]
) -> pd.DataFrame:
    """Return the pairings in order of rank, each from the side of the one that ranks higher."""
    if pairings.empty:
        return pairings
    place_of = {alias: place for place, alias in enumerate(in_order)}
    from_a = pairings.assign(a=pairings.a.map(alias_of), b=pairings.b.map(alias_of))
    from_b = _from_the_other_side(from_a)
    a_is_higher = from_a.a.map(place_of) < from_a.b.map(place_of)
    from_higher = pd.DataFrame(
        {column: from_a[column].where(a_is_higher, from_b[column]) for column in from_b}
    )
    ordered = from_higher.sort_values(
        ["a", "b"], key=lambda names: names.map(place_of), ignore_index=True
    )
    return ordered.round({column: _DECIMALS for column in ordered if column != "margin"})


def _from_the_other_side(pairings: pd.DataFrame) -> pd.DataFrame:
    """Return the same pairings as `b` saw them. It moved first whenever `a` moved second."""
    games_second = pairings.games - pairings.games_first
    wins_second = pairings.wins - pairings.wins_first
    draws_second = pairings.draws - pairings.draws_first
    return pd.DataFrame(
        {
            "a": pairings.b,
            "b": pairings.a,
            "win_rate": 1 - pairings.win_rate,
            "margin": pairings.margin,
            "games": pairings.games,
            "wins": pairings.games - pairings.wins - pairings.draws,
            "draws": pairings.draws,
            "games_first": games_second,
            "wins_first": games_second - wins_second - draws_second,
            "draws_first": draws_second,
            "exact_first": 1 - pairings.exact_second,
            "exact_second": 1 - pairings.exact_first,
            "live_first": 1 - pairings.live_second,
            "live_second": 1 - pairings.live_first,
        }
    )
