"""`tournament scenario`, which runs a classroom experiment or lists them all."""

import click

from tournament.cli import config, shared
from tournament.cli.help import Group, Sections
from tournament.cli.scenarios import plugin as built_in_scenarios
from tournament.plugins.trusted import TrustedPlugins
from tournament.reports.output import Output, Table, emit
from tournament.support.console import say
from tournament.support.errors import UsageError, did_you_mean

MAX_DESCRIPTION = 200  # Characters.

_PLACE_IN_CONTEXT = "tournament.scenarios"


class Scenarios(Group):
    """A group whose commands come from the `tournament_scenarios` hook."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_scenarios(ctx))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        scenarios = _scenarios(ctx)
        if cmd_name not in scenarios:
            hint = did_you_mean(cmd_name, scenarios) or " `tournament scenario` lists them."
            raise UsageError(f"There is no scenario {cmd_name!r}.{hint}")
        return scenarios[cmd_name]

    def sections_in(self, context: click.Context) -> Sections:
        return {"Scenarios": [each for each in _scenarios(context).values() if not each.hidden]}


@click.group(
    cls=Scenarios,
    invoke_without_command=True,
    short_help="Run a classroom experiment.",
    examples={
        "Roll two dice many times": "tournament scenario dice 2d6",
        "Read about one scenario": "tournament help scenario race",
    },
)
@shared.format_option
@click.pass_context
def scenario(context: click.Context, form: str) -> None:
    """Run a classroom experiment. With no name, list them."""
    scenarios = _scenarios(context)
    name = context.invoked_subcommand
    if name:
        # Click runs the scenario next. A --format before its name counts as its own.
        defaults = config.current().defaults_for(scenarios[name])
        context.default_map = {name: {**defaults, "form": form}}
    else:
        emit(_list_of(scenarios), form)


def _scenarios(context: click.Context) -> dict[str, click.Command]:
    """Return the scenarios by name. The plugins are asked only once, so that they warn once."""
    if _PLACE_IN_CONTEXT not in context.meta:
        context.meta[_PLACE_IN_CONTEXT] = _ask_plugins(context.ensure_object(TrustedPlugins))
    return dict(context.meta[_PLACE_IN_CONTEXT])


def _ask_plugins(plugins: TrustedPlugins) -> dict[str, click.Command]:
    scenarios: dict[str, click.Command] = {}
    for command in plugins.scenarios(click.Command, built_in_scenarios):
        name = str(command.name)
        if name not in scenarios:
            scenarios[name] = command
        elif scenarios[name] is not command:
            say(f"Warning: two scenarios are named {command.name!r}. The first is kept.")
    return scenarios


def _list_of(scenarios: dict[str, click.Command]) -> Output:
    rows = [
        [name, command.get_short_help_str(MAX_DESCRIPTION)] for name, command in scenarios.items()
    ]
    records = [{"name": name, "description": description} for name, description in rows]
    table = Table(["Scenario", "Description"], rows, left=(0, 1), flexible=1, wraps=True)
    return Output([table], records, {"scenarios": records})
