"""What `check`, `solve`, `explain` and `tune` print."""

import math
from typing import TYPE_CHECKING

from tournament.analysis.check import Checked
from tournament.analysis.thresholds import NEVER_HOLDS
from tournament.engine.mistakes import cost_text
from tournament.engine.ndarrays import Floats
from tournament.pig.rules import has_last_turns, house_rules, turn_limit
from tournament.reports.output import (
    Block,
    Code,
    Items,
    Output,
    Table,
    Unwrapped,
    rate_with_margin,
    titled,
)
from tournament.support.text import command_line, counted, percent

if TYPE_CHECKING:  # `check` should not wait for these.
    from tournament.analysis.explain import Explained
    from tournament.analysis.solving import Solved
    from tournament.analysis.tune import Tuning

CHECK_LEGEND = '"Vs optimal" is the win rate against perfect play, so 50% is the most there is.'
SOLVABLE_MEANS = '"Solvable" means that its win rates can be calculated, with no luck in them.'
LIVE_MEANS = '"Played live" means measured in real games. ± is the margin of error.'
SCORES_SHOWN = 10  # Along each side of a solution's summary.


def check_output(checked: Checked) -> Output:
    data = {
        "baseline": checked.baseline,
        "passed": checked.rows,
        "rejected": checked.rejected,
        "warnings": checked.warnings,
    }
    return Output(_check_blocks(checked), [*checked.rows, *checked.rejected], data)


def _check_blocks(checked: Checked) -> list[Block]:
    blocks: list[Block] = []
    if house_rules(checked.rules):
        blocks.append(str(checked.rules))
    if checked.rows:
        headers, rows = checked.headers, checked.table(rate_with_margin)
        blocks.append(Table(headers, rows, left=(0, 1), flexible=0))
        blocks += [CHECK_LEGEND, SOLVABLE_MEANS]
    live = [row for row in checked.rows if row["why_live"]]
    if live:
        blocks.append(LIVE_MEANS)
        blocks.append(Items([f"{row['name']} is not solvable: {row['why_live']}." for row in live]))
    return blocks + titled("Rejected:", [str(rejection) for rejection in checked.rejections])


def solve_output(solved: "Solved") -> Output:
    blocks = [
        solved.title,
        Table(["Seat", "Chance to win"], solved.seats),
        *_where_it_holds(solved),
    ]
    data = {
        "first": solved.first,
        "second": solved.second,
        "win_rate": solved.win_rate,
        "against": solved.against,
    }
    return Output(blocks, [data], data)


def _where_it_holds(solved: "Solved") -> list[Block]:
    by_seat = [solved.thresholds, solved.thresholds_in(seat=1)]
    if all((seat[:, solved.opponent_scores] == NEVER_HOLDS).all() for seat in by_seat):
        return [f"Against {solved.against or 'optimal play'}, it never holds short of the goal."]
    first, second = (_at_round_scores(solved, thresholds) for thresholds in by_seat)
    tables: list[Block] = [first]
    if solved.depends_on_seat:
        tables = ["Moving first:", first, "Moving second:", second]
    if has_last_turns(solved.solution.policy.rules):
        tables.append("In a last turn it rolls until it leads, or takes a tie if that is better.")
    return [
        "The turn total at which it first holds, by its own score (rows) and the opponent's "
        '(columns). "-" means that it rolls for the goal.',
        *tables,
        "This is a summary: at some scores it rolls again at a higher turn total. "
        "--output FILE writes every decision as a strategy file.",
    ]


def _at_round_scores(solved: "Solved", all_thresholds: Floats) -> Table:
    goal = solved.solution.policy.rules.goal
    scores = range(0, goal, math.ceil(goal / SCORES_SHOWN))
    opponent_scores = sorted({_nearest(solved.opponent_scores, score) for score in scores})
    rows = []
    for score in scores:
        thresholds = all_thresholds[score, opponent_scores]
        cells = ["-" if total == NEVER_HOLDS else f"{total:.0f}" for total in thresholds]
        rows.append([str(score), *cells])
    return Table(["Score", *map(str, opponent_scores)], rows, left=())


