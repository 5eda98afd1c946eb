"""Lets `explain` and `watch` take an entrant by its name in the latest run's standings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tournament.entrants.entrant import Entrant
from tournament.entrants.find import find, find_one
from tournament.entrants.parameters import split_parameters, with_parameters
from tournament.entrants.unknown import UnknownName
from tournament.messages.analyses import ChangedSinceTheRun, NotTheOneThatRan
from tournament.options.options import RULE_NAMES, Options
from tournament.pig.rules import Rules
from tournament.processes.pool import Pool
from tournament.records.latest import LatestRun
from tournament.submissions.sources import spelling
from tournament.support.console import log
from tournament.support.errors import UsageError, did_you_mean, flag
from tournament.support.text import listed


class _Match(NamedTuple):
    """A name in the standings, and the parameters that were typed after it."""

    name: str
    parameters: Mapping[str, object]


def keeping_sandbox(typed: Sequence[object], latest: LatestRun | None, options: Options) -> Options:
    """Turn the sandbox on if the latest run had it, and the command may load that run's code.

    Call this before starting any process, since even finding an entrant runs its file.
    """
    if options.sandbox or not latest or not latest.loaded_with.sandbox:
        return options
    if not any(_may_load_from(latest, entrant) for entrant in typed):
        return options
    log.info("The latest run had %s, so this command has it too.", flag("sandbox"))
    return replace(options, sandbox=True)


def _may_load_from(latest: LatestRun, typed: object) -> bool:
    if not isinstance(typed, str | Path):
        return False
    name, _ = split_parameters(str(typed))
    path = Path(name).resolve()
    if not path.exists() or _matches(str(typed), latest):
        return True  # The search for any name may load any file in ./strategies.
    return any(
        Path(entered.file).resolve().is_relative_to(path) for entered in latest.files.values()
    )


def look_up(
    typed: object, latest: LatestRun | None, options: Options, pool: Pool, role: str
) -> Entrant:
    """Find one entrant as any command would, or failing that, in the latest run."""
    if not isinstance(typed, str) or not latest:
        return find_one(typed, options, pool, role)
    matches = _matches(typed, latest)
    try:
        entrant = find_one(typed, options, pool, role)
    except UsageError as error:
        if len(matches) != 1:
            raise _with_suggestion(error, typed, latest) from None
        _warn_of_other_rules(latest, options)
        return _as_entered(matches[0], latest, options, pool, role)
    for match in matches:
        file = latest.files[match.name].file
        if file != entrant.source.file:
            log.warning("%s", NotTheOneThatRan(match.name, file))
    return entrant


def _matches(typed: str, latest: LatestRun) -> list[_Match]:
    """Return the names that `typed` may mean. An exact one wins over those spelt otherwise."""
    name, parameters = split_parameters(typed)
    # A name in the standings may itself end in parameters, so the whole text is tried first.
    matches = [_Match(entered, {}) for entered in _spelt_like(typed, latest)]
    if not matches:
        matches = [_Match(entered, parameters) for entered in _spelt_like(name, latest)]
    exact = [match for match in matches if match.name in (typed, name)]
    return exact or matches


def _spelt_like(name: str, latest: LatestRun) -> list[str]:
    wanted = spelling(name).casefold()
    return [entered for entered in latest.files if spelling(entered).casefold() == wanted]


def _with_suggestion(error: UsageError, typed: str, latest: LatestRun) -> UsageError:
    """Add the nearest name in the standings, unless the error suggests something already."""
    if isinstance(error, UnknownName) and error.suggestion:
        return error
    name, _ = split_parameters(typed)
    suggestion = did_you_mean(name, latest.files)
    if not suggestion:
        return error
    return UnknownName(f"{error}{suggestion}", suggestion)


def _warn_of_other_rules(latest: LatestRun, options: Options) -> None:
    """Warn of the run's options that this command has left at their defaults."""
    forgotten = []
    for rule in RULE_NAMES:
        if rule == "players":  # A command seats those whom it is given.
            continue
        then = getattr(latest.rules, rule)
        now = getattr(options.rules, rule)
        if then is not None and then != now and now == getattr(Rules(), rule):
            forgotten.append(f"--{rule} {then}")
    if latest.loaded_with.entry and not options.entry:
        forgotten.append("--entry")
    if forgotten:
        log.warning("the latest run had %s, and this command has not.", listed(forgotten))


def _as_entered(
    match: _Match, latest: LatestRun, options: Options, pool: Pool, role: str
) -> Entrant:
    """Load the entrant from the file that it was in, with its parameters then and those typed."""
    file, sha256 = latest.files[match.name]
    strategy, parameters = split_parameters(match.name)
    offered = find([file], options, pool).entrants
    # The standings may have put a folder before a strategy's name, or a student's in its place.
    named = [entrant for entrant in offered if f"/{strategy}".endswith(f"/{entrant.name}")]
    candidates = named or offered
    if len({(entrant.source.file, entrant.strategy) for entrant in candidates}) != 1:
        raise UsageError(
            f"{role}: {match.name} was in {file}, which now has {len(candidates)} strategies."
        )
    entrant = candidates[0]
    if sha256 and sha256 != entrant.source.sha256:
        log.warning("%s", ChangedSinceTheRun(file))
    as_it_ran = replace(with_parameters(entrant, parameters), name=match.name)
    return with_parameters(as_it_ran, match.parameters)
