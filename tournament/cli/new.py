"""`tournament new`, which writes a starter strategy file."""

import click

from tournament.cli import shared
from tournament.cli.help import Command
from tournament.cli.options import with_rules
from tournament.options.options import RULE_NAMES, as_flags
from tournament.pig.entry import Entry
from tournament.pig.rules import Rules
from tournament.support.text import command_line


@click.command(
    cls=Command,
    short_help="Write a starter strategy file.",
    examples={
        "Write strategies/mine.py": "tournament new mine",
        "The same in Java": "tournament new Bot.java",
    },
)
@click.argument("name")
@shared.entry_option
@with_rules
def new(name: str, entry: str | None, rules: Rules) -> None:
    """Write strategies/NAME.py, a commented strategy to edit. It never overwrites a file.

    To get another language, give NAME its ending, as in Bot.java.
    """
    from tournament.languages.starter import write_starter

    call = None if entry is None else Entry.parse(entry)
    path = write_starter(name, call, rules).as_posix()
    next_command = ["tournament", "check", path]
    if entry and shared.was_typed("entry"):
        next_command += ["--entry", entry]
    next_command += as_flags(
        {rule: getattr(rules, rule) for rule in RULE_NAMES if shared.was_typed(rule)}
    )
    print(f"Wrote {path}. Edit it, then try: {command_line(*next_command)}")
