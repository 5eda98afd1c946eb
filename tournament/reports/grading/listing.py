"""What `grades` prints: a row for each student of a run."""

from collections.abc import Sequence

from tournament.records.aliases import aliases
from tournament.records.results import Results
from tournament.records.summary import vs_optimal_text
from tournament.reports.grading.grade import Grade, Status
from tournament.reports.legend import fair_figure, headline
from tournament.reports.output import Output, Table, titled
from tournament.support.text import percent

_FIGURES = ("Rank", "Win rate", "Vs optimal", "Points")


def grades_output(run: Results, grades: Sequence[Grade], *, has_points: bool) -> Output:
    alias_of = aliases(run)
    notes = [f"{grade.person.name}: {note}" for grade in grades for note in grade.notes]
    blocks = [
        headline(run),
        _table(grades, alias_of),
        fair_figure(run),
        *titled("Rejected:", _reasons(grades, "rejected")),
        *titled("Check against the roster:", _reasons(grades, "ranked")),
        *titled("Notes, to look at before you trust these grades:", notes),
    ]
    records = [_record(grade, alias_of, has_points) for grade in grades]
    for_spreadsheets = [
        record | {"notes": " ".join(grade.notes) or None}
        for record, grade in zip(records, grades, strict=True)
    ]
    return Output(blocks, for_spreadsheets, {"students": records})


def _record(grade: Grade, alias_of: dict[str, str], has_points: bool) -> dict[str, object]:
    standing = grade.standing
    record: dict[str, object] = {
        "name": grade.person.name,
        "id": grade.person.id,
        "alias": alias_of.get(grade.entrant),
        "status": grade.status,
        "rank": standing.rank if standing else None,
        "win_rate": standing.win_rate if standing else None,
        "vs_optimal": standing.vs_optimal if standing else None,
        "late": grade.person.late,
        "reason": grade.reason,
        "notes": list(grade.notes),
    }
    if has_points:
        record["points"] = None if grade.points is None else float(grade.points)
    return record


def _table(grades: Sequence[Grade], alias_of: dict[str, str]) -> Table:
    """Lay out the grades, leaving out any column that is empty."""
    who = "Student" if any(grade.student for grade in grades) else "Entrant"
    headers = [who, "Id", "Alias", "Status", *_FIGURES, "Notes"]
    rows = [dict(zip(headers, _cells(grade, alias_of), strict=True)) for grade in grades]
    used = [header for header in headers if any(row[header] for row in rows)]
    return Table(
        used,
        [[row[header] for header in used] for row in rows],
        left=[column for column, header in enumerate(used) if header not in _FIGURES],
    )


def _cells(grade: Grade, alias_of: dict[str, str]) -> list[str]:
    person, standing = grade.person, grade.standing
    status = f"{grade.status}, late" if person.late else grade.status
    words = [person.name, person.id or "", alias_of.get(grade.entrant, ""), status]
    figures = ["", "", ""]
    if standing:
        figures = [str(standing.rank), percent(standing.win_rate), vs_optimal_text(standing)]
    points = "" if grade.points is None else str(grade.points)
    return [*words, *figures, points, "below" if grade.notes else ""]


def _reasons(grades: Sequence[Grade], status: Status) -> list[str]:
    return [
        f"{grade.person.name}: {grade.reason}"
        for grade in grades
        if grade.status == status and grade.reason
    ]
