"""Keeps one entrant for each student, and names it after them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from tournament.entrants.choice import Choice
from tournament.entrants.entrant import Entrant
from tournament.entrants.importers import Imports
from tournament.entrants.lineup import Lineup
from tournament.entrants.notices import Notice
from tournament.messages.finding import MatchesNobody, MayBeGroupWork
from tournament.messages.message import Message
from tournament.submissions.file_types import FileTypes
from tournament.submissions.roster import Matched, Roster
from tournament.submissions.sources import Student


def one_each(
    entrants: Sequence[Entrant], imports: Imports, file_types: FileTypes
) -> tuple[list[Entrant], list[Notice]]:
    """Returns the entrants that are nobody's, and then one for each student."""
    chosen = [entrant for entrant in entrants if not entrant.student]
    by_student: defaultdict[str, list[Entrant]] = defaultdict(list)
    for entrant in entrants:
        if entrant.student:
            by_student[entrant.student.key].append(entrant)
    notices = []
    for theirs in by_student.values():
        choice = Choice(theirs, imports, file_types)
        chosen.append(choice.entrant)
        notices += choice.notices()
    return chosen, notices


def enrolled(lineup: Lineup, roster: Roster) -> Lineup:
    """Gives students' entrants and notices the roster's names, and says who is missing."""
    submitters: list[Student] = [entrant.student for entrant in lineup.entrants if entrant.student]
    matched = roster.match(submitters)
    entrants = [_under_roster_name(entrant, matched) for entrant in lineup.entrants]
    names = {entrant.source.owner: entrant.name for entrant in entrants if entrant.student}
    notices = [
        notice._replace(name=names.get(notice.owner, notice.name)) for notice in lineup.notes
    ]
    for entrant in entrants:
        if problem := _problem_of(entrant, matched):
            notices.append(entrant.notice(problem))
    if _may_be_group_work(lineup.entrants, matched, roster):
        notices.append(Notice("--roster", None, MayBeGroupWork()))
    return lineup._replace(entrants=entrants, notes=notices, missing=matched.missing)


def _may_be_group_work(entrants: list[Entrant], matched: Matched, roster: Roster) -> bool:
    """A group hands in under its own name, with one member's id or with nobody's."""
    downloaded = [
        entrant.student
        for entrant in entrants
        if entrant.student and entrant.source.origin and entrant.source.origin.system
    ]
    strangers = [student for student in downloaded if not roster.with_name(student.name)]
    if not matched.missing:
        return False
    if any(student.key in matched.problems for student in strangers):
        return True
    # A group may be named after the member whose id it has, and so raise no doubt.
    named = [student for student in strangers if student.has_a_name]
    return len(named) > len(downloaded) / 2 and any(row.is_named for row in roster.rows)


def _under_roster_name(entrant: Entrant, matched: Matched) -> Entrant:
    student = entrant.student
    if not student or student.key not in matched.rows:
        return entrant
    row = matched.rows[student.key]
    name = row.name if row.is_named else student.name
    student = student._replace(name=name, other_ids=row.lasting_ids)
    return replace(entrant, name=name, enrolled_as=student)


def _problem_of(entrant: Entrant, matched: Matched) -> Message | None:
    if entrant.student:
        return matched.problems.get(entrant.student.key)
    # A file that holds no strategy may yet turn out to be a helper.
    if entrant.source.file and not entrant.is_empty:
        return MatchesNobody()
    return None
