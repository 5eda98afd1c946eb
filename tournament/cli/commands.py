"""The `tournament` command, and how it ends: one clear line, and the right exit status."""

import os
import sys
from collections.abc import Iterator
from errno import EINVAL

import click

from tournament.cli import (
    check,
    config,
    explain,
    grades,
    listing,
    new,
    play,
    report,
    run,
    scenario,
    show,
    solve,
    tune,
    watch,
)
from tournament.cli.scenarios import plugin
from tournament.plugins.trusted import TrustedPlugins
from tournament.support.console import say, saying_the_log
from tournament.support.errors import TournamentError, UsageError, naming_flags
from tournament.support.version import __version__

DONE, FAILED, WRONG_USAGE = 0, 1, 2


class Commands(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """Only now is it known which of the file's keys apply, if any do."""
        name, command, typed = super().resolve_command(ctx, args)
        is_resuming = any(word.partition("=")[0] == "--resume" for word in typed)
        if name and command and not is_resuming and {"-h", "--help"}.isdisjoint(typed):
            found = ctx.meta["config"] = config.Config.read(ctx.params["file"], self._keys())
            ctx.meta["typed"], ctx.default_map = typed, {name: found.defaults(command, typed)}
            ctx.params["files"] = ctx.params["files"] or found.defaults(self, []).get("files", ())
        return name, command, typed

    def _keys(self) -> Iterator[str]:
        for command in [self, *self.commands.values(), *plugin.tournament_scenarios()]:
            yield from config.options_of(command)


@click.group(
    cls=Commands,
    commands=[
        run.run,
        listing.listing,
        new.new,
        check.check,
        watch.watch,
        show.show,
        grades.grades,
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
@click.option("--config", "file", metavar="FILE", help=f"Options to use.  [default: {config.FILE}]")
@click.pass_context
def tournament(context: click.Context, files: tuple[str, ...], file: str | None) -> None:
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
        is_closed_on_windows = os.name == "nt" and error.errno == EINVAL and not error.filename
        if not (isinstance(error, BrokenPipeError) or is_closed_on_windows):
            where = f": {error.filename}" if error.filename else ""
            say(f"Error: {error.strerror or error}{where}.")
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILED
    return status if isinstance(status, int) else DONE
