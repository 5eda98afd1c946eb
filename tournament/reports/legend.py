"""The sentences that say what a run was and what its standings mean, in a terminal or on a page."""

from typing import NamedTuple

from tournament.messages.analyses import OptimalIsForTwo
from tournament.pig.rules import has_last_turns, passing_may_pay
from tournament.records.results import Results, is_sample
from tournament.records.summary import (
    FOR_TWO,
    SHARED_RANK,
    UNCERTAIN_RANK,
    games_in,
    has_optimal,
    rank_marks,
    seats_optimal_at_a_table,
    shows_simulated,
)
from tournament.support.text import counted, percent

_MEANINGS_OF_MARKS = {
    SHARED_RANK: "a shared rank.",
    UNCERTAIN_RANK: "a rank too close to call.",
    SHARED_RANK + UNCERTAIN_RANK: "a rank that is both shared and too close to call.",
}


class Note(NamedTuple):
    text: str
    column: str | None = None  # That of the standings which it explains, if any.


def headline(run: Results) -> str:
    if run.is_anonymous:
        return f"{run.rules}: {contest(run)}"
    return f"{run.rules}: {contest(run)}, seed {run.seed}"


def contest(run: Results) -> str:
    """Say who met whom, as in "round robin of 4 strategies, 12,000 games"."""
    entrants = counted(len(run.standings), "strategy", "strategies")
    tables = counted(len(run.tables), "table")
    if run.baseline:
        who = f"{entrants} against {_the_baseline(run)}"
    elif run.rules.players == 2:
        who = f"round robin of {entrants}"
    elif is_sample(run):
        who = f"{entrants} at a sample of {tables}"
    else:
        who = f"{entrants} at {tables}"
    games = int(games_in(run).sum())
    return f"{who}, {counted(games, 'game') if games else 'solved'}"


def lead_for_a_page(run: Results) -> str:
    """Return the line above the standings. It is for the class if the run is anonymous."""
    if run.is_anonymous:
        return "Choose your alias to see how your strategy did, and what would make it better."
    return fair_figure(run) if run.standings.vs_optimal.notna().any() else ""


def fair_figure(run: Results) -> str:
    what = "the fair figure to grade on:" if run.rules.players == 2 else "from a game for two, and"
    return f'"Vs optimal" is {what} late files do not move it, as they do win rates and ranks.'


def even_share(run: Results) -> str:
    """Say what a win rate should be measured by, unless it is the 50% that everyone expects."""
    if run.rules.players == 2:
        return ""
    return f"An even share is {percent(1 / run.rules.players, 1)}."


def notes_for_a_terminal(run: Results) -> list[str]:
    about_win_rate = [_win_rate_meaning(run)]
    if (run.standings.margin == 0).any():
        about_win_rate.append('"exact" means calculated, with no luck in it.')
    if _has_margins(run):
        about_win_rate.append(_margin_meaning(run))
    if shows_simulated(run):
        about_win_rate.append("Simulated is the same rate in the games that were played.")
    about_win_rate += _about_ties(run)
    return [
        " ".join(about_win_rate),
        *(note.text for note in _about_other_columns(run)),
        *_about_the_ranking(run),
        *_about_marks(run, advice=" A smaller --margin would tell more."),
    ]


def notes_for_a_page(run: Results) -> list[Note]:
    """Return the notes for a page, which has no column of margins, and no word "exact" in one."""
    exact = "calculated exactly, with no luck in it."
    if _has_margins(run):
        precision = f"{_margin_meaning(run)} A rate with none is {exact}"
    else:
        precision = f"Each rate is {exact}"
    return [
        Note(_win_rate_meaning(run), "win_rate"),
        Note(precision),
        *map(Note, _about_ties(run)),
        *_about_other_columns(run),
        *map(Note, _about_the_ranking(run)),
        *map(Note, _about_marks(run)),
    ]


def _about_ties(run: Results) -> list[str]:
    return ["A tied game is shared equally."] if has_last_turns(run.rules) else []


def _has_margins(run: Results) -> bool:
    return bool((run.standings.margin > 0).any())


def _the_baseline(run: Results) -> str:
    if run.rules.players == 2:
        return str(run.baseline)
    return f"{run.rules.players - 1} copies of {run.baseline}"


def _win_rate_meaning(run: Results) -> str:
    if run.baseline:
        whom = f"against {_the_baseline(run)}"
    elif run.rules.players == 2:
        whom = "averaged over all opponents"
    else:
        whom = "averaged over its tables"
    if run.rules.players == 2:
        return f"Win rate is the chance to win a game, {whom}, moving first half of the time."
    return (
        f"Win rate is the chance to win a game, {whom}, from every seat equally. {even_share(run)}"
    )


def _margin_meaning(run: Results) -> str:
    if run.rules.players == 2:
        source = "games that had to be played"
    elif is_sample(run):
        source = "the luck of the dice and of the draw for tables"
    else:
        source = "the luck of the dice"
    return f"± is the 95% margin of error, in points, from {source}."


def _about_other_columns(run: Results) -> list[Note]:
    if run.rules.players > 2:
        return [Note(FOR_TWO + _about_passing(run), "vs_optimal")]
    if run.baseline:
        note = Note("First and Second are the win rates from each seat.", "first")
    else:
        note = Note("Won counts the opponents that it beats more often than not.", "pairings_won")
    vs_optimal = "Vs optimal is the win rate against perfect play, whoever else entered."
    return [note, Note(vs_optimal + _about_passing(run), "vs_optimal")]


def _about_passing(run: Results) -> str:
    if not passing_may_pay(run.rules):
        return ""
    return " Optimal play never passes, so a strategy that does may get more than 50%."


def _about_the_ranking(run: Results) -> list[str]:
    is_for_two = run.rules.players == 2
    lines = []
    if is_for_two and _has_margins(run) and run.pairings.live_first.notna().any():
        lines.append(
            "A strategy that cannot be calculated is played live, in real games. "
            "A live win rate has the dice's luck taken out, so it is not the share won."
        )
    if seats_optimal_at_a_table(run):
        lines.append(OptimalIsForTwo().text())
    if run.rank_by == "won":
        lines.append("Ranks go by Won, and then by win rate.")
    elif run.rank_by == "vs-optimal":
        lines.append("Ranks go by Vs optimal.")
        if run.standings.vs_optimal.isna().any():
            who = "were played live" if is_for_two else "cannot play a game for two"
            lines.append(f"This run has none for those that {who}, so they come last.")
    elif is_for_two and has_optimal(run) and not passing_may_pay(run.rules):
        lines.append(
            "No strategy beats optimal play head to head. But optimal play does not exploit "
            "weak play, so it may not rank first."
        )
    return lines


def _about_marks(run: Results, advice: str = "") -> list[str]:
    """Explain each kind of mark by the first rank that has it."""
    marks = rank_marks(run)
    first_rank_with: dict[str, int] = {}
    for name, rank in zip(run.standings.name, run.standings["rank"], strict=True):
        first_rank_with.setdefault(marks[name], rank)
    lines = [
        f"{first_rank_with[mark]}{mark} marks {meaning}"
        for mark, meaning in _MEANINGS_OF_MARKS.items()
        if mark in first_rank_with
    ]
    if any(UNCERTAIN_RANK in mark for mark in first_rank_with):
        lines[-1] += advice
    return lines
