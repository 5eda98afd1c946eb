"""`tournament run`, which plays a tournament, or finishes one that was interrupted."""

from collections.abc import Sequence
from contextlib import chdir
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tournament.cli import next_step, shared
from tournament.cli.help import Command
from tournament.cli.interrupts import Interrupted
from tournament.cli.options import with_options
from tournament.options.options import SOLVABLE_GAMES, Options
from tournament.submissions.sources import as_shown
from tournament.support.console import say
from tournament.support.errors import UsageError
from tournament.support.text import command_line
from tournament.support.usual_folders import results_folder

if TYPE_CHECKING:
    from tournament.records.folder_checkpoint import FolderCheckpoint
    from tournament.records.results import Results


@click.command(
    cls=Command,
    short_help="Play a tournament and print the standings.",
    everyday=["--baseline", "--matrix", "--seed", "--update"],
    examples={
        "Rank your strategies among the built-in ones": "tournament run",
        "Play three, and see who beats whom": "tournament run mine hold-at-20 optimal --matrix",
        "Play a class's work, as you downloaded it": (
            "tournament run submissions.zip --roster students.csv"
        ),
    },
)
@click.argument("entrants", nargs=-1, metavar="[ENTRANT]...")
@shared.baseline_option("Play each entrant against this one only.")
@click.option("--file", metavar="NAME", help="Enter only the files of this name or pattern.")
@click.option("--roster", metavar="FILE", help="A CSV of the students, which names the entrants.")
@shared.rank_by_option("win-rate")
@shared.games_option(
    f"Games for each pair or table of entrants.  [default: {SOLVABLE_GAMES:,}, or as many as "
    "--margin needs]"
)
@shared.margin_option
@click.option("--exact", is_flag=True, help="Play no games where the win rate can be calculated.")
@shared.seed_option
@shared.jobs_option
@shared.matrix_option
@shared.format_option
@shared.results_option
@click.option("--no-save", is_flag=True, help="Do not save the run.")
@click.option(
    "--resume",
    is_flag=False,
    flag_value="",
    default=None,
    metavar="[RUN]",
    help="Finish an interrupted run.  [default: the latest]",
)
@click.option(
    "--update", is_flag=True, help="Bring the latest run up to date, playing only what has changed."
)
@click.option("--strict", is_flag=True, help="Exit with status 1 if any entrant is rejected.")
@click.option(
    "--live",
    multiple=True,
    metavar="NAME",
    help="Measure this entrant by playing games, though its win rate could be calculated.",
)
@click.option("--cluster", metavar="ADDRESS", help="Play on the Dask scheduler at this address.")
@with_options(any_players=True)
def run(
    entrants: tuple[str, ...],
    baseline: str | None,
    matrix: bool,
    form: str,
    results: Path,
    no_save: bool,
    resume: str | None,
    update: bool,
    strict: bool,
    options: Options,
) -> int:
    """Play every strategy against every other, and print the standings.

    An ENTRANT is a strategy's name, such as hold-at-22, or a file, a folder or a .zip.
    ENTRANT:limit=23 sets a parameter.

    With no entrant, the built-ins, installed plugins and ./strategies play. A single strategy
    plays the built-ins.
    """
    if no_save and resume is not None:
        raise UsageError("--resume finishes a saved run, so it cannot go with --no-save.")
    if update and (no_save or resume is not None):
        other = "--no-save" if no_save else "--resume"
        raise UsageError(f"--update saves a new run, so it cannot go with {other}.")
    from tournament.reports.terminal import print_run
    from tournament.runs.latest_names import by_latest_names
    from tournament.runs.tournament import run_tournament

    if no_save:
        [*typed, opponent], options = by_latest_names([*entrants, baseline], results, options)
        finished = run_tournament(typed, opponent, options)
        print_run(finished, form, matrix, folder=None)
        next_step.after_run(finished, folder=None, has_typed_rules=True)
    else:
        if update:
            checkpoint = _checkpoint_of_update(results, entrants, baseline, options)
        else:
            checkpoint = _checkpoint(results, resume, entrants, baseline, options)
        finished = _play_and_save(checkpoint, options, _resume_command(results, strict))
        folder = _by_way_of(results, checkpoint.folder)
        print_run(finished, form, matrix, folder)
        say(f"Saved in {folder}")
        next_step.after_run(finished, folder, has_typed_rules=resume is None and not update)
    return shared.FAILED if strict and finished.rejected else shared.DONE


def _by_way_of(results: Path, folder: Path) -> Path:
    """Return the path to show for a run's folder. A resumed run may lie outside `results`."""
    if folder.parent.resolve() == results.resolve():
        folder = results / folder.name
    return Path(as_shown(folder))


def _checkpoint(
    results: Path,
    resume: str | None,
    entrants: Sequence[str],
    baseline: str | None,
    options: Options,
) -> "FolderCheckpoint":
    """Make the checkpoint of a new run, or reopen that of the run to resume."""
    from tournament.records.folder_checkpoint import FolderCheckpoint
    from tournament.records.folders import unfinished_run

    if resume is None:
        return FolderCheckpoint.new(results, entrants, baseline, options)
    checkpoint = FolderCheckpoint.reopen(unfinished_run(results, resume))
    refusal = "--resume finishes a run as it began, so it cannot change"
    began = checkpoint.request()
    if entrants and sorted(entrants) != sorted(began.entrants):
        raise UsageError(f"{refusal} its entrants.")
    _refuse_changes(refusal, _choices(began.baseline, began.options), _choices(baseline, options))
    return checkpoint


def _checkpoint_of_update(
    results: Path, entrants: Sequence[str], baseline: str | None, options: Options
) -> "FolderCheckpoint":
    from tournament.runs.update_request import planned_update

    checkpoint = planned_update(results, entrants)
    refusal = "--update keeps the latest run's options, so it cannot change"
    then = checkpoint.request()
    _refuse_changes(refusal, _choices(then.baseline, then.options), _choices(baseline, options))
    return checkpoint


def _choices(baseline: str | None, options: Options) -> dict[str, object]:
    """Return every option that decides a run's result, by the key of its flag."""
    return {
        "baseline": baseline,
        "live": options.live,
        **options.that_matter(),
    }


def _refuse_changes(refusal: str, then: dict[str, object], now: dict[str, object]) -> None:
    """Let the first command's options be repeated, in whole or in part, but not changed."""
    for key in then | now:
        if shared.was_typed(key.replace("-", "_")) and then.get(key) != now.get(key):
            raise UsageError(f"{refusal} --{key}.")


def _play_and_save(
    checkpoint: "FolderCheckpoint", options: Options, resume_command: str
) -> "Results":
    """Play the run. If it is interrupted, tell the user how to finish it."""
    from tournament.runs.tournament import run_and_save

    try:
        with chdir(checkpoint.working_folder):  # A run may be resumed from anywhere.
            return run_and_save(checkpoint, options.jobs, options.cluster)
    except Interrupted as interruption:
        if checkpoint.has_begun:
            interruption.advice = (f"`{resume_command}` finishes the run.",)
        raise


def _resume_command(results: Path, strict: bool) -> str:
    words = ["tournament", "run"]
    if results != results_folder():
        words += ["--results", str(results)]
    if strict:
        words.append("--strict")
    return command_line(*words, "--resume")
