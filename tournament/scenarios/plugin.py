"""Registers the built-in scenarios."""

import click

from tournament.plugins.hooks import hookimpl
from tournament.scenarios.dice import dice
from tournament.scenarios.papers import papers
from tournament.scenarios.pig import pig
from tournament.scenarios.race import race


@hookimpl
def tournament_scenarios() -> list[click.Command]:
    return [race, dice, pig, papers]
