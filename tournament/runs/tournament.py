"""One tournament from start to finish: find, examine, play, rank."""

from collections.abc import Sequence
from contextlib import ExitStack, chdir
from dataclasses import replace

import pandas as pd

from tournament.entrants.entrant import Entrant, Verdict
from tournament.entrants.examine import optimal_play, required
from tournament.entrants.find import find, find_one, with_built_ins
from tournament.entrants.lineup import Lineup
from tournament.entrants.naming import natural_order, told_apart
from tournament.entrants.notices import Notice, Rejection
from tournament.messages.live import NamedAsLive, TooSlowToTabulate
from tournament.messages.message import Message, Worded
from tournament.options.options import Options
from tournament.pig.rules import for_two, turn_limit
from tournament.processes.pool import Pool
from tournament.records.checkpoint import Checkpoint, FolderCheckpoint
from tournament.records.results import Results
from tournament.records.rows import LoadedWith, SavedEntrant
from tournament.records.saving import save
from tournament.runs.for_two import against_optimal
from tournament.runs.lookalikes import like_built_ins, twins
from tournament.runs.play import BaselineFailed, Outcome, Threads, Workers, play
from tournament.runs.schedule import Schedule
from tournament.runs.standings import over_pairings, ranked_by, standings_table
from tournament.runs.table_rates import TableRates
from tournament.runs.tables import play_tables
from tournament.runs.totals import Totals
from tournament.submissions.sources import spelling
from tournament.support.errors import TournamentError, UsageError, did_you_mean, flag
from tournament.support.text import command_line, counted
from tournament.support.version import __version__

MAX_NAMED = 10  # Pairings whose games were stopped.


class Rejected(TournamentError):
    """A failure that comes with a line for each entrant concerned."""

    def __init__(self, message: str, reasons: Sequence[object] = ()) -> None:
        super().__init__(message)
        for reason in reasons:
            self.add_note(str(reason))


def run_tournament(
    typed: Sequence[object],
    baseline: object | None,
    options: Options,
    checkpoint: Checkpoint | None = None,
) -> Results:
    """With a checkpoint, progress is kept, and earlier progress is used."""
    checkpoint = checkpoint or Checkpoint()
    with Pool(options.limits) as pool, ExitStack() as stack:
        workers: Workers = Threads(options, pool)
        if options.cluster:
            from tournament.runs.cluster import Cluster

            workers = stack.enter_context(Cluster(options, pool))
        found = find(typed, options, pool, began_with=checkpoint.files_entered)
        rival = [] if baseline is None else [find_one(baseline, options, pool, flag("baseline"))]
        checkpoint.begin([*found.sources, *(each.source for each in rival)])
        if rival:
            others = [each for each in found.entrants if each.identity != rival[0].identity]
            found = found._replace(entrants=others or found.entrants)  # Alone, it plays itself.
        elif 1 < len(found.entrants) < options.rules.players:
            raise UsageError(_too_few(len(found.entrants), options))
        examined: dict[object, Verdict | Rejection] = {}
        # A lone strategy plays the built-ins, even if it is alone because the others failed.
        for is_alone in (len(found.entrants) == 1 and not rival, True):
            found = with_built_ins(found, options, pool) if is_alone else found
            entrants = told_apart([*found.entrants, *rival])
            outcomes = _examined(entrants, examined, workers, options, checkpoint)
            opponent = required(outcomes.pop()) if rival else None
            run = _played(found, outcomes, opponent, pool, workers, options, checkpoint)
            if run:
                by_speed = [
                    e.name for e in run.entrants if e.why_live == TooSlowToTabulate().text()
                ]
                run = replace(run, command=_command(typed, baseline, by_speed, options))
                return _ranked(run, options.rank_by)
    raise Rejected("Only one entrant can play.")


def _ranked(run: Results, measure: str) -> Results:
    """A run that has been played is kept, even if it cannot be ranked as was asked."""
    if measure == "vs-optimal" and run.standings.vs_optimal.isna().all():
        notice = Notice("Vs optimal", None, Worded("no entrant has one, so ranks go by win rate."))
        return replace(run, notices=[*run.notices, notice])
    return ranked_by(run, measure)


