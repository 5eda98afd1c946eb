"""What `check`, `solve`, `explain` and `tune` print."""

import math

from tournament.analysis.check import Checked, verdict_text
from tournament.analysis.explain import Explained
from tournament.analysis.solving import Solved
from tournament.analysis.thresholds import NEVER_HOLDS
from tournament.analysis.tune import Tuning
from tournament.engine.ndarrays import Floats
from tournament.pig.rules import has_last_turns, house_rules, turn_limit
from tournament.reports.output import Block, Items, Line, Output, Table, rate_with_margin
from tournament.support.text import command_line, counted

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
        headers = ["Strategy", "Verdict", f"Win rate vs {checked.baseline}"]
        rows = [
            [row["name"], verdict_text(row), rate_with_margin(row["win_rate"], row["margin"])]
            for row in checked.rows
        ]
        blocks.append(Table(headers, rows, left=(0, 1), flexible=0))
    live = [row for row in checked.rows if row["why_live"]]
    if live:
        blocks.append(Items([f"{row['name']} is not solvable: {row['why_live']}." for row in live]))
    if checked.rejections:
        reasons = [str(rejection) for rejection in checked.rejections]
        blocks += ["Rejected:", Items(reasons, wrap=False)]
    return blocks


def solve_output(solved: Solved) -> Output:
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


def _where_it_holds(solved: Solved) -> list[Block]:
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


def _at_round_scores(solved: Solved, all_thresholds: Floats) -> Table:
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


def explain_output(explained: Explained) -> Output:
    explanation = explained.found
    habits = explanation.habits._asdict()
    data = {
        "name": explained.name,
        "vs_optimal": explanation.win_rate,
        "margin": explanation.margin,
        "gap": 1 - 2 * explanation.win_rate,
        **habits,
        "games": explanation.games,
        "seed": explained.seed,
        "mistakes": explained.rows,
    }
    overall = {
        "name": explained.name,
        "vs_optimal": explanation.win_rate,
        "vs_optimal_margin": explanation.margin,
        **habits,
    }
    records = [overall | mistake for mistake in explained.rows] or [overall]
    return Output(_explain_blocks(explained), records, data)


def _explain_blocks(explained: Explained) -> list[Block]:
    explanation = explained.found
    figures = [
        ["Win rate", rate_with_margin(explanation.win_rate, explanation.margin)],
        ["Points per turn", f"{explanation.habits.points_per_turn:.2f}"],
        ["Its turns per game", f"{explanation.habits.turns_per_game:,.2f}"],
    ]
    blocks: list[Block] = [explained.title, Table(["Over both seats", ""], figures, left=(0, 1))]
    if explanation.draws:
        games = counted(explanation.draws, "game")
        blocks.append(f"{games} stopped at {turn_limit(explained.rules):,} turns, and count half.")
    if explanation.mistakes:
        total = 100 * sum(mistake.cost for mistake in explanation.mistakes)
        blocks.append(f"Perfect play would win 50%. Its mistakes cost {total:.2f} points:")
        blocks.append(Items(explained.sentences))
    elif explanation.games:
        blocks.append("It made no mistakes.")
    else:
        blocks.append("It makes no mistakes.")
    return blocks


def tune_output(tuning: Tuning) -> Output:
    best = tuning.best
    again = ", measured again on fresh dice" if best.margin else ""
    blocks: list[Block] = [
        tuning.title,
        Table([*best.parameters, "Win rate"], tuning.leaders, left=()),
        f"The best wins {rate_with_margin(best.win_rate, best.margin)}{again}. Enter it as:",
        Line(command_line(str(best.entrant))),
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
