"""What `check`, `solve`, `explain` and `tune` print."""

import math

from tournament.analysis.check import Checked, verdict_text
from tournament.analysis.explain import Explained
from tournament.analysis.solving import Solved
from tournament.analysis.thresholds import NEVER_HOLDS
from tournament.analysis.tune import Trial, Tuning
from tournament.pig.rules import turn_limit
from tournament.reports.output import Block, Items, Line, Output, Table, rate_with_margin
from tournament.support.text import command_line, counted


def check_output(checked: Checked) -> Output:
    passed = checked.rows
    rows = [
        [row["name"], verdict_text(row), rate_with_margin(row["win_rate"], row["margin"])]
        for row in passed
    ]
    blocks: list[Block] = []
    if rows:
        blocks.append(
            Table(["Strategy", "Verdict", f"Win rate vs {checked.baseline}"], rows, (0, 1), 0)
        )
    if live := [f"{r['name']} is not solvable: {r['why_live']}." for r in passed if r["why_live"]]:
        blocks.append(Items(live))
    if checked.rejections:
        blocks += ["Rejected:", Items([*map(str, checked.rejections)], wrap=False)]
    data = {
        "baseline": checked.baseline,
        "passed": passed,
        "rejected": checked.rejected,
        "warnings": checked.warnings,
    }
    return Output(blocks, [*passed, *checked.rejected], data)


def solve_output(found: Solved) -> Output:
    against, thresholds, rules = found.against, found.thresholds, found.solution.policy.rules
    scores = range(0, rules.goal, math.ceil(rules.goal / 10))
    columns = sorted({min(found.opponent_scores, key=lambda s: abs(s - score)) for score in scores})
    rows = [
        [str(score), *("-" if t == NEVER_HOLDS else f"{t:.0f}" for t in thresholds[score, columns])]
        for score in scores
    ]
    opponent = against or "optimal play"
    blocks: list[Block] = [found.title, Table(["Seat", "Chance to win"], found.seats)]
    if (thresholds[:, found.opponent_scores] == NEVER_HOLDS).all():
        blocks.append(f"Against {opponent}, it never holds short of the goal.")
    else:
        blocks += [
            "The turn total at which it first holds, by its own score (rows) and the opponent's "
            '(columns). "-" means that it rolls for the goal.',
            Table(["Score", *map(str, columns)], rows, left=()),
            "This is a summary: at some scores it rolls again at a higher turn total. "
            "--output FILE writes every decision as a strategy file.",
        ]
    data = {key: getattr(found, key) for key in ("first", "second", "win_rate", "against")}
    return Output(blocks, [data], data)


def explain_output(explained: Explained) -> Output:
    name, found, records = explained.name, explained.found, explained.rows
    figures = [
        ["Win rate", rate_with_margin(found.win_rate, found.margin)],
        ["Points per turn", f"{found.habits.points_per_turn:.2f}"],
        ["Its turns per game", f"{found.habits.turns_per_game:,.2f}"],
    ]
    blocks: list[Block] = [explained.title, Table(["Over both seats", ""], figures, left=(0, 1))]
    if found.draws:
        limit = turn_limit(explained.rules)
        blocks.append(f"{counted(found.draws, 'game')} stopped at {limit:,} turns, and count half.")
    if found.mistakes:
        total = 100 * sum(mistake.cost for mistake in found.mistakes)
        blocks += [
            f"Perfect play would win 50%. Its mistakes cost {total:.2f} points:",
            Items(explained.sentences),
        ]
    else:
        blocks.append("It made no mistakes." if found.games else "It makes no mistakes.")
    data = {
        "name": name,
        "vs_optimal": found.win_rate,
        "margin": found.margin,
        "gap": 1 - 2 * found.win_rate,
        **found.habits._asdict(),
        "games": found.games,
        "seed": explained.seed,
        "mistakes": records,
    }
    overall = {"name": name, "vs_optimal": found.win_rate, "vs_optimal_margin": found.margin}
    rows = [{**overall, **found.habits._asdict(), **record} for record in records or [{}]]
    return Output(blocks, rows, data)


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
        "best": {**Trial(*best[:3], error=None)._asdict(), "entrant": best.entrant},
        "baseline": tuning.baseline,
        "seed": tuning.seed,
        "trials": [trial._asdict() for trial in tuning.tried],
    }
    return Output(blocks, tuning.rows, data)
