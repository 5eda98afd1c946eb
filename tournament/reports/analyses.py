"""What `check`, `solve`, `explain` and `tune` print."""

import math

from tournament.analysis.check import Checked
from tournament.analysis.explain import Explanation
from tournament.analysis.solving import Solved
from tournament.analysis.thresholds import NEVER_HOLDS
from tournament.analysis.tune import Trial, Tuning
from tournament.pig.rules import turn_limit
from tournament.reports.tables import Block, Items, Line, Output, Table, rate_with_margin
from tournament.runs.options import Options
from tournament.support.text import command_line, counted, percent

MAX_SENTENCES = 5
MAX_TRIALS_SHOWN = 10


def check_output(checked: Checked) -> Output:
    records = [
        {
            "name": verdict.name,
            "file": verdict.entrant.source.file,
            "solvable": verdict.tables is not None,
            "why_live": verdict.why_live,
            "win_rate": pairing["win_rate"],
            "margin": pairing["margin"],
        }
        for verdict, pairing in checked.passed
    ]
    rows = [
        [
            verdict.name,
            "OK, solvable" if verdict.tables else "OK, played live",
            rate_with_margin(pairing["win_rate"], pairing["margin"]),
        ]
        for verdict, pairing in checked.passed
    ]
    blocks: list[Block] = []
    if rows:
        blocks.append(
            Table(["Strategy", "Verdict", f"Win rate vs {checked.baseline}"], rows, (0, 1), 0)
        )
    if live := [
        f"{e.name} is not solvable: {e.why_live}." for e, _ in checked.passed if e.why_live
    ]:
        blocks.append(Items(live))
    if checked.rejected:
        blocks += ["Rejected:", Items([*map(str, checked.rejected)], wrap=False)]
    rejected = [each.row() for each in checked.rejected]
    data = {
        "baseline": checked.baseline,
        "passed": records,
        "rejected": rejected,
        "warnings": [each.row() for each in checked.warnings],
    }
    return Output(blocks, [*records, *rejected], data)


def solve_output(found: Solved) -> Output:
    solution, against, thresholds = found.solution, found.against, found.thresholds
    rules = solution.policy.rules
    first, second = float(solution.moving[0, 0]), float(solution.waiting[0, 0])
    scores = range(0, rules.goal, math.ceil(rules.goal / 10))
    columns = sorted({min(found.opponent_scores, key=lambda s: abs(s - score)) for score in scores})
    rows = [
        [str(score), *("-" if t == NEVER_HOLDS else f"{t:.0f}" for t in thresholds[score, columns])]
        for score in scores
    ]
    opponent = against or "optimal play"
    blocks: list[Block] = [
        found.title,
        Table(
            ["Seat", "Chance to win"],
            [
                ["First", percent(first, 6)],
                ["Second", percent(second, 6)],
                ["Both", percent((first + second) / 2, 6)],
            ],
        ),
    ]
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
    data = {"first": first, "second": second, "win_rate": (first + second) / 2, "against": against}
    return Output(blocks, [data], data)


def explain_output(found: Explanation, options: Options) -> Output:
    name = found.name
    estimated = f", from {counted(found.games, 'game')}, seed {options.seed}" if found.games else ""
    figures = [
        ["Win rate", rate_with_margin(found.win_rate, found.margin)],
        ["Points per turn", f"{found.habits.points_per_turn:.2f}"],
        ["Its turns per game", f"{found.habits.turns_per_game:,.2f}"],
    ]
    blocks: list[Block] = [
        f"{options.rules}: {name} against optimal play{estimated}",
        Table(["Over both seats", ""], figures, left=(0, 1)),
    ]
    if found.draws:
        limit = turn_limit(options.rules)
        blocks.append(f"{counted(found.draws, 'game')} stopped at {limit:,} turns, and count half.")
    shown, rest = found.mistakes[:MAX_SENTENCES], found.mistakes[MAX_SENTENCES:]
    sentences = [mistake.sentence for mistake in shown]
    if rest:
        sentences.append(
            f"All its other mistakes cost {100 * sum(m.cost for m in rest):.2f} points."
        )
    if shown:
        total = 100 * sum(mistake.cost for mistake in found.mistakes)
        blocks += [
            f"Perfect play would win 50%. Its mistakes cost {total:.2f} points:",
            Items(sentences),
        ]
    else:
        blocks.append("It made no mistakes." if found.games else "It makes no mistakes.")
    records = [
        {
            **{
                key: getattr(mistake, key)
                for key in ("when", "habit", "cost", "margin", "sentence")
            },
            **{
                key: getattr(mistake.example, key)
                for key in ("turn_total", "score", "opponent_score")
            },
        }
        for mistake in found.mistakes
    ]
    data = {
        "name": name,
        "vs_optimal": found.win_rate,
        "margin": found.margin,
        "gap": 1 - 2 * found.win_rate,
        **found.habits._asdict(),
        "games": found.games,
        "seed": options.seed if found.games else None,
        "mistakes": records,
    }
    overall = {"name": name, "vs_optimal": found.win_rate, "vs_optimal_margin": found.margin}
    rows = [{**overall, **found.habits._asdict(), **record} for record in records or [{}]]
    return Output(blocks, rows, data)


def tune_output(tuning: Tuning, options: Options) -> Output:
    best, trials = tuning.best, tuning.trials
    measured = sorted(
        ((t.win_rate, t.margin or 0.0, t.parameters) for t in trials if t.win_rate is not None),
        key=lambda trial: -trial[0],
    )
    rows = [
        [
            *map(str, parameters.values()),
            percent(rate, 3) + (f" ± {100 * margin:.2f}" if margin else ""),
        ]
        for rate, margin, parameters in measured[:MAX_TRIALS_SHOWN]
    ]
    tried = (
        f"all {len(trials):,}"
        if len(trials) == tuning.grid_size
        else f"{len(trials):,} of {tuning.grid_size:,}"
    )
    failed = f" {len(trials) - len(measured):,} failed." if len(measured) < len(trials) else ""
    again = ", measured again on fresh dice" if best.margin else ""
    blocks: list[Block] = [
        f"{options.rules}: tried {tried} combinations against {tuning.baseline}, "
        f"seed {options.seed}.{failed}",
        Table([*best.parameters, "Win rate"], rows, left=()),
        f"The best wins {rate_with_margin(best.win_rate or 0, best.margin or 0)}{again}. "
        "Enter it as:",
        Line(command_line(tuning.entrant)),
    ]
    data = {
        "best": {**best._asdict(), "entrant": tuning.entrant},
        "baseline": tuning.baseline,
        "seed": options.seed,
        "trials": [trial._asdict() for trial in trials],
    }
    records = [
        {f"parameter {k}" if k in Trial._fields else k: v for k, v in t.parameters.items()}
        | {"win_rate": t.win_rate, "margin": t.margin, "error": t.error}
        for t in trials
    ]
    return Output(blocks, records, data)