def run_and_save(checkpoint: FolderCheckpoint, jobs: int | None, cluster: str | None) -> Results:
    """Play, or finish, the run that `checkpoint` describes. Where it runs may change each time."""
    typed, baseline, options = checkpoint.request()
    with checkpoint, chdir(checkpoint.working_folder):
        try:
            options = replace(options, jobs=jobs, cluster=cluster)
            run = run_tournament(typed, baseline, options, checkpoint)
        except (Rejected, BaselineFailed):  # Resuming would only fail in the same way.
            checkpoint.discard()
            raise
        save(run, checkpoint.folder)
    return run


def _examined(
    entrants: list[Entrant],
    examined: dict[object, Verdict | Rejection],
    workers: Workers,
    options: Options,
    checkpoint: Checkpoint,
) -> list[Verdict | Rejection]:
    """Adds to `examined`. What an interrupted run decided by timing is not decided again."""
    # A partial also goes by its function's name alone.
    names = {spelling(name) for each in entrants for name in _names_of(each)}
    for name in options.live:
        if spelling(name) not in names:
            hint = did_you_mean(name, names)
            raise UsageError(f"{flag('live')}: no entrant is named {name!r}.{hint}")
    because: dict[str, Message] = dict.fromkeys(map(spelling, options.live), NamedAsLive())
    because |= dict.fromkeys(map(spelling, checkpoint.live_by_speed), TooSlowToTabulate())
    keys = [(each.name, *each.identity) for each in entrants]
    new = {}
    for key, entrant in zip(keys, entrants, strict=True):
        if entrant.name in checkpoint.rejected:
            examined[key] = checkpoint.rejected[entrant.name]
        elif key not in examined:
            new[key] = (
                entrant,
                next(filter(None, (because.get(spelling(n)) for n in _names_of(entrant))), None),
            )
    examined.update(zip(new, workers.examined(list(new.values())), strict=True))
    return [examined[key] for key in keys]


def _names_of(entrant: Entrant) -> list[str]:
    return [entrant.name, *([entrant.strategy] if entrant.source.settings else [])]


