from pathlib import Path

import click

from tournament.cli import shared
from tournament.options.options import Options
from tournament.reports.output import emit
from tournament.support.console import say


@click.command(short_help="Work out optimal play, or a best response.")
@click.option("--against", metavar="ENTRANT", help="Find the play that beats this one most often.")
@click.option(
    "--output", metavar="FILE", callback=shared.output_file(), help="Write it as a strategy file."
)
@shared.plot_option
@shared.format_option
@shared.with_options()
def solve(
    against: str | None, output: Path | None, plot: Path | None, form: str, options: Options
) -> None:
    """Work out optimal play: each seat's chance to win, and when to hold.

    The best response to one strategy is a different one: it exploits that strategy's mistakes.
    """
    from tournament.analysis.export import refuse_to_overwrite, write_strategy_file
    from tournament.analysis.solving import solve
    from tournament.options.keywords import Loading, keywords_of
    from tournament.reports.analyses import solve_output

    if output:
        refuse_to_overwrite(output)
    found = solve(against, **keywords_of(options, Loading))
    emit(solve_output(found), form)
    if output:
        write_strategy_file(output, found.solution.policy, f"{found.title}.")
        say(f"Wrote {output}")
    if plot:
        from tournament.reports import charts

        charts.save(charts.policy_chart(found), plot)
