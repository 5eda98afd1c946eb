"""`tournament new`, which writes a starter strategy file."""

import click

from tournament.cli import shared
from tournament.pig.entry import Entry
from tournament.support.text import command_line


@click.command(short_help="Write a starter strategy file.")
@click.argument("name")
@shared.entry_option
def new(name: str, entry: str | None) -> None:
    """Write strategies/NAME.py, a commented strategy to edit. It never overwrites a file.

    A NAME that ends in .java gets Java.
    """
    from tournament.languages.starter import write_starter

    call = None if entry is None else Entry.parse(entry)
    path = write_starter(name, call).as_posix()
    next_command = ["tournament", "check", path]
    if entry and shared.was_typed("entry"):
        next_command += ["--entry", entry]
    print(f"Wrote {path}. Edit it, then try: {command_line(*next_command)}")
