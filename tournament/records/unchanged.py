"""Checks, for `--resume`, that all which a run began with is still the same."""

from collections.abc import Collection, Sequence

from tournament.entrants.entrant import Verdict
from tournament.records.dependencies import Dependencies
from tournament.records.hashes import Change, Hashes, changes_between
from tournament.records.totals import Totals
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


def change_to_what_is_used(plan: RunPlan, used: dict[str, Hashes]) -> str | None:
    """Describe the first difference between what a live player used before and what it uses now.

    A solvable one needs no such check, since the totals are kept under its decisions.
    """
    for name, now in used.items():
        if name not in plan.used:
            continue
        for change in changes_between(plan.used[name], now):
            if change.then or change.now:  # A file that could not be read is as good as none.
                return _described(change, name)
    return None


def _described(change: Change, player: str) -> str:
    if change.then is None:
        return f"{change.file} is new among the files that {player} may use."
    if change.now is None:
        return f"{change.file} is no longer among the files that {player} may use."
    return f"{change.file}, which {player} uses, has changed."


def not_fully_checked(
    players: Sequence[Verdict], totals: Totals, unrecorded: Collection[str]
) -> list[str]:
    """Name the live players that may have used more than the interrupted run wrote down.

    It wrote down nothing for one that is `unrecorded`.
    """
    names = []
    for number, player in enumerate(players):
        may_use_more = player.fingerprint is None or number in totals.opened_more
        if player.live and (may_use_more or player.name in unrecorded):
            names.append(player.name)
    return names


def _cannot_resume(change: Change) -> TournamentError:
    if change.then is None:
        problem = "has appeared since the run began, and an entrant may use it. Move it away"
    elif not change.now:
        problem = "has gone since the run began. Restore it"
    else:
        problem = "has changed since the run began. Restore it"
    return TournamentError(f"Cannot resume: {change.file} {problem}, or start anew.")
