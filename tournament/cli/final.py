"""`tournament final`, which plays a knockout of a saved run's leaders, for a class to watch."""

import logging
import os
from collections.abc import Iterator
from contextlib import chdir, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

import click

from tournament.cli import config, shared
from tournament.cli.help import Command
from tournament.reports.output import emit
from tournament.support.console import log, say
from tournament.support.errors import TournamentError
from tournament.support.files import replacing
from tournament.support.seeds import seed_or_random
from tournament.support.usual_folders import CONFIG_FILE

PAGE = "final.html"
_TO_SEE_IT = "It may name a student, so leave out --anonymous to see it."


@click.command(
    cls=Command,
    short_help="Play a knockout of a saved run's leaders, as a page to watch.",
    everyday=["--top", "--best-of", "--output", "--anonymous"],
    examples={
        "Write final.html, a knockout of the latest run's top four": "tournament final --top 4"
    },
)
@click.argument("run", required=False)
@shared.number_option("--top", "How many of the leaders take part.", 8)
@shared.number_option("--best-of", "The games in a match, an odd number.", 5)
@shared.page_option(f"The page to write.  [default: {PAGE}]")
@click.option("--anonymous", is_flag=True, help="Use the run's aliases, and leave out prints.")
@click.option("--sandbox", is_flag=True, help="Confine the entrants, even if the run did not.")
@shared.seed_option
@shared.format_option
@shared.results_option
def final(
    run: str | None,
    top: int,
    best_of: int,
    output: Path | None,
    anonymous: bool,
    sandbox: bool,
    seed: int | None,
    form: str,
    results: Path,
) -> None:
    """Play a seeded knockout of the leaders of a saved run, by default the latest.

    The page gives nothing away until you step through it. The results are printed only if you
    give --format.
    """
    from tournament.records.aliases import aliases
    from tournament.records.finals import under_aliases
    from tournament.records.folders import finished_run
    from tournament.records.loading import load
    from tournament.reports.final import final_output, final_page
    from tournament.runs.saved_options import options_of, working_folder_of
    from tournament.scenarios.knockout import check_final, finalists, play_final

    run_file = finished_run(results, run)
    saved = load(run_file)
    # The run's own folder may have a file of options too.
    private = [CONFIG_FILE, *map(os.path.abspath, config.current().private_files)]
    options = options_of(saved, sandbox=sandbox, private=private)
    options = replace(options, seed=seed_or_random(seed, is_secret=options.sandbox))
    if options.sandbox and not sandbox:
        log.info("The run had --sandbox, so the final has it too.")
    check_final(saved, top, best_of)
    seeds = finalists(saved, top)
    with (
        chdir(working_folder_of(saved, run_file)),
        _naming_nobody() if anonymous else nullcontext(),
    ):
        played = play_final(saved, seeds, best_of, options)
    if anonymous:
        played = under_aliases(played, aliases(saved))
    for match in played.matches:
        if match.games and (forfeit := match.games[-1].forfeit):
            log.warning("%s", f"{match.games[-1].result()} {forfeit.reason}".strip())

    html = final_page(played)
    with replacing(output or Path(PAGE)) as file:
        file.write(html)
    if shared.was_typed("form"):
        emit(final_output(played), form)
    say(f"Wrote {output or PAGE}, with --seed {options.seed}")


@contextmanager
def _naming_nobody() -> Iterator[None]:
    """Keep back what is said of the entrants' files, since the terminal may be on the projector."""
    from tournament.runs.reloading import NotAsInTheRun

    kept_back: list[logging.LogRecord] = []

    def may_be_said(record: logging.LogRecord) -> bool:
        if record.levelno < logging.WARNING:
            return True
        kept_back.append(record)
        return False

    log.addFilter(may_be_said)
    try:
        yield
    except NotAsInTheRun as error:  # Only its notes name anybody.
        raise TournamentError(f"{error} Leave out --anonymous to see what has changed.") from None
    except TournamentError:
        raise TournamentError(f"An error stopped the final. {_TO_SEE_IT}") from None
    finally:
        log.removeFilter(may_be_said)
    if kept_back:
        log.warning("a warning about the entrants' files is kept back. %s", _TO_SEE_IT)
