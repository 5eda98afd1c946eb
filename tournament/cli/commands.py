"""The `tournament` command, and how it ends: with one clear line, and the right exit status."""

import errno
import os
import sys
from collections.abc import Iterator, Sequence

import click

from tournament.cli import config, slips
from tournament.cli.check import check
from tournament.cli.explain import explain
from tournament.cli.final import final
from tournament.cli.grades import grades
from tournament.cli.help import Group, Sections
from tournament.cli.list import list_entrants
from tournament.cli.new import new
from tournament.cli.play import play
from tournament.cli.report import report
from tournament.cli.run import run
from tournament.cli.scenario import scenario
from tournament.cli.scenarios.plugin import tournament_scenarios
from tournament.cli.serve import serve
from tournament.cli.shared import DONE, FAILED, WRONG_USAGE
from tournament.cli.show import show
from tournament.cli.solve import solve
from tournament.cli.tune import tune
from tournament.cli.watch import watch
from tournament.entrants.unknown import UnknownStrategy
from tournament.plugins.trusted import TrustedPlugins
from tournament.support.console import say, saying_the_log
from tournament.support.errors import TournamentError, UsageError, naming_flags
from tournament.support.usual_folders import CONFIG_FILE, entered_folder
from tournament.support.version import __version__

COMMANDS: Sections = {
    "Write a strategy": [new, check, watch, explain, tune],
    "Hold a tournament": [run, show, list_entrants],
    "Teach a class": [serve, grades, report, final],
    "Explore the game": [play, solve, scenario],
}
HELP_FLAGS = ["-h", "--help"]


class ConfiguredGroup(Group):
    """A group whose commands take their defaults from tournament.toml."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """Read the file once the command is known, and before its options are parsed."""
        if args[0] == "help":
            args = [*(word for word in args if word != "help"), "--help"]
        is_unknown = args[0] not in self.commands and not args[0].startswith("-")
        if is_unknown and not ctx.resilient_parsing:  # That is on while a shell completes a word.
            raise UsageError(slips.unknown_command(args, self))
        name, command, words = super().resolve_command(ctx, args)
        if name and command and _uses_config(words):
            _say_where_we_are(has_config=bool(ctx.params["config_file"]))
            course = config.load(ctx, ctx.params["config_file"], self._all_keys(), words)
            ctx.default_map = {name: course.defaults_for(command)}
            if not ctx.params["plugin_files"]:  # The group's own options are parsed already.
                ctx.params["plugin_files"] = course.defaults_for(self).get("plugin_files", ())
        return name, command, words

    def sections_in(self, context: click.Context) -> Sections:
        return COMMANDS

    def _all_keys(self) -> Iterator[str]:
        for command in [self, *self.commands.values(), *tournament_scenarios()]:
            yield from config.options_by_key(command)


def _say_where_we_are(has_config: bool) -> None:
    entered = entered_folder()
    if not entered:
        return
    say(f"You are in {entered.name}/, so strategies and saved runs are those of the folder above.")
    above = os.path.relpath(entered.parent / CONFIG_FILE)
    if os.path.isfile(above) and not (has_config or os.path.lexists(CONFIG_FILE)):
        say(f"Warning: {above} is not used here. To use it, `cd {os.path.dirname(above)}` first.")


def _uses_config(words: Sequence[str]) -> bool:
    """Say whether the file applies. A run that is resumed or updated keeps its own options."""
    wants_help = any(word in HELP_FLAGS for word in words)
    return not wants_help and config.keys_typed(words).isdisjoint({"resume", "update"})


@click.group(
    cls=ConfiguredGroup,
    commands=[command for section in COMMANDS.values() for command in section],
    context_settings={"help_option_names": HELP_FLAGS},
    examples={
        "Write a first strategy, strategies/mine.py": "tournament new mine",
        "See how good it is": "tournament check mine",
        "Rank it among the built-in ones": "tournament run",
        "Read about one command": "tournament help run",
    },
)
@click.version_option(__version__, prog_name="tournament")
@click.option(
    "--plugin",
    "plugin_files",
    multiple=True,
    metavar="FILE",
    help="A trusted file of variants or scenarios.",
)
@click.option(
    "--config", "config_file", metavar="FILE", help=f"Options to use.  [default: {CONFIG_FILE}]"
)
@click.pass_context
def tournament(
    context: click.Context, plugin_files: tuple[str, ...], config_file: str | None
) -> None:
    """Tournaments between strategies for the dice game Pig."""
    context.obj = TrustedPlugins(plugin_files)


@naming_flags()
@saying_the_log()
def status_of(arguments: list[str]) -> int:
    """Run one command, report any error in a line, and return the exit status."""
    arguments = slips.with_usual_spellings(arguments)
    try:
        status = tournament.main(arguments, prog_name="tournament", standalone_mode=False)
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        print(error.format_message())
        return DONE
    except click.UsageError as error:
        say(f"Error: {slips.with_advice(error, arguments, tournament)}")
        return error.exit_code
    except click.ClickException as error:
        say(f"Error: {error.format_message()}")
        return error.exit_code
    except click.Abort:
        say("Error: the input ended.")
        return FAILED
    except UnknownStrategy as error:
        advice = slips.instead_of_a_name(error.typed, arguments, tournament)
        say(f"Error: {error.complaint}{advice}" if advice else f"Error: {error}")
        return WRONG_USAGE
    except TournamentError as error:
        _report_with_notes(error)
        return WRONG_USAGE if isinstance(error, UsageError) else FAILED
    except OSError as error:  # Such as a full disk under standard output.
        _report_system_error(error)
        _discard_unwritten_output()
        return FAILED
    return status if isinstance(status, int) else DONE


def _report_with_notes(error: TournamentError) -> None:
    say(f"Error: {error}")
    for note in getattr(error, "__notes__", []):  # Python adds the attribute with the first note.
        say(f"  {note}")


def _report_system_error(error: OSError) -> None:
    if _is_closed_pipe(error):  # Whoever was reading, such as `head`, has seen enough.
        return
    where = f": {error.filename}" if error.filename else ""
    say(f"Error: {error.strerror or error}{where}.")


def _is_closed_pipe(error: OSError) -> bool:
    if isinstance(error, BrokenPipeError):
        return True
    return os.name == "nt" and error.errno == errno.EINVAL and not error.filename


def _discard_unwritten_output() -> None:
    """Keep Python from failing a second time, when it flushes standard output on the way out."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
