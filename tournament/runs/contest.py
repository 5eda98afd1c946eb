"""One tournament from start to finish."""

import shlex
from collections.abc import Sequence
from contextlib import ExitStack, chdir
from dataclasses import replace

import pandas as pd

from tournament.engine.exact import exact_rates
from tournament.engine.optimal import solve
from tournament.entrants.entrant import Notice, Solvable
from tournament.entrants.settings import Settings
from tournament.entrants.venue import Venue
from tournament.pig.rules import turn_limit
from tournament.runs.checkpoint import Checkpoint, FolderCheckpoint
from tournament.runs.field import Field, Registration
from tournament.runs.playing import BaselineFailed, play
from tournament.runs.run import Entered, Run
from tournament.runs.saving import save
from tournament.runs.standings import standings_table
from tournament.support.errors import TournamentError
from tournament.support.text import counted, listed
from tournament.support.version import __version__

MAX_NAMED = 10  # Pairings whose games were stopped.


class Rejected(TournamentError):
    """A failure that comes with a line for each entrant concerned."""

    def __init__(self, message: str, reasons: Sequence[object] = ()) -> None:
        super().__init__(message)
        for reason in reasons:
            self.add_note(str(reason))


def hold(
    entrants: Sequence[object],
    baseline: object | None,
    settings: Settings,
    checkpoint: Checkpoint | None = None,
) -> Run:
    """Hold a tournament. With a checkpoint, progress is kept, and earlier progress is used."""
    checkpoint = checkpoint or Checkpoint()
    with Venue(settings) as venue, ExitStack() as cleanup:
        registration = Registration(
            venue, entrants, baseline, checkpoint.files_entered, checkpoint.verdicts
        )
        if settings.cluster:
            from tournament.runs.cluster import Cluster

            cluster = cleanup.enter_context(Cluster(settings))
        checkpoint.begin(registration.sources)
        # A lone strategy plays the built-ins, even if it is alone because the others failed.
        for with_built_ins in (False, True):
            field = registration.field(with_built_ins=with_built_ins)
            if len(field.players) > 1:
                execute = cluster.executor(field) if settings.cluster else None
                field, pairings = play(
                    field, venue, execute, checkpoint.resume(field), checkpoint.keep
                )
            if not field.entrants:
                raise Rejected("No entrant can play.", [*field.rejected, *field.notices])
            if len(field.players) > 1:
                break
        return _conclude(
            field, pd.DataFrame(pairings), venue, _command(entrants, baseline, field, settings)
        )


def hold_and_save(checkpoint: FolderCheckpoint, jobs: int | None, cluster: str | None) -> Run:
    """Hold, or finish, the run that `checkpoint` describes. Where it runs may change each time."""
    entrants, baseline, settings = checkpoint.request()
    with checkpoint, chdir(checkpoint.working_folder):
        try:
            run = hold(
                entrants, baseline, replace(settings, jobs=jobs, cluster=cluster), checkpoint
            )
        except (Rejected, BaselineFailed):  # Resuming would only fail in the same way.
            checkpoint.discard()
            raise
        save(run, checkpoint.folder)
    return run


def _conclude(field: Field, pairings: pd.DataFrame, venue: Venue, command: str) -> Run:
    settings, rules = venue.settings, venue.settings.rules
    vs_optimal, warnings = _against_optimal(field, venue)
    keys = {each.name: each.key for each in field.players}
    standings, twins = standings_table(pairings, field.entrants, keys, vs_optimal)
    by_name = {each.name: each.candidate for each in field.players}
    warnings += field.notices
    warnings += [each.candidate.notice(text) for each in field.players for text in each.warnings]
    warnings += [
        by_name[first].notice(f"plays identically to {listed(others)}, so they share a rank.")
        for first, *others in twins
    ]
    warnings += [by_name[name].notice(text) for name, text in _endless(pairings, turn_limit(rules))]
    return Run(
        version=__version__,
        command=command,
        rules=rules,
        seed=settings.seed,
        turn_limit=turn_limit(rules),
        baseline=field.baseline.name if field.baseline else None,
        entrants=[
            Entered(
                each.name,
                each.candidate.source.sha256,
                each.key if each.solvable else None,
                each.why_live or None,
            )
            for each in field.players
        ],
        standings=standings,
        pairings=pairings,
        rejected=list(field.rejected),
        warnings=warnings,
        decisions={each.key: each.solvable.decisions for each in field.players if each.solvable},
    )


def _against_optimal(field: Field, venue: Venue) -> tuple[dict[str, float], list[Notice]]:
    rules = venue.settings.rules
    solvable = {each.name: each.solvable for each in field.entrants if each.solvable}
    if not solvable:
        return {}, []
    try:
        optimal = solve(rules).table
    except TournamentError as error:
        return {}, [Notice("Vs optimal", None, str(error))]

    def rate(strategy: Solvable) -> float:
        return sum(exact_rates(strategy.table, optimal, rules)) / 2

    rates = venue.map(rate, list(solvable.values()), "Measuring against optimal play")
    return dict(zip(solvable, rates, strict=True)), []


def _endless(pairings: pd.DataFrame, limit: int) -> list[tuple[str, str]]:
    """A warning for each pairing in which games were stopped, or for the first few of many."""
    stopped = pairings[pairings.draws > 0]
    warnings = [
        (
            row["a"],
            f"against {row['b']}, {row['draws']:,} of {row['games']:,} games were stopped at the "
            f"limit of {limit:,} turns, and count half."
            + ("" if row["margin"] else " The exact win rate has no such limit."),
        )
        for row in stopped[:MAX_NAMED].to_dict("records")
    ]
    if len(stopped) > MAX_NAMED:
        name, text = warnings.pop()
        more = counted(len(stopped) - MAX_NAMED, "more pairing")
        warnings.append((name, f"{text} So were games in {more}: see `draws` in the JSON."))
    return warnings


def _command(
    entrants: Sequence[object], baseline: object | None, field: Field, settings: Settings
) -> str:
    words = ["tournament", *(word for file in settings.plugins for word in ("--plugin", file))]
    words += ["run", *map(str, entrants)]
    if baseline is not None:
        words += ["--baseline", str(baseline)]
    # A choice that was made by measuring speed is written out, so that it repeats.
    by_speed = [each.name for each in field.players if each.chosen_live_by_speed]
    words += [
        word for name in dict.fromkeys([*settings.live, *by_speed]) for word in ("--live", name)
    ]
    for flag, value in settings.result_options().items():
        words += [flag] if value is True else [flag, str(value).removesuffix(".0")]
    return shlex.join(words)
