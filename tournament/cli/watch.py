from pathlib import Path

import click

from tournament.cli import shared
from tournament.runs.options import Options


@click.command(short_help="Show one game, with what the strategies print.")
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@shared.seed_option
@shared.results_option
@shared.with_options()
def watch(first: str, second: str, results: Path, options: Options) -> None:
    """Show one game between A and B, roll by roll, with what they print. A moves first."""
    from tournament.scenarios.watching import watch

    watch(first, second, results, options)
