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

    path = write_starter(name, None if entry is None else Entry.parse(entry)).as_posix()
    source = click.get_current_context().get_parameter_source("entry")
    typed = ["--entry", entry] if entry and source is click.core.ParameterSource.COMMANDLINE else []
    print(f"Wrote {path}. Edit it, then try: {command_line('tournament', 'check', path, *typed)}")
