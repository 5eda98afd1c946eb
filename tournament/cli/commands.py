"""The `tournament` command, and how it ends: one clear line, and the right exit status."""

import os
import sys

import click

from tournament.cli import (
    check,
    explain,
    listing,
    new,
    play,
    report,
    run,
    scenario,
    show,
    solve,
    tune,
)
from tournament.plugins.trusted import TrustedPlugins
from tournament.support.console import say, saying_the_log
from tournament.support.errors import TournamentError, UsageError, naming_flags
from tournament.support.version import __version__

DONE, FAILED, WRONG_USAGE = 0, 1, 2


@click.group(
    commands=[
        run.run,
        listing.listing,
        new.new,
        check.check,
        show.show,
        report.report,
        scenario.scenario,
        play.play,
        solve.solve,
        explain.explain,
        tune.tune,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="tournament")
@click.option(
    "--plugin",
    "files",
    multiple=True,
    metavar="FILE",
    help="A trusted file of variants or scenarios.",
)
@click.pass_context
def tournament(context: click.Context, files: tuple[str, ...]) -> None:
    """Tournaments between strategies for the dice game Pig.

    Save a strategy in ./strategies (`tournament new NAME` writes one), then `tournament run`.
    """
    context.obj = TrustedPlugins(files)


@naming_flags()
@saying_the_log()
def status_of(arguments: list[str]) -> int:
    try:
        status = tournament.main(arguments, prog_name="tournament", standalone_mode=False)
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        print(error.format_message())
        return DONE
    except click.ClickException as error:
        say(f"Error: {error.format_message()}")
        return error.exit_code
    except click.Abort:
        say("Error: the input ended.")
        return FAILED
    except TournamentError as error:
        for line in (f"Error: {error}", *(f"  {note}" for note in getattr(error, "__notes__", []))):
            say(line)
        return WRONG_USAGE if isinstance(error, UsageError) else FAILED
    except OSError as error:  # Such as a full disk under standard output.
        if not isinstance(error, BrokenPipeError):
            where = f": {error.filename}" if error.filename else ""
            say(f"Error: {error.strerror or error}{where}.")
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILED
    return status if isinstance(status, int) else DONE
