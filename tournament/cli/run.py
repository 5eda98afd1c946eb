from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from tournament.cli import shared
from tournament.cli.interrupts import Interrupted
from tournament.options.options import SOLVABLE_GAMES, Options
from tournament.submissions.sources import as_shown
from tournament.support.console import say
from tournament.support.errors import UsageError
from tournament.support.text import command_line

if TYPE_CHECKING:
    from tournament.records.checkpoint import FolderCheckpoint


@click.command(short_help="Play a tournament and print the standings.")
@click.argument("entrants", nargs=-1, metavar="[ENTRANT]...")
@click.option("--baseline", metavar="ENTRANT", help="Play each entrant against this one only.")
@click.option("--file", metavar="NAME", help="Enter only the files of this name or pattern.")
@click.option("--roster", metavar="FILE", help="A CSV of the students, which names the entrants.")
@shared.rank_by_option("win-rate")
@shared.games_option(
    f"Games per pairing or table.  [default: {SOLVABLE_GAMES:,}, or by --margin if live]"
)
@shared.margin_option
@click.option("--exact", is_flag=True, help="Simulate only what cannot be solved.")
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
@click.option("--strict", is_flag=True, help="Exit with status 1 if any entrant is rejected.")
@click.option("--live", multiple=True, metavar="NAME", help="Play this entrant live, unsolved.")
@click.option("--cluster", metavar="ADDRESS", help="Play on the Dask scheduler at this address.")
@shared.with_options(any_players=True)
def run(
    entrants: tuple[str, ...],
    baseline: str | None,
    matrix: bool,
    form: str,
    results: Path,
    no_save: bool,
    resume: str | None,
    strict: bool,
    options: Options,
) -> int:
    """Play a round robin and print the standings.

    An ENTRANT is a file, a folder, a .zip or a strategy's name, such as hold-at-22.
    ENTRANT:limit=23 sets a parameter. With no entrant, the built-ins, installed plugins and
    ./strategies play. A single strategy plays the built-ins.
    """
    if no_save and resume is not None:
        raise UsageError("--resume finishes a saved run, so it cannot go with --no-save.")
    from tournament.records.checkpoint import FolderCheckpoint
    from tournament.records.folders import unfinished_run
    from tournament.reports.terminal import print_run
    from tournament.runs.tournament import run_and_save, run_tournament

    if no_save:
        finished, folder = run_tournament(entrants, baseline, options), None
    else:
        if resume is None:
            checkpoint = FolderCheckpoint.new(results, entrants, baseline, options)
        else:
            checkpoint = FolderCheckpoint.reopen(unfinished_run(results, resume))
            _refuse_other_choices(checkpoint, entrants, baseline, options)
        try:
            finished = run_and_save(checkpoint, options.jobs, options.cluster)
        except Interrupted as interruption:
            if checkpoint.has_begun:
                where = [] if results == Path("results") else ["--results", str(results)]
                command = command_line(
                    "tournament", "run", *where, *["--strict"] * strict, "--resume"
                )
                interruption.advice = (f"`{command}` finishes the run.",)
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
    options: Options,
) -> None:
    """The first command may be repeated with --resume, but not changed."""

    def choices(entrants: object, baseline: object, options: Options) -> dict[str, object]:
        given = {"entrants": entrants, "baseline": baseline, "live": options.live}
        return given | replace(options, spelt_out=()).that_matter()

    first_entrants, first_baseline, first_options = checkpoint.request()
    then = choices(sorted(first_entrants), first_baseline, first_options)
    now = choices(sorted(entrants), baseline, options)
    context = click.get_current_context()
    for name in then | now:
        was_given = (
            context.get_parameter_source(name.replace("-", "_")) is ParameterSource.COMMANDLINE
        )
        if was_given and (name != "entrants" or entrants) and then.get(name) != now.get(name):
            what = "its entrants" if name == "entrants" else f"--{name}"
            raise UsageError(f"--resume finishes a run as it began, so it cannot change {what}.")
