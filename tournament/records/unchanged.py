"""Refuses to resume a run unless the files that it began with are still the same."""

from collections.abc import Sequence

from tournament.entrants.entrant import Verdict
from tournament.records.dependencies import Dependencies
from tournament.records.hashes import Change, Hashes, changes_between
from tournament.records.unfinished import RunPlan
from tournament.submissions.sources import Source
from tournament.support.errors import TournamentError


def source_hashes(sources: Sequence[Source]) -> Hashes:
    """Hash each source, by the name that the user knows it by."""
    return {source.file or source.name: source.sha256 for source in sources}


def course_code_hashes(players: Sequence[Verdict]) -> Hashes:
    """Hash the code that each player takes from the classpath, by the player's name."""
    return {player.name: player.entrant.classpath_sha256 or "none" for player in players}


def check_files(plan: RunPlan, sources: Sequence[Source], dependencies: Dependencies) -> None:
    """Raise an error if a source, a file that the options name or a helper is not as it was."""
    of_sources = changes_between(plan.files or {}, source_hashes(sources))
    changes = [change for change in of_sources if change.then is not None]  # Others may arrive.
    changes += changes_between(plan.option_files, dependencies.option_files())
    for source in sources:
        if source.file is not None and source.file in plan.helpers:
            changes += dependencies.helpers.changes(plan.helpers[source.file], source)
    if changes:
        raise _cannot_resume(changes[0])


def check_course_code(plan: RunPlan, players: Sequence[Verdict]) -> None:
    """Raise an error if the code that a player takes from the classpath has changed."""
    for name, then, now in changes_between(plan.course_code, course_code_hashes(players)):
        if then and now:
            raise _cannot_resume(Change(f"the code on the classpath that {name} uses", then, now))


def _cannot_resume(change: Change) -> TournamentError:
    if change.then is None:
        problem = "has appeared since the run began, and an entrant may use it. Move it away"
    elif not change.now:
        problem = "has gone since the run began. Restore it"
    else:
        problem = "has changed since the run began. Restore it"
    return TournamentError(f"Cannot resume: {change.file} {problem}, or start anew.")
