"""Names the command that naturally comes next, with the options that it needs in order to work."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from tournament.cli import shared
from tournament.options.options import RULE_NAMES, as_flags
from tournament.submissions.sources import spelling
from tournament.support.console import say
from tournament.support.text import command_line

if TYPE_CHECKING:
    from tournament.analysis.check import Checked
    from tournament.records.results import Results

# Whichever of these were typed are typed again. The next command reads tournament.toml itself.
_TO_LOAD_ALIKE = (*RULE_NAMES, "entry", "classpath", "sandbox", "timeout", "patience", "memory")
_PAGE = "results.html"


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


def after_run(run: "Results", folder: Path | None, *, has_typed_rules: bool) -> None:
    """`folder` is where it is saved. A run that is resumed or updated has rules of its own."""
    if folder and (run.missing or run.standings.student.notna().any()):
        _offer("see each student's result", "grades", [folder.as_posix()])
    elif has_typed_rules and (file := _only_own_file(run)):
        _offer("get tips for yours", "explain", [file], [*_TO_LOAD_ALIKE, "results"])
    elif folder:
        _offer_page(folder)


def _offer_page(folder: Path) -> None:
    """Offer the short command, unless it would show another run or replace a file."""
    from tournament.records.folders import finished_run

    purpose = "see it as a web page"
    results = click.get_current_context().params["results"]
    is_latest = folder.parent == results and finished_run(results, None).parent == folder
    if is_latest and not os.path.lexists(_PAGE):
        _offer(purpose, "report", [], ["results"], more=["--output", _PAGE])
    else:
        page = (folder / "report.html").as_posix()
        _offer(purpose, "report", [folder.as_posix()], more=["--output", page])


def _only_own_file(run: "Results") -> str | None:
    """Return the file of the one entrant that is not built in, if `explain` can take it."""
    own = run.standings[~run.standings.name.isin(run.built_in)]
    if len(own) != 1 or run.rejections or run.rules.players > 2 or own.vs_optimal.isna().any():
        return None
    [name], [file] = own.name, own.file
    is_all_that_the_file_holds = isinstance(file, str) and name == spelling(Path(file).stem)
    return file if is_all_that_the_file_holds else None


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
