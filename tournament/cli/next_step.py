"""Names the command that naturally comes next, with the options that it needs in order to work."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from tournament.cli import shared
from tournament.options.options import RULE_NAMES, as_flags
from tournament.support.console import say
from tournament.support.text import command_line

if TYPE_CHECKING:
    from tournament.analysis.check import Checked

# Whichever of these were typed are typed again. The next command reads tournament.toml itself.
_TO_LOAD_ALIKE = (*RULE_NAMES, "entry", "classpath", "sandbox", "timeout", "patience", "memory")


def after_new(file: Path) -> None:
    _offer("edit it and see how it does", "check", [file.as_posix()], _TO_LOAD_ALIKE)


def after_check(typed: Sequence[str], checked: "Checked") -> None:
    rows = checked.rows
    if checked.rejections:
        _offer("mend that and check again", "check", typed, [*_TO_LOAD_ALIKE, "baseline"])
    elif len(rows) == 1 and checked.rules.players == 2 and rows[0]["vs_optimal"] is not None:
        _offer("get tips for it", "explain", typed[:1], _TO_LOAD_ALIKE)
    else:
        _offer("play a tournament", "run", typed, _TO_LOAD_ALIKE)


def _offer(
    purpose: str,
    command: str,
    arguments: Sequence[str],
    options: Sequence[str] = (),
    more: Sequence[str] = (),
) -> None:
    context = click.get_current_context()
    if context.params.get("form", "table") != "table":  # A program is reading, not a person.
        return
    program = context.find_root()
    words = ["tournament"]
    if program.params["config_file"]:
        words += ["--config", program.params["config_file"]]
    if program.get_parameter_source("plugin_files") is ParameterSource.COMMANDLINE:
        words += [word for file in program.params["plugin_files"] for word in ("--plugin", file)]
    words += [command, *map(_not_like_a_flag, arguments), *more]
    typed = [name for name in options if name in context.params and shared.was_typed(name)]
    words += as_flags({name: context.params[name] for name in typed})
    sys.stdout.flush()  # So that this comes last, even in a pipe.
    say(f"Next, {purpose}: {command_line(*words)}")


def _not_like_a_flag(path: str) -> str:
    return f"./{path}" if path.startswith("-") else path
