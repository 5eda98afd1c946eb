import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from tournament.cli import options
from tournament.cli.interrupts import Interrupted
from tournament.entrants.settings import LIVE_GAMES, SOLVABLE_GAMES, Settings
from tournament.plugins.sources import as_shown
from tournament.support.console import say
from tournament.support.errors import UsageError

if TYPE_CHECKING:
    from tournament.runs.checkpoint import FolderCheckpoint


@click.command(short_help="Hold a tournament and print the standings.")
@click.argument("entrants", nargs=-1, metavar="[ENTRANT]...")
@click.option("--baseline", metavar="ENTRANT", help="Play each entrant against this one only.")
@options.games_option(
    f"Games per pairing.  [default: {SOLVABLE_GAMES:,}, or {LIVE_GAMES:,} if live]"
)
@click.option("--exact", is_flag=True, help="Simulate only what cannot be solved.")
@options.seed_option
@options.jobs_option
@options.matrix_option
@options.format_option
@options.results_option
@click.option("--no-save", is_flag=True, help="Do not save the run.")
@click.option(
    "--resume",
    is_flag=False,
    flag_value="",
    default=None,
    metavar="[RUN]",
    help="Finish an interrupted run.  [default: the latest]",
)
@click.option("--strict", is_flag=True, help="Exit with status 1 if any entrant is rejected.")
@click.option("--live", multiple=True, metavar="NAME", help="Play this entrant live, unsolved.")
@click.option("--cluster", metavar="ADDRESS", help="Play on the Dask scheduler at this address.")
@options.with_settings()
def run(
    entrants: tuple[str, ...],
    baseline: str | None,
    matrix: bool,
    form: str,
    results: Path,
    no_save: bool,
    resume: str | None,
    strict: bool,
    settings: Settings,
) -> int:
    """Hold a round robin and print the standings.

    An ENTRANT is a file, a folder, a .zip or a strategy's name, such as hold-at-22.
    ENTRANT:limit=23 sets a parameter. With no entrant, the built-ins, installed plugins and
    ./strategies play. A single strategy plays the built-ins.
    """
    if no_save and resume is not None:
        raise UsageError("--resume finishes a saved run, so it cannot go with --no-save.")
    from tournament.reports.standings import print_run
    from tournament.runs.checkpoint import FolderCheckpoint
    from tournament.runs.contest import hold, hold_and_save
    from tournament.runs.folders import unfinished_run

    if no_save:
        finished, folder = hold(entrants, baseline, settings), None
    else:
        if resume is None:
            checkpoint = FolderCheckpoint.new(results, entrants, baseline, settings)
        else:
            checkpoint = FolderCheckpoint.reopen(unfinished_run(results, resume))
            _refuse_other_choices(checkpoint, entrants, baseline, settings)
        try:
            finished = hold_and_save(checkpoint, settings.jobs, settings.cluster)
        except Interrupted as interruption:
            if checkpoint.has_begun:
                where = [] if results == Path("results") else ["--results", str(results)]
                command = shlex.join(["tournament", "run", *where, "--resume"])
                interruption.add_note(f"`{command}` finishes the run.")
            raise
        folder = Path(as_shown(checkpoint.folder))
    print_run(finished, form, matrix, folder)
    if folder:
        say(f"Saved in {folder}")
    return 1 if strict and finished.rejected else 0


def _refuse_other_choices(
    checkpoint: "FolderCheckpoint",
    entrants: tuple[str, ...],
    baseline: str | None,
    settings: Settings,
) -> None:
    """The first command may be repeated with --resume, but not changed."""

    def choices(entrants: object, baseline: object, settings: Settings) -> dict[str, object]:
        given = {"entrants": entrants, "baseline": baseline, "live": settings.live}
        return given | {flag[2:]: value for flag, value in settings.result_options().items()}

    first_entrants, first_baseline, first_settings = checkpoint.request()
    then = choices(sorted(first_entrants), first_baseline, first_settings)
    now = choices(sorted(entrants), baseline, settings)
    context = click.get_current_context()
    for name in then | now:
        was_given = context.get_parameter_source(name) is ParameterSource.COMMANDLINE
        if was_given and (name != "entrants" or entrants) and then.get(name) != now.get(name):
            what = "its entrants" if name == "entrants" else f"--{name}"
            raise UsageError(f"--resume finishes a run as it began, so it cannot change {what}.")
