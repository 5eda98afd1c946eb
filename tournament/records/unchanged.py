"""Refuses to resume a run unless the files that it began with are still the same."""

from collections.abc import Sequence

from tournament.entrants.entrant import Verdict
from tournament.options.options import Options
from tournament.records.hashes import Hashes, option_hashes
from tournament.submissions.sources import Source
from tournament.support.errors import TournamentError


def check_option_files(before: Hashes, options: Options) -> None:
    """Raise an error if a file that the options name has changed, gone or appeared."""
    now = option_hashes(options)
    for file in before | now:
        if before.get(file) != now.get(file):
            raise cannot_resume(file, before.get(file), now.get(file) or None)


def check_course_code(before: Hashes, players: Sequence[Verdict]) -> None:
    """Raise an error if the code that an entrant takes from the classpath has changed."""
    for name, now in course_code_hashes(players).items():
        if before.get(name, now) != now:
            raise cannot_resume(f"the code on the classpath that {name} uses", before[name], now)


def course_code_hashes(players: Sequence[Verdict]) -> Hashes:
    return {player.name: player.entrant.classpath_sha256 or "none" for player in players}


def source_hashes(sources: Sequence[Source]) -> Hashes:
    """Hash each source, by the name that the user knows it by."""
    return {source.file or source.name: source.sha256 for source in sources}


def check_sources(before: Hashes, sources: Sequence[Source]) -> None:
    """Raise an error if a source has changed or gone."""
    now = source_hashes(sources)
    for file, digest in before.items():
        if now.get(file) != digest:
            raise cannot_resume(file, digest, now.get(file))


def cannot_resume(file: str, then: str | None, now: str | None) -> TournamentError:
    if then is None:
        problem = "has appeared since the run began, and an entrant may use it. Move it away"
    elif now is None:
        problem = "has gone since the run began. Restore it"
    else:
        problem = "has changed since the run began. Restore it"
    return TournamentError(f"Cannot resume: {file} {problem}, or start anew.")
