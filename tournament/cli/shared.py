"""The flags and exit statuses that several commands and scenarios share."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from tournament.options.options import MARGIN, RANKINGS
from tournament.reports.output import FORMATS
from tournament.support.console import log
from tournament.support.errors import TournamentError, UsageError
from tournament.support.usual_folders import RESULTS, results_folder

DONE = 0
FAILED = 1
WRONG_USAGE = 2

CommandFunction = Callable[..., Any]
Decorator = Callable[[CommandFunction], CommandFunction]
FileCheck = Callable[[click.Context, click.Parameter, str | None], Path | None]


def was_typed(parameter: str) -> bool:
    """Say whether a value came from the command line, and not from a default or from the file."""
    source = click.get_current_context().get_parameter_source(parameter)
    return source is ParameterSource.COMMANDLINE


def was_chosen(parameter: str) -> bool:
    """Say whether a value came from the command line or from the file."""
    source = click.get_current_context().get_parameter_source(parameter)
    return source is not ParameterSource.DEFAULT


class _WholeNumber(click.ParamType):  # type: ignore[type-arg]
    """A whole number, which may have commas as the output writes them: 1,000,000."""

    name = "N"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        text = str(value)
        after_commas = text.split(",")[1:]
        if all(len(digits) == 3 for digits in after_commas):
            text = text.replace(",", "")
        try:
            return int(text)
        except ValueError:
            self.fail(f"{value!r} is not a whole number.", param, ctx)


WHOLE_NUMBER = _WholeNumber()


def number_option(flag: str, help: str, default: int | None = None) -> Decorator:
    return click.option(flag, type=WHOLE_NUMBER, default=default, show_default=True, help=help)


def seconds_option(flag: str, help: str, default: float) -> Decorator:
    return click.option(
        flag, type=float, metavar="SECONDS", default=default, show_default=True, help=help
    )


def games_option(help: str) -> Decorator:
    return number_option("--games", help)


def rank_by_option(default: str | None = None) -> Decorator:
    """Make --rank-by. With no default, a saved run keeps the ranks that it has."""
    return click.option(
        "--rank-by",
        type=click.Choice(RANKINGS, case_sensitive=False),
        default=default,
        help=f"What decides the ranks.  [default: {default or 'as the run did'}]",
    )


def baseline_option(help: str) -> Decorator:
    """Make --baseline. Click would keep the last of several, and say nothing."""

    def last_of(
        context: click.Context, option: click.Parameter, values: tuple[str, ...]
    ) -> str | None:
        if len(set(values)) > 1:
            log.warning(
                "only the last --baseline counts, which is %s. "
                "`explain` and `tune` take several rivals with --against.",
                values[-1],
            )
        return values[-1] if values else None

    return click.option("--baseline", metavar="ENTRANT", multiple=True, callback=last_of, help=help)


def output_file(*endings: str) -> FileCheck:
    """Make a callback that refuses, before any work, a file that could not be written."""

    def check(context: click.Context, option: click.Parameter, value: str | None) -> Path | None:
        if value is None:
            return None
        path = Path(value)
        flag = option.opts[0]
        if os.path.isdir(path):
            raise UsageError(f"{flag} must name a file, but {path} is a folder.")
        if endings and path.suffix.lower() not in endings:
            raise UsageError(f"{flag} must end in {' or '.join(endings)}, not {value!r}.")
        if not os.path.isdir(path.parent):
            raise TournamentError(f"Cannot write {path}: there is no folder {path.parent}.")
        return path

    return check


class TypedOnly(click.Option):
    """An option that tournament.toml does not set, since there its key is another command's."""


def page_option(help: str) -> Decorator:
    """Make the --output of a game to watch, which must not write over the course's report."""
    check = output_file(".html", ".htm")
    return click.option("--output", cls=TypedOnly, metavar="FILE", callback=check, help=help)


def _split_faces(
    context: click.Context, option: click.Parameter, value: str | None
) -> list[str] | None:
    if value is None:
        return None
    return value.lower().replace(",", " ").split()


format_option = click.option(
    "--format",
    "form",
    type=click.Choice(FORMATS, case_sensitive=False),
    default="table",
    show_default=True,
    help="How to print the result.",
)
results_option = click.option(
    "--results",
    type=Path,
    default=results_folder,
    metavar="DIR",
    help=f"The folder of saved runs.  [default: {RESULTS}]",
)
against_option = click.option(
    "--against",
    metavar="ENTRANT",
    multiple=True,
    help="The rival. Repeat it, or give a folder, for the mean over a field.  [default: optimal]",
)
matrix_option = click.option("--matrix", is_flag=True, help="Add the head-to-head table.")
plot_option = click.option(
    "--plot",
    metavar="FILE",
    callback=output_file(".png", ".svg"),
    help="Draw it too, as .png or .svg.",
)
faces_option = click.option(
    "--faces", metavar="3,4,5", callback=_split_faces, help="Script the dice with these faces."
)
seed_option = number_option("--seed", "Makes the dice repeat.  [default: random]")
margin_option = click.option(
    "--margin",
    type=float,
    metavar="POINTS",
    help="Where a win rate cannot be calculated, play until its margin of error is this.  "
    f"[default: {MARGIN}]",
)
jobs_option = number_option("--jobs", "Cores to use.  [default: all]")
entry_option = click.option(
    "--entry",
    metavar="CALL",
    help="Another way to call should_roll, such as 'choice(turn_total, score, opponent_score)'.",
)