def _nearest(scores: list[int], wanted: int) -> int:
    return min(scores, key=lambda score: abs(score - wanted))


def explain_output(explained: "Explained") -> Output:
    vs_optimal = explained.against_optimal
    habits = vs_optimal.habits._asdict()
    data = {
        "name": explained.name,
        "against": explained.rivals,
        "win_rate": explained.win_rate,
        "vs_optimal": vs_optimal.win_rate,
        "margin": explained.margin,
        "gap": 1 - 2 * vs_optimal.win_rate,
        **habits,
        "games": (explained.found or vs_optimal).games,
        "seed": explained.seed,
        "tips": explained.tip_rows,
        "mistakes": explained.rows,
    }
    overall: dict[str, object] = {
        "name": explained.name,
        "vs_optimal": vs_optimal.win_rate,
        "vs_optimal_margin": vs_optimal.margin,
        **habits,
    }
    if not explained.is_against_optimal:
        overall |= {"against": explained.against, "win_rate": explained.win_rate}
    records = [overall | mistake for mistake in explained.rows] or [overall]
    blocks = [*_figures_of(explained), *_tips_for(explained), *_mistakes_of(explained)]
    return Output(blocks, records, data)


def _figures_of(explained: "Explained") -> list[Block]:
    vs_optimal = explained.against_optimal
    figures = [["Vs optimal", rate_with_margin(vs_optimal.win_rate, vs_optimal.margin)]]
    habits = [
        ["Points per turn", f"{explained.points_per_turn:.2f}"],
        ["Its turns per game", f"{explained.turns_per_game:,.2f}"],
    ]
    if explained.is_against_optimal:
        figures += habits
    else:
        rate = rate_with_margin(explained.win_rate, explained.margin)
        figures.insert(0, [f"Vs {explained.against}", rate])
    blocks: list[Block] = [explained.title, Table(["On average", ""], figures, left=(0, 1))]
    if explained.found and explained.found.draws:
        games = counted(explained.found.draws, "game")
        blocks.append(f"{games} stopped at {turn_limit(explained.rules):,} turns, and count half.")
    return blocks


def _tips_for(explained: "Explained") -> list[Block]:
    blocks: list[Block] = []
    for words, code in explained.advice.passages(explained.against):
        blocks += [words, Code(code)] if code else [words]
    return blocks


def _mistakes_of(explained: "Explained") -> list[Block]:
    found = explained.found
    if not found:
        return [
            "Mistakes are listed only against one rival whose play can be calculated, "
            "in games that must end."
        ]
    if not found.mistakes:
        return ["It made no mistakes." if found.games else "It makes no mistakes."]
    best = "50% is a perfect result"
    if not explained.is_against_optimal:
        best = f"The best play against {explained.against} would win {percent(found.best_win_rate)}"
    total = cost_text(sum(mistake.cost for mistake in found.mistakes))
    as_it_is = "Before any tip, its" if explained.advice.tips else "Its"
    return [f"{best}. {as_it_is} mistakes take {total} off that:", Items(explained.sentences)]


def tune_output(tuning: "Tuning") -> Output:
    best = tuning.best
    again = ", measured again on fresh dice" if best.margin else ""
    blocks: list[Block] = [
        tuning.title,
        Table([*best.parameters, "Win rate"], tuning.leaders, left=()),
        f"The best wins {rate_with_margin(best.win_rate, best.margin)}{again}.",
        *tuning.doubts,
        "To use it, write its values in your file, or give this to `tournament run`:",
        Unwrapped(command_line(str(best.entrant))),
    ]
    data = {
        "best": {
            "parameters": best.parameters,
            "win_rate": best.win_rate,
            "margin": best.margin,
            "error": None,
            "entrant": best.entrant,
        },
        "baseline": tuning.baseline,
        "seed": tuning.seed,
        "trials": [trial._asdict() for trial in tuning.tried],
    }
    return Output(blocks, tuning.rows, data)
