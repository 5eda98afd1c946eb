"""Offers the built-in scenarios through the same hook that any plugin uses."""

import click

from tournament.cli.scenarios.dice import dice
from tournament.cli.scenarios.papers import papers
from tournament.cli.scenarios.pig import pig
from tournament.cli.scenarios.race import race
from tournament.plugins.hooks import hookimpl


@hookimpl
def tournament_scenarios() -> list[click.Command]:
    return [race, dice, pig, papers]