def _played(
    found: Lineup,
    outcomes: list[Verdict | Rejection],
    baseline: Verdict | None,
    pool: Pool,
    workers: Workers,
    options: Options,
    checkpoint: Checkpoint,
) -> Results | None:
    """None if only one entrant is left, and has nobody to play."""
    verdicts = [each for each in outcomes if isinstance(each, Verdict)]
    verdicts.sort(key=lambda each: natural_order(each.name))
    settled = found.settled(path for each in verdicts for path in each.helpers)
    entered = {each.identity for each in settled.entrants}
    rejected = [
        outcome
        for entrant, outcome in zip(found.entrants, outcomes, strict=True)
        if isinstance(outcome, Rejection) and entrant.identity in entered
    ]
    outcome, warnings, optimal = Outcome(verdicts, [], {}, {}, {}), settled.notices, None
    rules, rates = options.rules, None
    if len(verdicts) + bool(baseline) > 1:
        try:
            optimal = optimal_play(for_two(rules))
        except TournamentError as error:
            if options.rank_by == "vs-optimal":
                raise UsageError(f"{flag('rank-by')} vs-optimal: {error}") from None
            warnings = [Notice("Vs optimal", None, Worded(str(error))), *warnings]

        def resume(players: Sequence[Verdict], failed: Sequence[Rejection] = ()) -> Totals | None:
            return checkpoint.resume(players, [*rejected, *failed])

        if rules.players == 2:
            schedule = Schedule(verdicts, baseline, optimal, options)
            outcome = play(schedule, workers, resume(schedule.players), checkpoint.keep)
        else:
            lasted, failed, rates = play_tables(
                verdicts, baseline, workers, options, resume, checkpoint.keep
            )
            outcome = outcome._replace(lasted=lasted, failed=failed)
    rejected = sorted([*rejected, *outcome.failed], key=lambda each: natural_order(each.name))
    if not outcome.lasted:
        raise Rejected("No entrant can play.", [*rejected, *warnings])
    if len(outcome.lasted) == 1 and not baseline:
        return None
    if len(outcome.lasted) < rules.players and not baseline:
        raise Rejected(_too_few(len(outcome.lasted), options), rejected)
    players = [*outcome.lasted, *filter(None, [baseline])]
    in_pairs = against_optimal(outcome.lasted, optimal, options, pool) if rates else outcome
    pairings, yardstick = pd.DataFrame(in_pairs.pairings), pd.DataFrame(in_pairs.yardstick)
    figures = rates.figures() if rates else over_pairings(pairings, players)
    keys_for_two = {each.name: each.key for each in in_pairs.lasted if rates and each.tabulated}
    by_name = {each.name: each.entrant for each in players}
    warnings += [notice for each in players for notice in each.notices]
    warnings += twins(outcome.lasted)
    yardsticks = list(filter(None, [optimal, baseline]))
    warnings += like_built_ins(outcome.lasted, yardsticks, options, pool)
    warnings += [
        by_name[name].notice(Worded(text)) for name, text in _endless(pairings, turn_limit(rules))
    ]
    if rates:
        warnings += _at_tables(rates, in_pairs.failed, by_name, turn_limit(rules))
    run = Results(
        version=__version__,
        command="",
        rules=rules,
        seed=options.seed,
        turn_limit=turn_limit(rules),
        baseline=baseline.name if baseline else None,
        entrants=[
            SavedEntrant(
                e.name,
                e.entrant.source.sha256,
                e.key if e.tabulated else None,
                e.why_live,
                keys_for_two.get(e.name),
                owner=e.entrant.student.key if e.entrant.student else None,
            )
            for e in players
        ],
        standings=standings_table(figures, yardstick, outcome.lasted),
        pairings=pairings,
        rejections=rejected,
        notices=warnings,
        missing=found.missing,
        decisions={
            e.key: e.tabulated.decisions for e in (*players, *in_pairs.lasted) if e.tabulated
        },
        built_in=[each.name for each in players if each.entrant.source.is_built_in],
        live_mistakes=in_pairs.mistakes,
        loaded_with=LoadedWith(
            entry=str(options.entry) if options.entry else None,
            sandbox=options.sandbox,
            classpath=options.classpath,
        ),
    )
    return replace(run, tables=rates.tables(list(by_name))) if rates else run


def _too_few(entrants: int, options: Options) -> str:
    seats = options.rules.players
    return (
        f"A table of {seats} players needs {seats} entrants, and only {entrants} can play. "
        f"Enter more, lower {flag('players')}, or fill the other seats with {flag('baseline')}."
    )


def _at_tables(
    rates: TableRates, failed_for_two: list[Rejection], by_name: dict[str, Entrant], limit: int
) -> list[Notice]:
    warnings = [
        by_name[each.name].notice(
            Worded(
                'has no "Vs optimal", since it cannot play a game for two: '
                + (f"line {each.line}: " if each.line else "")
                + each.reason,
                "for two",
            ),
        )
        for each in failed_for_two
    ]
    return warnings + [
        by_name[name].notice(
            Worded(
                f"{stopped:,} of its {games:,} games were stopped at the limit of {limit:,} turns, "
                "and are shared out. An exact win rate has no such limit.",
                "shared out",
            ),
        )
        for name, (stopped, games) in rates.stopped().items()
    ]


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
    typed: Sequence[object], baseline: object | None, by_speed: list[str], options: Options
) -> str:
    words = ["tournament", *(word for file in options.plugins for word in ("--plugin", file))]
    words += ["run", *map(str, typed)]
    if baseline is not None:
        words += ["--baseline", str(baseline)]
    # A choice that was made by measuring speed is written out, so that it repeats.
    for name in dict.fromkeys([*options.live, *by_speed]):
        words += ["--live", name]
    for name, value in options.that_matter().items():
        words += [f"--{name}"] if value is True else [f"--{name}", str(value).removesuffix(".0")]
    return command_line(*words)
