"""Finds an entrant by its name in the latest run's standings, if it has no other."""

from dataclasses import replace
from pathlib import Path

from tournament.entrants.entrant import Entrant
from tournament.entrants.find import find, find_one
from tournament.entrants.parameters import split_parameters, with_parameters
from tournament.options.options import Options
from tournament.pig.rules import Rules
from tournament.processes.pool import Pool
from tournament.records.latest import LatestRun, latest_run
from tournament.submissions.sources import spelling
from tournament.support.console import log
from tournament.support.errors import UsageError, did_you_mean
from tournament.support.text import listed


def look_up(
    typed: object, options: Options, pool: Pool, results: Path | None, role: str
) -> Entrant:
    if not isinstance(typed, str) or not results:
        return find_one(typed, options, pool, role)
    latest = latest_run(results)
    if not latest:
        return find_one(typed, options, pool, role)
    files = latest.files
    name, parameters = split_parameters(typed)
    wanted: list[tuple[str, dict[str, object]]] = [
        (each, {}) for each in files if _key(each) == _key(typed)
    ]
    wanted = wanted or [(each, parameters) for each in files if _key(each) == _key(name)]
    wanted = [each for each in wanted if each[0] in (typed, name)] or wanted
    try:
        entrant = find_one(typed, options, pool, role)
    except UsageError as error:
        if len(wanted) == 1:
            name, parameters = wanted[0]
            _warn_of_other_rules(latest, options)
            return with_parameters(_entered_as(name, *files[name], options, pool, role), parameters)
        if not (hint := did_you_mean(name, files)) or "Did you mean" in str(error):
            raise
        raise UsageError(f"{error}{hint}") from None
    for name, _ in wanted:
        if files[name].file != entrant.source.file:
            file = files[name].file
            log.warning("this is not the %s of the latest run, which is %s.", name, file)
    return entrant


def _warn_of_other_rules(latest: LatestRun, options: Options) -> None:
    lost = []
    for rule in ("variant", "goal", "sides"):
        then, now = getattr(latest.rules, rule), getattr(options.rules, rule)
        if now == getattr(Rules(), rule) and then not in (now, None):
            lost.append(f"--{rule} {then}")
    if latest.loaded_with.entry and not options.entry:
        lost.append("--entry")
    if lost:
        log.warning("the latest run had %s, and this command has not.", listed(lost))


def _entered_as(
    name: str, file: str, sha256: str, options: Options, pool: Pool, role: str
) -> Entrant:
    """A file may offer several strategies, and the name may set their parameters."""
    strategy, parameters = split_parameters(name)
    found = find([file], options, pool).entrants
    found = [e for e in found if f"/{strategy}".endswith(f"/{e.name}")] or found
    if len({(each.source.file, each.strategy) for each in found}) != 1:
        raise UsageError(f"{role}: {name} was in {file}, which now has {len(found)} strategies.")
    if sha256 not in ("", found[0].source.sha256):
        log.warning("%s has changed since the latest run.", file)
    return replace(with_parameters(found[0], parameters), name=name)


def _key(name: str) -> str:
    return spelling(name).casefold()
