"""Command-line options that several commands and scenarios share."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from tournament.cli import config
from tournament.options.options import MARGIN, RANKINGS, Options, private_files
from tournament.pig.entry import Entry
from tournament.pig.rules import DEFAULT_GOAL, MAX_GOAL, MAX_PLAYERS, MAX_SIDES, Rules
from tournament.plugins.trusted import TrustedPlugins
from tournament.processes.limits import MEMORY, PATIENCE, TIMEOUT
from tournament.reports.output import FORMATS
from tournament.support.console import log
from tournament.support.errors import TournamentError, UsageError
from tournament.support.seeds import seed_or_random

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]


class _WholeNumber(click.ParamType):  # type: ignore[type-arg]
    """Accepts a number as the output writes it, too: 1,000,000."""

    name = "N"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        groups = str(value).split(",")
        try:
            return int("".join(groups) if all(len(group) == 3 for group in groups[1:]) else value)
        except ValueError:
            self.fail(f"{value!r} is not a whole number.", param, ctx)


WHOLE_NUMBER = _WholeNumber()


def plugins() -> TrustedPlugins:
    return click.get_current_context().ensure_object(TrustedPlugins)


def number_option(flag: str, help: str, default: int | None = None) -> Decorator:
    return click.option(flag, type=WHOLE_NUMBER, default=default, show_default=True, help=help)


def seconds_option(flag: str, help: str, default: float) -> Decorator:
    return click.option(
        flag, type=float, metavar="SECONDS", default=default, show_default=True, help=help
    )


def output_file(endings: tuple[str, ...] = ()) -> Callable[..., Path | None]:
    """A callback that refuses, before any work, a file that could not be written."""

    def check(_: click.Context, option: click.Parameter, value: str | None) -> Path | None:
        if value is None:
            return None
        path, flag = Path(value), option.opts[0]
        if os.path.isdir(path):
            raise UsageError(f"{flag} must name a file, but {path} is a folder.")
        if endings and path.suffix.lower() not in endings:
            raise UsageError(f"{flag} must end in {' or '.join(endings)}, not {value!r}.")
        if not os.path.isdir(path.parent):
            raise TournamentError(f"Cannot write {path}: there is no folder {path.parent}.")
        return path

    return check


def _split_faces(_: click.Context, __: click.Parameter, value: str | None) -> list[str] | None:
    return None if value is None else value.lower().replace(",", " ").split()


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
    default="results",
    metavar="DIR",
    show_default=True,
    help="The folder of saved runs.",
)
matrix_option = click.option("--matrix", is_flag=True, help="Add the head-to-head table.")
plot_option = click.option(
    "--plot",
    metavar="FILE",
    callback=output_file((".png", ".svg")),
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
    help=f"Play a live pairing until its margin of error is this.  [default: {MARGIN}]",
)
jobs_option = number_option("--jobs", "Cores to use.  [default: all]")
entry_option = click.option(
    "--entry",
    metavar="CALL",
    help="Another way to call should_roll, such as 'choice(turn_total, score, opponent_score)'.",
)


def rank_by_option(default: str) -> Decorator:
    return click.option(
        "--rank-by",
        type=click.Choice(RANKINGS, case_sensitive=False),
        default=default if default in RANKINGS else None,
        help=f"What decides the ranks.  [default: {default}]",
    )


def games_option(help: str) -> Decorator:
    return number_option("--games", help)


def _is_typed(option: str) -> bool:
    return click.get_current_context().get_parameter_source(option) is ParameterSource.COMMANDLINE


def _only_two(players: int) -> int:
    """A course's own number of players must not put these commands out of its students' reach."""
    only = f"`{click.get_current_context().info_name}` is for two players only"
    if players != 2 and _is_typed("players"):
        raise UsageError(f"{only}. `run`, `check`, `watch` and `play` take more.")
    if players != 2:
        log.info("%s, so it leaves out players = %s.", only, players)
    return 2


def seat(entrants: Sequence[str], options: Options, humans: int = 0) -> tuple[list[str], Options]:
    """For one game: the table grows to seat them all, or copies of the last fill it."""
    wanted, seats = humans + len(entrants), options.rules.players
    if wanted > MAX_PLAYERS:
        raise UsageError(f"A game has at most {MAX_PLAYERS} players, not {wanted}.")
    if wanted > seats and _is_typed("players"):
        raise UsageError(f"That makes {wanted} players, but --players is {seats}.")
    rules = replace(options.rules, players=max(wanted, seats))
    return [*entrants, *[*entrants[-1:]] * (seats - wanted)], replace(options, rules=rules)


def with_options(default_goal: int = DEFAULT_GOAL, *, any_players: bool = False) -> Decorator:
    """Adds the options for rules and for loading entrants, and passes them on as `options`.

    The command's own options that are named like a field of Options go into it too.
    """
    added = [
        number_option("--goal", f"The score that wins, 1 to {MAX_GOAL:,}.", default_goal),
        number_option("--sides", f"The die's sides, 2 to {MAX_SIDES}.  [default: 6]"),
        click.option(
            "--variant",
            default="pig",
            metavar="NAME",
            help="pig, two-dice, big-pig, piglet, pass-the-pigs, or a plugin's.",
        ),
        click.option(
            "--players",
            type=WHOLE_NUMBER,
            default=2,
            hidden=not any_players,
            help=f"The players in each game, 2 to {MAX_PLAYERS}.  [default: 2]",
        ),
        entry_option,
        seconds_option("--timeout", "The most for one import or one decision.", TIMEOUT),
        seconds_option("--patience", "The most that one slow entrant may cost in all.", PATIENCE),
        number_option("--memory", "The most megabytes for one entrant.", MEMORY),
        click.option("--classpath", metavar="PATH", help="A course's Java: folders or jars."),
        click.option("--sandbox", is_flag=True, help="Confine the entrants, or refuse to run."),
    ]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_them(
            goal: int,
            sides: int | None,
            variant: str,
            players: int,
            entry: str | None,
            **given: Any,
        ) -> Any:
            chosen = {
                name: given.pop(name) for name in Options.__dataclass_fields__ if name in given
            }
            chosen["seed"] = seed_or_random(chosen.get("seed"), is_secret=chosen["sandbox"])
            before = private_files.set(config.current().private_files)
            click.get_current_context().call_on_close(lambda: private_files.reset(before))
            roll = plugins().variant(variant)
            players = players if any_players else _only_two(players)
            options = Options(
                rules=Rules(goal=goal, sides=sides, variant=roll, players=players),
                entry=None if entry is None else Entry.parse(entry),
                plugins=plugins().files,
                spelt_out=config.current().keys,
                **chosen,
            )
            return command(options=options, **given)

        decorated: Command = with_them
        for option in reversed(added):
            decorated = option(decorated)
        return decorated

    return decorate
