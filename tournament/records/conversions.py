"""Turns students, rejections, warnings and mistakes into the rows of run.json, and back.

A message is saved as its words, so that a later version can show it whatever became of its class.
Beside the words go whose it is and whom else it names, which is all that a private page needs.
"""

from tournament.engine.mistakes import Mistake
from tournament.entrants.notices import Notice, Rejection
from tournament.messages.message import Worded
from tournament.pig.game import Position
from tournament.records.rows import MistakeRow, OwnWorkRow, RejectedRow, StudentRow, WarningRow
from tournament.submissions.own_work import OwnWork
from tournament.submissions.sources import Student


def student_row(student: Student) -> StudentRow:
    return {"name": student.name, "id": student.id, "late": student.late}


def student_from(row: StudentRow, key: str | None = None) -> Student:
    return Student(row["name"], row["id"], row["late"], key or "")


def own_work_row(work: OwnWork) -> OwnWorkRow:
    return {"file": work.file, "student": work.student._asdict()}


def own_work_from(row: OwnWorkRow) -> OwnWork:
    student = Student(**row["student"])
    return OwnWork(student._replace(other_ids=tuple(student.other_ids)), row["file"])


def rejected_row(rejection: Rejection) -> RejectedRow:
    student = rejection.student
    row: RejectedRow = {
        "name": rejection.name,
        "file": rejection.file,
        "line": rejection.line,
        "reason": rejection.reason,
        "student": student_row(student) if student else None,
        "code": rejection.code,
        "owner": student.key if student else None,
        "others": list(rejection.cause.others()),
    }
    if student and student.feedback_prefix:
        row["feedback_prefix"] = student.feedback_prefix
    if student and student.other_ids:
        row["other_ids"] = list(student.other_ids)
    if student and student.id_is_internal:
        row["id_is_internal"] = True
    return row


def rejection_from(row: RejectedRow) -> Rejection:
    student = None
    if student_row := row.get("student"):
        student = student_from(student_row, row["owner"])._replace(
            feedback_prefix=row.get("feedback_prefix", ""),
            other_ids=tuple(row.get("other_ids", ())),
            id_is_internal=row.get("id_is_internal", False),
        )
    return Rejection(
        name=row["name"],
        file=row["file"],
        line=row["line"],
        cause=Worded(row["reason"], named=tuple(row["others"])),
        student=student,
        code=row.get("code"),
    )


def warning_row(notice: Notice) -> WarningRow:
    row: WarningRow = {"name": notice.name, "file": notice.file, "message": notice.message}
    if notice.kind:
        row["kind"] = notice.kind
    if notice.detail:
        row["detail"] = notice.detail
    row["owner"] = notice.owner
    row["others"] = list(notice.what.others())
    return row


def notice_from(row: WarningRow) -> Notice:
    message = Worded(
        row["message"],
        kind=row.get("kind", ""),
        brief=row.get("detail", ""),
        named=tuple(row["others"]),
    )
    return Notice(row["name"], row["file"], message, row["owner"])


def mistake_row(mistake: Mistake) -> MistakeRow:
    turn_total, score, opponent_score = mistake.example
    return {
        "when": mistake.when,
        "habit": mistake.habit,
        "cost": mistake.cost,
        "margin": mistake.margin,
        "turn_total": turn_total,
        "score": score,
        "opponent_score": opponent_score,
    }


def mistake_from(row: MistakeRow) -> Mistake:
    example = Position(row["turn_total"], row["score"], row["opponent_score"])
    return Mistake(row["when"], row["habit"], row["cost"], row["margin"], example)
