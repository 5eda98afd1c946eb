"""Turns all that was played into the run's Results: its standings, warnings and command."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from tournament.entrants.entrant import Verdict
from tournament.entrants.notices import Notice
from tournament.entrants.parameters import join_parameters
from tournament.messages.run_warnings import (
    CannotPlayForTwo,
    RankedByWinRateInstead,
    StoppedInAll,
    StoppedInPairing,
)
from tournament.options.options import Options, as_flags
from tournament.pig.decisions import Decisions
from tournament.pig.rules import has_last_turns, turn_limit
from tournament.processes.pool import Pool
from tournament.records.archive import format_for
from tournament.records.hashes import Hashes
from tournament.records.results import Results
from tournament.records.rows import LoadedWith, SavedEntrant
from tournament.runs.admission import Field
from tournament.runs.lookalikes import like_built_ins, twins
from tournament.runs.pairing_rates import PairingsOutcome
from tournament.runs.solver_use import file_that_uses_solver
from tournament.runs.standings import over_pairings, ranked_by, standings_of
from tournament.runs.table_rates import TableRates
from tournament.support.text import command_line
from tournament.support.usual_folders import FILES_WITH_THE_SEED
from tournament.support.version import __version__

VS_OPTIMAL = "Vs optimal"  # A warning about that column has this in place of an entrant's name.
MAX_STOPPED_PAIRINGS = 10  # Only so many get a warning of their own.


class Outcome(NamedTuple):
    """All that came of a run's games, before anybody is ranked."""

    field: Field  # Those who lasted to the end.
    optimal: Verdict | None
    for_two: PairingsOutcome  # In a run with more players, these are only against optimal play.
    tables: TableRates | None
    helpers: dict[str, Hashes]  # By the entrant's file, as they were when play began.


def results_of(outcome: Outcome, command: str, options: Options, pool: Pool) -> Results:
    field = outcome.field
    pairings = pd.DataFrame(outcome.for_two.pairings)
    decisions = _decisions_by_digest([*field.players, *outcome.for_two.lasted])
    results = Results(
        version=__version__,
        command=command,
        rules=options.rules,
        seed=options.seed,
        turn_limit=turn_limit(options.rules),
        baseline=field.baseline.name if field.baseline else None,
        entrants=_saved_entrants(outcome),
        standings=_standings(outcome, pairings),
        pairings=pairings.drop(columns="stopped"),
        rejections=field.rejected,
        notices=_notices(outcome, pairings, options, pool),
        missing=field.missing,
        decisions=decisions,
        format=format_for(options.rules, decisions.values()),
        built_in=[player.name for player in field.players if player.entrant.source.is_built_in],
        live_mistakes=outcome.for_two.mistakes,
        loaded_with=LoadedWith(
            entry=str(options.entry) if options.entry else None,
            sandbox=options.sandbox,
            classpath=options.classpath,
        ),
        private=_hidden_files(options),
    )
    if outcome.tables:
        names = [player.name for player in field.players]
        results = replace(results, tables=outcome.tables.tables(names))
    return _ranked_as_asked(results, options.rank_by)


def _hidden_files(options: Options) -> list[str]:
    """List the files that only this run's options hid. An update must hide them too."""
    always_hidden = (*FILES_WITH_THE_SEED, options.roster)
    return [file for file in options.private if options.sandbox and file not in always_hidden]


def command_to_repeat(
    typed: Sequence[object], baseline: object | None, field: Field, options: Options
) -> str:
    """Write the command that gives this run again, with every option that can change it."""
    words = ["tournament"]
    for plugin in options.plugins:
        words += ["--plugin", plugin]
    words += ["run", *map(str, typed)]
    if baseline is not None:
        words += ["--baseline", str(baseline)]
    # A choice that was made by measuring speed is written out, so that it repeats.
    too_slow = [player.name for player in field.players if player.is_live_by_speed]
    for name in dict.fromkeys([*options.live, *too_slow]):
        words += ["--live", name]
    return command_line(*words, *as_flags(options.for_a_command()))


def _standings(outcome: Outcome, pairings: pd.DataFrame) -> pd.DataFrame:
    field = outcome.field
    if outcome.tables:
        figures = outcome.tables.figures()
    else:
        figures = over_pairings(pairings, {player.name: player.key for player in field.players})
    return standings_of(field.entrants, figures, pd.DataFrame(outcome.for_two.against_optimal))


