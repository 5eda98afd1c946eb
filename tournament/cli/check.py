"""`tournament check`, which says whether strategies can play, and how well."""

import click

from tournament.cli import next_step, shared
from tournament.cli.help import Command
from tournament.cli.options import with_options
from tournament.options.options import Options
from tournament.reports.output import emit
from tournament.support.usual_folders import results_folder


@click.command(
    cls=Command,
    short_help="Say whether strategies can play, and how well.",
    everyday=["--baseline"],
    examples={
        "Check strategies/mine.py": "tournament check mine",
        "Measure it against another opponent": "tournament check mine --baseline hold-at-25",
    },
)
@click.argument("entrants", nargs=-1, required=True, metavar="ENTRANT...")
@shared.baseline_option("The opponent.  [default: hold-at-20]")
@shared.margin_option
@shared.seed_option
@shared.jobs_option
@shared.format_option
@with_options(any_players=True)
def check(entrants: tuple[str, ...], baseline: str | None, form: str, options: Options) -> int:
    """Say whether each ENTRANT can play, and measure it against one opponent and optimal play.

    An ENTRANT is a file, a folder, a .zip or a strategy's name. The exit status is 1 if any
    cannot play.
    """
    from tournament.analysis.check import check_entrants
    from tournament.reports.analyses import check_output
    from tournament.reports.warnings import warn_of
    from tournament.runs.latest_names import by_latest_names

    results = results_folder()
    [*typed, opponent], options = by_latest_names([*entrants, baseline], results, options)
    checked = check_entrants(typed, opponent, options)
    warn_of(checked.notices)
    emit(check_output(checked), form)
    next_step.after_check(entrants, checked)
    return shared.FAILED if checked.rejections else shared.DONE
