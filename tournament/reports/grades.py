"""A row for each student of a run."""

import math
from typing import Any

from tournament.entrants.naming import natural_order
from tournament.records.aliases import aliases
from tournament.records.results import Results, vs_optimal_text
from tournament.reports.output import Block, Items, Output, Table
from tournament.reports.standings import fair_figure, headline
from tournament.submissions.sources import Student
from tournament.support.console import log
from tournament.support.text import listed, percent


def grades_output(run: Results) -> Output:
    standings: list[Any] = run.standings.to_dict("records")
    alias = aliases(run)
    has_students = bool(run.missing) or any(r.get("student") for r in (*standings, *run.rejected))

    def record(entered: Any, status: str, reason: str | None = None) -> dict[str, Any]:
        student = Student(**entered.get("student") or {"name": entered["name"]})
        vs_optimal = entered.get("vs_optimal", math.nan)
        return {
            "name": student.name,
            "id": student.id,
            "alias": alias.get(entered.get("name")),
            "status": status,
            "rank": entered.get("rank"),
            "win_rate": entered.get("win_rate"),
            "vs_optimal": None if math.isnan(vs_optimal) else vs_optimal,
            "late": student.late,
            "reason": reason,
        }

    unmatched = {each.name: each.message for each in run.notices if each.kind == "unmatched"}
    everyone: list[tuple[Any, str, str | None]] = [
        (row, "ranked", unmatched.get(row["name"])) for row in standings
    ]
    for row in run.rejected:
        line = f"line {row['line']}: " if row["line"] else ""
        everyone.append((row, "rejected", line + row["reason"]))
    everyone += [({"student": each.row()}, "missing", None) for each in run.missing]
    pairs = [
        (record(*each), each[0]) for each in everyone if each[0].get("student") or not has_students
    ]
    others = [row["name"] for row, _, _ in everyone if has_students and not row.get("student")]
    if others := [name for name in others if name not in run.built_in]:
        log.warning("no row is given to what is no student's: %s.", listed(others))
    pairs.sort(key=lambda pair: natural_order(pair[0]["name"]))
    records = [each for each, _ in pairs]
    columns = {
        "Student" if has_students else "Entrant": [each["name"] for each in records],
        "Id": [each["id"] or "" for each in records],
        "Alias": [each["alias"] or "" for each in records],
        "Status": [each["status"] + ", late" * each["late"] for each in records],
        "Rank": [str(each["rank"] or "") for each in records],
        "Win rate": [percent(each["win_rate"]) if each["rank"] else "" for each in records],
        "Vs optimal": [vs_optimal_text(row) if each["rank"] else "" for each, row in pairs],
    }
    columns = {heading: cells for heading, cells in columns.items() if any(cells)}
    table = Table(list(columns), list(zip(*columns.values(), strict=True)), range(len(columns) - 3))
    blocks: list[Block] = [headline(run), table, fair_figure(run)]
    for status, title in {"rejected": "Rejected:", "ranked": "Check against the roster:"}.items():
        those = [each for each in records if each["reason"] and each["status"] == status]
        reasons = [f"{each['name']}: {each['reason']}" for each in those]
        blocks += [title, Items(reasons, wrap=False)] if reasons else []
    return Output(blocks, records, {"students": records})