def _ranked_as_asked(results: Results, measure: str) -> Results:
    """A run that has been played is kept, even if it cannot be ranked as was asked."""
    if measure == "vs-optimal" and results.standings.vs_optimal.isna().all():
        notice = Notice(VS_OPTIMAL, None, RankedByWinRateInstead())
        return replace(results, notices=[*results.notices, notice])
    return ranked_by(results, measure)


def _saved_entrants(outcome: Outcome) -> list[SavedEntrant]:
    digests_for_two = {}
    if outcome.tables:
        digests_for_two = {player.name: _digest(player) for player in outcome.for_two.lasted}
    saved = []
    for player in outcome.field.players:
        helpers = outcome.helpers.get(player.entrant.source.file or "")
        saved.append(_saved(player, digests_for_two.get(player.name), helpers))
    return saved


def _saved(player: Verdict, digest_for_two: str | None, helpers: Hashes | None) -> SavedEntrant:
    student = player.entrant.student
    strategy = join_parameters(player.entrant.strategy, player.entrant.parameters)
    return SavedEntrant(
        name=player.name,
        sha256=player.entrant.source.sha256,
        decisions=_digest(player),
        why_live=player.why_live,
        decisions_for_two=digest_for_two,
        owner=student.key if student else None,
        feedback_prefix=student.feedback_prefix if student else "",
        other_ids=student.other_ids if student else (),
        id_is_internal=student.id_is_internal if student else False,
        solver_in=file_that_uses_solver(player),
        strategy=None if strategy == player.name else strategy,
        helpers=helpers,
        classpath_sha256=player.entrant.classpath_sha256,
        is_live_by_speed=player.is_live_by_speed,
    )


def _digest(player: Verdict) -> str | None:
    return player.key if player.tabulated else None


def _decisions_by_digest(players: Sequence[Verdict]) -> dict[str, Decisions]:
    return {player.key: player.tabulated.decisions for player in players if player.tabulated}


def _notices(
    outcome: Outcome, pairings: pd.DataFrame, options: Options, pool: Pool
) -> list[Notice]:
    field = outcome.field
    players = {player.name: player for player in field.players}
    opponents = [player for player in (outcome.optimal, field.baseline) if player]
    limit = turn_limit(options.rules)

    notices = list(field.notices)
    for player in field.players:
        notices += player.notices
    notices += twins(field.entrants)
    notices += like_built_ins(field.entrants, opponents, options, pool)
    if has_last_turns(options.rules):  # Ties are draws too, so a saved run has no other count.
        notices += stopped_by_entrant(pairings, players, limit)
    else:
        notices += stopped_in_pairings(pairings, players, limit)
    if outcome.tables:
        for rejection in outcome.for_two.failed:
            cannot_play = CannotPlayForTwo(rejection.cause, rejection.line)
            notices.append(players[rejection.name].entrant.notice(cannot_play))
        for name, stopped, games in outcome.tables.stopped_games():
            notices.append(players[name].entrant.notice(StoppedInAll(stopped, games, limit)))
    return notices


def stopped_by_entrant(
    pairings: pd.DataFrame, players: dict[str, Verdict], limit: int
) -> list[Notice]:
    """Warn each entrant that had games stopped, on either side of a pairing."""
    sides = pairings.melt(id_vars=["stopped", "games"], value_vars=["a", "b"], value_name="name")
    totals = sides.groupby("name", as_index=False)[["stopped", "games"]].sum()
    return [
        players[row["name"]].entrant.notice(StoppedInAll(row["stopped"], row["games"], limit))
        for row in totals[totals.stopped > 0].to_dict("records")
    ]


def stopped_in_pairings(
    pairings: pd.DataFrame, players: dict[str, Verdict], limit: int
) -> list[Notice]:
    """Warn of each pairing with stopped games. If there are many, the last counts the rest."""
    stopped = pairings[pairings.stopped > 0]
    named = stopped[:MAX_STOPPED_PAIRINGS].to_dict("records")
    notices = []
    for row in named:
        warning = StoppedInPairing(
            opponent=row["b"],
            opponent_is_built_in=players[row["b"]].entrant.source.is_built_in,
            stopped=row["stopped"],
            games=row["games"],
            turn_limit=limit,
            is_exact=row["margin"] == 0,
            more_pairings=len(stopped) - len(named) if row is named[-1] else 0,
        )
        notices.append(players[row["a"]].entrant.notice(warning))
    return notices
