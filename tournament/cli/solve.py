"""`tournament solve`, which works out optimal play, or a best response."""

from pathlib import Path

import click

from tournament.cli import shared
from tournament.cli.help import Command
from tournament.cli.options import with_options
from tournament.options.options import Options
from tournament.reports.output import emit
from tournament.support.console import say
from tournament.support.usual_folders import results_folder


@click.command(
    cls=Command,
    short_help="Work out optimal play, or a best response.",
    everyday=["--against", "--output", "--plot"],
    examples={
        "See when optimal play holds": "tournament solve",
        "Write the strategy that beats hold-at-20 most often": (
            "tournament solve --against hold-at-20 --output best.py"
        ),
    },
)
@click.option("--against", metavar="ENTRANT", help="Find the play that beats this one most often.")
@click.option(
    "--output", metavar="FILE", callback=shared.output_file(), help="Write it as a strategy file."
)
@shared.plot_option
@shared.format_option
@with_options()
def solve(
    against: str | None, output: Path | None, plot: Path | None, form: str, options: Options
) -> None:
    """Work out optimal play: each seat's chance to win, and when to hold.

    The best response to one strategy is a different one: it exploits that strategy's mistakes.
    """
    from tournament.analysis.export import refuse_to_overwrite, write_strategy_file
    from tournament.analysis.solving import solve_against
    from tournament.reports.analyses import solve_output
    from tournament.runs.latest_names import by_latest_names

    if output:
        refuse_to_overwrite(output)
    [opponent], options = by_latest_names([against], results_folder(), options)
    solved = solve_against(opponent, options)
    emit(solve_output(solved), form)
    if output:
        write_strategy_file(output, solved.solution.policy, f"{solved.title}.")
        say(f"Wrote {output}")
    if plot:
        from tournament.reports import charts

        charts.save(charts.policy_chart(solved), plot)
