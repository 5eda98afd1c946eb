"""A saved run as one self-contained HTML page, for the whole class."""

from typing import NamedTuple

from tournament.entrants.notices import Notice
from tournament.pig.rules import DEFAULT_GOAL
from tournament.records.results import Results
from tournament.records.rows import Standing
from tournament.reports.columns import Column, PageStandings
from tournament.reports.heat_map import HeatMap
from tournament.reports.legend import contest
from tournament.reports.panels import (
    NO_TIPS,
    Plays,
    Tips,
    games_stopped,
    renamed,
    tables_played,
    twins_in,
)
from tournament.reports.paths import with_short_paths
from tournament.reports.remarks import Remarks
from tournament.reports.rendering import render

MAX_PROJECTED = 10
MAX_ANALYSED = 1_000
MIN_ANALYSED = 10


class TopTen(NamedTuple):
    """The leaders, in type that fills a screen."""

    rows: list[Standing]
    columns: list[Column]
    winners: int  # It is 0 if first place is too close to call.
    more_at_last_rank: int  # How many share the last of their ranks, but do not fit.
    marks: str  # All that follow their ranks.


def page(saved: Results, tips: Tips = NO_TIPS) -> bytes:
    run = with_short_paths(saved)
    standings = PageStandings(run)
    most_analysed = _most_analysed(run.rules.goal)
    remarks = Remarks(run)
    return render(
        "class.html",
        scripts=("common.js", "maps.js", "pairings.js", "search.js", "page.js"),
        run=run,
        is_command_shortened=run.command != saved.command,
        contest=contest(run),
        standings=standings,
        top_ten=_top_ten(standings),
        heat_map=HeatMap(run) if run.rules.players == 2 else None,
        most_analysed=most_analysed,
        plays=Plays(
            run, {row.name for row in standings.rows[:most_analysed]}, renamed(tips, saved, run)
        ),
        why_live={entrant.name: entrant.why_live for entrant in run.entrants},
        twins=twins_in(run),
        games_stopped=games_stopped(run),
        tables_played=tables_played(run),
        remarks=remarks,
        warnings=_warnings_with_entrants(run, remarks),
    )


def _warnings_with_entrants(run: Results, remarks: Remarks) -> list[tuple[Notice, str]]:
    """Pair each warning with the entrant whose it is, or with its own name if it is nobody's."""
    entrant_of = {id(notice): name for name in run.names for notice in remarks.about(name)}
    return [(notice, entrant_of.get(id(notice), notice.name)) for notice in run.notices]


def _most_analysed(goal: int) -> int:
    """The work for each entrant grows with the cube of the goal, so larger goals get fewer."""
    share = min(1, DEFAULT_GOAL / goal) ** 3
    return max(MIN_ANALYSED, int(MAX_ANALYSED * share))


def _top_ten(standings: PageStandings) -> TopTen:
    top = standings.rows[:MAX_PROJECTED]
    rest = standings.rows[MAX_PROJECTED:]
    return TopTen(
        rows=top,
        columns=standings.columns_to_project(top),
        winners=sum(standings.has_won(row) for row in top),
        more_at_last_rank=[row.rank for row in rest].count(top[-1].rank),
        marks="".join(standings.marks[row.name] for row in top),
    )
