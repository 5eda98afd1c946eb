"""A run's standings as people read them. A terminal, a notebook and a page all start from here."""

from collections import Counter
from typing import TYPE_CHECKING

import pandas as pd

from tournament.messages.analyses import OptimalIsForTwo
from tournament.records.frames import rows_of
from tournament.records.rows import ROUNDING, Standing
from tournament.support.text import percent, printable

if TYPE_CHECKING:
    from tournament.records.results import Results

FOR_TWO = (
    "Vs optimal is the win rate in a game for two players against perfect play, whoever else "
    "entered."
)
SHARED_RANK = "="
UNCERTAIN_RANK = "?"

_TINY_MARGIN = 5e-5  # Below this, two decimals of a point would show 0.00.


def as_text(run: "Results") -> str:
    return "\n".join([_shown_frame(run).to_string(index=False), *_footnotes(run)])


def as_html(run: "Results") -> str:
    footnotes = pd.DataFrame(_footnotes(run)).to_html(index=False, header=False, border=0)
    return _shown_frame(run).to_html(index=False) + footnotes


def _shown_frame(run: "Results") -> pd.DataFrame:
    return pd.DataFrame(shown_columns(run)).map(printable)


def _footnotes(run: "Results") -> list[str]:
    lines = [f"{run.rules}, seed {run.seed}"]
    if run.rules.players > 2:
        lines.append(FOR_TWO)
    if seats_optimal_at_a_table(run):
        lines.append(OptimalIsForTwo().text())
    lines += [f"Rejected: {rejection}" for rejection in run.rejections]
    lines += [f"Missing: {student.name}" for student in run.missing]
    lines += [f"Warning: {notice}" for notice in run.notices]
    return [printable(line) for line in lines]


def shown_columns(run: "Results", top: int | None = None) -> dict[str, list[str]]:
    """Return the cells of the standings, or of the `top` ones, by heading."""
    rows = rows_of(run.standings[:top], Standing)
    marks = rank_marks(run)
    digits = len(str(rows[-1].rank))
    columns = {
        "Rank": [f"{row.rank:>{digits}}{marks[row.name]}" for row in rows],
        "Strategy": [row.name for row in rows],
        "Win rate": [percent(row.win_rate) for row in rows],
        "Margin": [margin_text(row.margin) for row in rows],
    }
    if shows_simulated(run):
        columns["Simulated"] = [percent(rate) for rate in run.standings.simulated[:top]]
    if run.rules.players == 2 and run.baseline:
        columns["First"] = [percent(row.first) for row in rows]
        columns["Second"] = [percent(row.second) for row in rows]
    elif run.rules.players == 2:
        columns["Won"] = [f"{row.pairings_won}/{row.pairings}" for row in rows]
    columns["Vs optimal"] = [vs_optimal_text(row) for row in rows]
    if moved := moves(run):
        columns["Moved"] = [move_text(moved[row.name]) for row in rows]
    return columns


def moves(run: "Results") -> dict[str, int | None]:
    """Return, by name, the places that each has risen in an update, or None for a newcomer."""
    if run.standings.previous_rank.isna().all():
        return {}
    return {
        row.name: None if row.previous_rank is None else row.previous_rank - row.rank
        for row in rows_of(run.standings, Standing)
    }


def move_text(places: int | None) -> str:
    if places is None:
        return "new"
    if places == 0:
        return ""
    return f"up {places}" if places > 0 else f"down {-places}"


def rank_marks(run: "Results") -> dict[str, str]:
    """Return, by name, the signs that say that a rank is shared, or is too close to call."""
    rows = rows_of(run.standings, Standing)
    entrants_at = Counter(row.rank for row in rows)
    marks = {}
    for row in rows:
        shared = SHARED_RANK if entrants_at[row.rank] > 1 else ""
        uncertain = UNCERTAIN_RANK if row.rank_uncertain else ""
        marks[row.name] = shared + uncertain
    return marks


def margin_text(margin: float) -> str:
    if not margin:
        return "exact"
    decimals = 4 if margin < _TINY_MARGIN else 2
    return f"±{100 * margin:.{decimals}f}"


def vs_optimal_text(row: Standing) -> str:
    if row.vs_optimal is None:
        return "-"
    if row.vs_optimal_margin:
        return f"{percent(row.vs_optimal)} {margin_text(row.vs_optimal_margin)}"
    return percent(row.vs_optimal)


def shows_simulated(run: "Results") -> bool:
    """Say whether the share of games won is worth a column beside the win rate."""
    games = games_in(run)
    # Pooled over pairings of unequal length, it would not be comparable with the win rate.
    if run.baseline or games.min() != games.max() or games.max() == 0:
        return False
    if run.rules.players == 2:
        return not run.standings.live.all()
    # At a larger table that was not solved, it is the win rate itself.
    return not run.standings.margin.any()


def games_in(run: "Results") -> "pd.Series[int]":
    """Return how many games were played in each pairing, or at each table."""
    return run.pairings.games if run.rules.players == 2 else run.tables.games


def has_optimal(run: "Results") -> bool:
    """Say whether any entrant plays a game for two perfectly."""
    return bool((abs(run.standings.vs_optimal - 0.5) < ROUNDING).any())


def seats_optimal_at_a_table(run: "Results") -> bool:
    """Say whether play that is perfect for two took part among more, where it is not."""
    return run.rules.players > 2 and (has_optimal(run) or "optimal" in run.built_in)
