"""Gives a group's work to each of its members, where the roster has a column of groups.

That column is the one that holds the names under which work was handed in, whatever its heading.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache

from tournament.submissions.courses.system import HandedIn
from tournament.submissions.roster import Roster
from tournament.submissions.roster_file import Row
from tournament.submissions.sources import Student
from tournament.submissions.spellings import plain_letters

Members = dict[str, list[Row]]  # By the key under which their group handed in.


def shared_with_members(work: Sequence[HandedIn], roster: Roster) -> list[HandedIn]:
    """Returns one download's work, with each group's given to every one of its members."""
    submitters = list({item.student.key: item.student for item in work}.values())
    nameless = [student for student in submitters if not roster.with_name(student.name)]
    if not nameless:
        return list(work)
    columns = sorted({column for row in roster.rows for column in row.other_cells})
    named = [roster.with_name(student.name) for student in submitters]
    by_themselves = {row for namesakes in named if len(namesakes) == 1 for row in namesakes}
    readings = {column: _members_by(column, nameless, roster, by_themselves) for column in columns}
    if not any(readings.values()):
        return list(work)
    column = max(columns, key=lambda column: len(readings[column]))
    members = readings[column]
    if _may_be_names(members, roster):
        return list(work)
    default_group = _default_group(column, nameless, members, roster)
    shared = []
    for item in work:
        group = item.student
        rows = members.get(group.key) or default_group.get(group.key)
        if not rows:
            shared.append(item)
            continue
        for row in rows:
            member = row.student._replace(
                late=group.late,
                feedback_prefix=group.feedback_prefix,
                assumed_group="" if group.key in members else group.name,
            )
            shared.append(item._replace(student=member))
    return shared


def _may_be_names(members: Members, roster: Roster) -> bool:
    """Says whether this column may be the students' names, which were not recognised as such.

    Its namesakes would then look like a group.
    """
    alone = [rows for rows in members.values() if len(rows) == 1]
    return len(alone) > len(members) / 2 and not any(row.is_named for row in roster.rows)


def _members_by(
    column: int, submitters: list[Student], roster: Roster, by_themselves: set[Row]
) -> Members:
    """A name is no group's if half its members handed in by themselves. It may be their tutor's."""
    letters_of = cache(plain_letters)
    listed: defaultdict[str, list[tuple[str, Row]]] = defaultdict(list)
    for row in roster.rows:
        cell = row.other_cells.get(column, "")
        for group in {cell, *cell.split(",")} - {""}:  # Moodle lists all of a student's groups.
            listed[letters_of(group)].append((_exactly(group), row))
    alike = Counter(letters_of(submitter.name) for submitter in submitters)
    members = {}
    for submitter in submitters:
        letters = letters_of(submitter.name)
        entries = listed[letters]
        if alike[letters] > 1 or not letters:  # Only their marks tell "A+" from "A-".
            entries = [(name, row) for name, row in entries if name == _exactly(submitter.name)]
        rows = list(dict.fromkeys(row for _, row in entries))
        is_a_group = len(by_themselves.intersection(rows)) < len(rows) / 2
        if is_a_group and not _is_somebody_else(submitter, rows, roster):
            members[submitter.key] = rows
    return members


def _exactly(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip().casefold())


def _is_somebody_else(submitter: Student, rows: list[Row], roster: Roster) -> bool:
    """Says whether the submitter goes by the user name of somebody who is not in these rows.

    A user name may be in others' rows as their partner's. A team may be named after a member.
    """
    user = roster.with_id(submitter.id) if submitter.id == submitter.name else set()
    return bool(user) and user.isdisjoint(rows)


def _default_group(
    column: int, submitters: list[Student], members: Members, roster: Roster
) -> Members:
    """Beside real groups, one that has no id is Moodle's, for all who are in no group."""
    without_id = [each for each in submitters if not each.id and each.key not in members]
    if len(without_id) != 1:
        return {}
    return {without_id[0].key: [row for row in roster.rows if not row.other_cells.get(column)]}
