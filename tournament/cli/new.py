import shlex

import click

from tournament.plugins.starter import write_starter


@click.command(short_help="Write a starter strategy file.")
@click.argument("name")
def new(name: str) -> None:
    """Write strategies/NAME.py, a commented strategy to edit. It never overwrites a file."""
    path = write_starter(name).as_posix()
    print(f"Wrote {path}. Edit it, then try: tournament check {shlex.quote(path)}")
