"""Lets a command take an entrant by its name in the latest run's standings."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tournament.entrants.parameters import split_parameters
from tournament.entrants.recall import Recall
from tournament.options.options import RULE_NAMES, Options, as_flags
from tournament.pig.rules import Rules
from tournament.records.latest import LatestRun, latest_run
from tournament.support.console import log
from tournament.support.errors import flag


def by_latest_names(
    typed: Sequence[object], results: str | os.PathLike[str] | None, options: Options
) -> tuple[list[object], Options]:
    """Return what was typed, with each word that is no path able to mean a name in the latest run.

    If any does mean one, the options that are returned have that run's sandbox.
    Call this before starting any process, since even finding an entrant runs its file.
    """
    texts = [each for each in typed if isinstance(each, str)]
    names = {text for text in texts if text and not os.path.lexists(split_parameters(text)[0])}
    latest = latest_run(Path(results)) if names and results is not None else None
    if not latest:
        return list(typed), options
    recalls = {name: recall_in(name, latest, options) for name in names}
    if any(recall.meanings() for recall in recalls.values()):
        options = with_sandbox_of(latest, options)
    return [recalls.get(each, each) if isinstance(each, str) else each for each in typed], options


def with_sandbox_of(latest: LatestRun, options: Options) -> Options:
    if options.sandbox or not latest.loaded_with.sandbox:
        return options
    log.info("The latest run had %s, so this command has it too.", flag("sandbox"))
    return replace(options, sandbox=True)


def recall_in(typed: str, latest: LatestRun, options: Options) -> Recall:
    return Recall(typed, latest.files, _options_left_out(latest, options))


def _options_left_out(latest: LatestRun, options: Options) -> tuple[str, ...]:
    """Return the run's options that this command has left at their defaults."""
    left_out = []
    for rule in RULE_NAMES:
        if rule == "players":  # A command seats those whom it is given.
            continue
        then = getattr(latest.rules, rule)
        now = getattr(options.rules, rule)
        if then is not None and then != now and now == getattr(Rules(), rule):
            left_out.append(" ".join(as_flags({rule: then})))
    if latest.loaded_with.entry and not options.entry:
        left_out.append("--entry")
    return tuple(left_out)
