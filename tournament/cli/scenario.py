import click

from tournament.cli import config, shared
from tournament.cli.scenarios import plugin
from tournament.plugins.trusted import TrustedPlugins
from tournament.reports.output import Output, Table, emit
from tournament.support.console import say
from tournament.support.errors import UsageError, did_you_mean


class Scenarios(click.Group):
    """A group whose commands come from the `tournament_scenarios` hook."""

    def offered(self, context: click.Context) -> dict[str, click.Command]:
        if "scenarios" not in context.meta:
            commands: dict[str, click.Command] = {}
            for command in context.ensure_object(TrustedPlugins).scenarios(click.Command, plugin):
                if commands.setdefault(str(command.name), command) is not command:
                    say(f"Warning: two scenarios are named {command.name!r}. The first is kept.")
            context.meta["scenarios"] = commands
        return dict(context.meta["scenarios"])

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.offered(ctx))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        offered = self.offered(ctx)
        if cmd_name not in offered:
            hint = did_you_mean(cmd_name, offered) or " `tournament scenario` lists them."
            raise UsageError(f"There is no scenario {cmd_name!r}.{hint}")
        return offered[cmd_name]


@click.group(cls=Scenarios, invoke_without_command=True, short_help="Run a classroom experiment.")
@shared.format_option
@click.pass_context
def scenario(context: click.Context, form: str) -> None:
    """Run a classroom experiment. With no name, list them."""
    assert isinstance(context.command, Scenarios)
    if name := context.invoked_subcommand:
        command, typed = context.command.get_command(context, name), context.meta.get("typed", [])
        context.default_map = {name: config.current().defaults(command, typed) | {"form": form}}
        return
    rows = [
        [name, each.get_short_help_str(200)]
        for name, each in context.command.offered(context).items()
    ]
    records = [{"name": name, "description": description} for name, description in rows]
    table = Table(["Scenario", "Description"], rows, left=(0, 1), flexible=1, wraps=True)
    emit(Output([table], records, {"scenarios": records}), form)
