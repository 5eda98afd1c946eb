"""Says what was probably meant by a command that could not be understood."""

import os
import re
from collections.abc import Sequence

import click

from tournament.cli.help import Command
from tournament.cli.scenarios.plugin import tournament_scenarios
from tournament.support.errors import did_you_mean
from tournament.support.text import as_sentence, command_line, listed

_MEANS_HELP = ("-help", "-?", "/?")
_MEANS_VERSION = ("version", "-version", "-v", "-V")

_OTHER_WORDS_FOR = {
    "new": ("init", "create", "make", "start"),
    "check": ("test", "validate", "evaluate"),
    "show": ("results", "standings", "leaderboard"),
    "list": ("ls", "strategies"),
}
_FLAGS_FOR_A_RIVAL = ("--against", "--baseline", "--vs")
_BUILT_IN_FAMILY = re.compile(r"hold-at-\d+|roll-\d+-times")
_DASHES = "-\N{EN DASH}\N{EM DASH}"  # A word processor makes a dash of two hyphens.


def with_usual_spellings(words: Sequence[str]) -> list[str]:
    """Take other programs' ways of asking for help, or for the version, as ours."""
    spelt = ["--help" if word in _MEANS_HELP else word for word in words]
    if spelt and spelt[0] in _MEANS_VERSION:
        spelt[0] = "--version"
    return spelt


def unknown_command(words: Sequence[str], program: click.Group) -> str:
    """Word the refusal of `words`, the first of which is no command."""
    return f"There is no command {words[0]!r}.{_command_meant(words, program)}"


def _command_meant(words: Sequence[str], program: click.Group) -> str:
    first, *others = words
    name = first.lower().removesuffix(".py")
    if name in program.commands:
        return _offer(name, *others)
    if others and others[0] in program.commands:
        return _offer(others[0], first, *others[1:])
    if name in [scenario.name for scenario in tournament_scenarios()]:
        return _offer("scenario", name, *others)
    for command, other_words in _OTHER_WORDS_FOR.items():
        if first.lower() in other_words:
            return _offer(command, *others)
    if os.path.lexists(first) or os.path.splitext(first)[1]:
        return _offer("check", *words)
    return did_you_mean(name, program.commands) or " `tournament help` lists them."


def _offer(*words: str) -> str:
    return f" Did you mean `{command_line('tournament', *words)}`?"


def with_advice(error: click.UsageError, words: Sequence[str], program: click.Group) -> str:
    """Word one of click's errors, and add what to type instead if that is not plain."""
    message = error.format_message()
    command = error.ctx.command if error.ctx else None
    if not isinstance(command, Command):
        return message
    if isinstance(error, click.NoSuchOption):
        flag = _as_typed(error.option_name, words)
        return f"There is no option {flag!r}.{_option_meant(flag, command, program)}"
    has_too_many_words = type(error) is click.UsageError  # Click has no class for this.
    if has_too_many_words and "--against" in _flags_of(command):
        advice = "A rival goes after --against, and a name with spaces needs quotes."
        return f"{as_sentence(message)} {advice}"
    if has_too_many_words or isinstance(error, click.MissingParameter):
        return f"{as_sentence(message)} For example: {next(iter(command.examples.values()))}"
    return message


def _as_typed(unknown: str, words: Sequence[str]) -> str:
    """Return the whole flag that click has refused. It reads -goal as -g, -o, -a and -l."""
    flags = [word.partition("=")[0] for word in words]
    if unknown in flags:
        return unknown
    return next((flag for flag in flags if flag.startswith(unknown)), unknown)


def _option_meant(typed: str, command: Command, program: click.Group) -> str:
    flag = _as_a_flag(typed)
    if meant := _written_properly(flag, command):
        return f" Did you mean {meant!r}?"
    if flag in _flags_of(program):
        return f" It goes before the command, as in `tournament {flag} FILE {command.name}`."
    owners = [f"`{name}`" for name, other in program.commands.items() if flag in _flags_of(other)]
    if owners and command.name == program.name:
        return " Put it after the command's name."
    if owners:
        return f" It belongs to {listed(owners)}."
    return did_you_mean(flag, _flags_of(command), cutoff=0.75) or " --help lists them."


def instead_of_a_name(typed: str, words: Sequence[str], program: click.Group) -> str:
    """Return advice if `typed`, which names no strategy, seems to be something else, or else ""."""
    commands = [program.commands[word] for word in words if word in program.commands]
    if not commands or typed not in words:
        return ""
    with_hyphens = "-".join(words[words.index(typed) :][:3])
    if _BUILT_IN_FAMILY.fullmatch(with_hyphens):
        return f" Did you mean {with_hyphens!r}?"
    name, has_value, value = typed.partition("=")
    if meant := _written_properly(_as_a_flag(name), commands[0]):
        return f" Did you mean {f'{meant} {value}'.strip()!r}?"
    if has_value and name.isidentifier():
        return f" A parameter goes after its strategy and a colon, as in mine:{typed}."
    if "," in typed or typed.lower() in ("vs", "vs.", "versus", "against", "and"):
        return " Put only spaces between strategies."
    return ""


def _as_a_flag(typed: str) -> str:
    return "--" + typed.lstrip(_DASHES).lower().replace("_", "-")


def _written_properly(flag: str, command: click.Command) -> str | None:
    """Return the command's own way of saying `flag`, if it has one."""
    flags = _flags_of(command)
    if flag in flags:
        return flag
    word = flag.removeprefix("--")
    for option in command.params:
        if isinstance(option.type, click.Choice) and word in option.type.choices:
            return f"{option.opts[0]} {word}"
    if flag in _FLAGS_FOR_A_RIVAL:
        return next((other for other in _FLAGS_FOR_A_RIVAL if other in flags), None)
    return None


def _flags_of(command: click.Command) -> list[str]:
    options = [each for each in command.params if isinstance(each, click.Option)]
    return ["--help", *(flag for option in options for flag in option.opts + option.secondary_opts)]
