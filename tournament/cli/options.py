"""The flags for the rules and for loading entrants, and how a command's flags become Options."""

from collections.abc import Sequence
from dataclasses import replace
from functools import wraps
from typing import Any

import click

from tournament.cli import config, shared
from tournament.cli.shared import CommandFunction, Decorator
from tournament.options.options import (
    CHOICES,
    OFTEN_DIFFERENT,
    RULE_NAMES,
    Options,
    make_options,
    mention_assumed_rules,
)
from tournament.pig.entry import Entry
from tournament.pig.rules import (
    DEFAULT_GOAL,
    ENDINGS,
    FIRST,
    MAX_GOAL,
    MAX_PLAYERS,
    MAX_SIDES,
    Rules,
)
from tournament.plugins.trusted import TrustedPlugins
from tournament.processes.limits import MEMORY, PATIENCE, TIMEOUT
from tournament.support.console import log
from tournament.support.errors import UsageError


def _rule_flags(default_goal: int, any_players: bool) -> list[Decorator]:
    """Make a flag for each argument of Rules. It finds its way there by its name."""
    return [
        shared.number_option("--goal", f"The score that wins, 1 to {MAX_GOAL:,}.", default_goal),
        shared.number_option("--sides", f"The die's sides, 2 to {MAX_SIDES}.  [default: 6]"),
        click.option(
            "--variant",
            default="pig",
            metavar="NAME",
            help="pig, two-dice, big-pig, piglet, pass-the-pigs, or a plugin's.",
        ),
        click.option(
            "--players",
            type=shared.WHOLE_NUMBER,
            default=2,
            hidden=not any_players,
            help=f"The players in each game, 2 to {MAX_PLAYERS}.  [default: 2]",
        ),
        click.option(
            "--auto-hold/--no-auto-hold",
            default=True,
            help="Whether a strategy holds unasked once that wins.  [default: it does]",
        ),
        click.option(
            "--auto-roll/--no-auto-roll",
            default=True,
            help="Whether it makes a turn's first roll unasked.  [default: it does]",
        ),
        click.option(
            "--ending",
            type=click.Choice(ENDINGS, case_sensitive=False),
            default=FIRST,
            show_default=True,
            help="Who still moves once somebody has banked the goal.",
        ),
    ]


def with_rules(command: CommandFunction) -> CommandFunction:
    """Add only the flags for rules, and give the command one `rules`."""

    @wraps(command)
    def call_with_rules(variant: str, **values: Any) -> Any:
        choices = {name: value for name, value in values.items() if name in RULE_NAMES}
        others = {name: value for name, value in values.items() if name not in RULE_NAMES}
        plugins = click.get_current_context().ensure_object(TrustedPlugins)
        return command(rules=Rules(variant=plugins.variant(variant), **choices), **others)

    return _with_flags(call_with_rules, _rule_flags(DEFAULT_GOAL, any_players=True))


def _with_flags(command: CommandFunction, flags: Sequence[Decorator]) -> CommandFunction:
    for add_flag in reversed(flags):
        command = add_flag(command)
    return command


_LOADING_FLAGS = [
    shared.entry_option,
    shared.seconds_option("--timeout", "The most for one import or one decision.", TIMEOUT),
    shared.seconds_option(
        "--patience", "The most that one slow entrant may cost in all.", PATIENCE
    ),
    shared.number_option("--memory", "The most megabytes for one entrant.", MEMORY),
    click.option("--classpath", metavar="PATH", help="A course's Java: folders or jars."),
    click.option("--sandbox", is_flag=True, help="Confine the entrants, or refuse to run."),
]


def with_options(default_goal: int = DEFAULT_GOAL, *, any_players: bool = False) -> Decorator:
    """Add the flags for rules and for loading entrants, and give the command one `options`.

    The command's own flags that are named like a field of Options, such as --seed, go into it too.
    """

    def decorate(command: CommandFunction) -> CommandFunction:
        @wraps(command)
        def call_with_options(**values: Any) -> Any:
            choices = {name: value for name, value in values.items() if name in CHOICES}
            others = {name: value for name, value in values.items() if name not in CHOICES}
            if not any_players:
                _insist_on_two(choices.pop("players"))
            options = _options_from(**choices)
            status = command(options=options, **others)
            # It comes last, so that a long table does not push it out of sight.
            mention_assumed_rules(options, chosen=list(filter(shared.was_chosen, choices)))
            return status

        flags = [*_rule_flags(default_goal, any_players), *_LOADING_FLAGS]
        return _with_flags(call_with_options, flags)

    return decorate


def _options_from(variant: str, entry: str | None, **choices: Any) -> Options:
    plugins = click.get_current_context().ensure_object(TrustedPlugins)
    course = config.current()
    # Without these, a command that repeats the run would be told that they were assumed.
    typed = [rule for rule in OFTEN_DIFFERENT if shared.was_typed(rule.replace("-", "_"))]
    return make_options(
        variant=plugins.variant(variant),
        entry=None if entry is None else Entry.parse(entry),
        plugins=plugins.files,
        private=course.private_files,
        spelt_out=(*course.keys, *typed),
        **choices,
    )


def _insist_on_two(players: int) -> None:
    """Refuse another number of players if it was typed, and pass over one from the file.

    A course's own number of players must not put a command out of its students' reach.
    """
    if players == 2:
        return
    only_two = f"`{click.get_current_context().info_name}` is for two players only"
    if shared.was_typed("players"):
        raise UsageError(f"{only_two}. `run`, `check`, `watch` and `play` take more.")
    log.info("%s, so it leaves out players = %s.", only_two, players)


def with_seats_for(players: int, options: Options) -> Options:
    """Return the options for one game, whose table grows to seat this many players."""
    seats = options.rules.players
    if players > MAX_PLAYERS:
        raise UsageError(f"A game has at most {MAX_PLAYERS} players, not {players}.")
    if players <= seats:
        return options
    if shared.was_typed("players"):
        raise UsageError(f"That makes {players} players, but --players is {seats}.")
    return replace(options, rules=replace(options.rules, players=players))


def fill_seats(entrants: Sequence[str], seats: int) -> list[str]:
    """Return the entrants, with copies of the last for any seats that are left over."""
    if not entrants:
        return []
    copies = [entrants[-1]] * (seats - len(entrants))
    return [*entrants, *copies]
