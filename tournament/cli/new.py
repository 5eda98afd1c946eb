"""`tournament new`, which writes a starter strategy file."""

import click

from tournament.cli import next_step, shared
from tournament.cli.help import Command
from tournament.cli.options import with_rules
from tournament.pig.entry import Entry
from tournament.pig.rules import Rules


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
    path = write_starter(name, call, rules)
    print(f"Wrote {path.as_posix()}")
    next_step.after_new(path)
