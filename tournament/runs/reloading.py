"""Loads the entrants of a saved run again, as they were then, or says what has changed.

A run's paths start from its working folder. So a command first goes to `working_folder_of` it,
then makes a pool for `options_of` it, and then calls `entrants_of`. The first two are in
saved_options.py.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from tournament.entrants.catalogue import Catalogue
from tournament.entrants.entrant import Entrant, Verdict
from tournament.entrants.examine import examine
from tournament.entrants.notices import Rejection
from tournament.entrants.parameters import split_parameters, with_parameters
from tournament.entrants.students import one_each
from tournament.messages.analyses import AppearedSinceTheRun, HelpersNotChecked
from tournament.messages.faults import Fault
from tournament.messages.live import NamedAsLive
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.records.hashes import FileHashes
from tournament.records.helpers import Helpers
from tournament.records.results import Results, files_in
from tournament.records.rows import SavedEntrant
from tournament.runs.saved_sources import SavedSource, SavedSources
from tournament.submissions.roster import Roster
from tournament.submissions.roster_file import read_roster
from tournament.submissions.sources import Source
from tournament.support.console import log
from tournament.support.errors import TournamentError
from tournament.support.parallel import for_each

_NUMBER_OF_A_NAMESAKE = re.compile(r"#\d+$")


class NotAsInTheRun(TournamentError):
    """Some entrants cannot be loaded as they were. There is a note for each problem."""

    def __init__(self, problems: Sequence[str]) -> None:
        super().__init__(
            "The entrants are not as they were in the run. Restore what they need, or run it again."
        )
        for problem in dict.fromkeys(problems):
            self.add_note(problem)


def entrants_of(
    run: Results, names: Sequence[str], options: Options, pool: Pool
) -> dict[str, Verdict | Rejection]:
    """Load and examine those of a run's standings that have these names, and nobody else.

    Raises NotAsInTheRun if a file has changed or gone, if a package or compiler is lacking, or if a
    strategy decides otherwise than it did. One that fails now for another reason is a Rejection.
    """
    assert pool.sandbox or not run.loaded_with.sandbox, "the pool must be made for `options_of`"
    roster = Roster(read_roster(options.roster)) if options.roster else None
    catalogue = Catalogue(options, pool, options.file, roster)
    by_name = {entrant.name: entrant for entrant in run.entrants}
    saved = [by_name[name] for name in names]

    sources = _unchanged_sources(saved, run, catalogue)  # Every file is checked before any is run.
    catalogue.loader.entrants_in([found.source for found in sources.values()])  # Side by side.
    entrants = [_entrant(each, sources.get(each.name), catalogue) for each in saved]

    def examined(entrant: Entrant) -> Verdict | Rejection:
        """Each is solved, or is live, as it was then, however fast this machine is."""
        if by_name[entrant.name].decisions is None:
            return examine(entrant, options, pool, NamedAsLive())
        return examine(entrant, replace(options, exact=True), pool)

    outcomes = for_each(examined, entrants, options.jobs, "Examining")
    differences = map(_difference, entrants, saved, outcomes)
    if problems := [difference for difference in differences if difference]:
        raise NotAsInTheRun(problems)
    return dict(zip(names, outcomes, strict=True))


def _unchanged_sources(
    entrants: Sequence[SavedEntrant], run: Results, catalogue: Catalogue
) -> dict[str, SavedSource]:
    """Find the source of each that has a file, by name. Raises NotAsInTheRun if any has changed."""
    finder = SavedSources(catalogue, run)
    helpers = Helpers(FileHashes(), is_confined=run.loaded_with.sandbox)
    file_of = files_in(run)
    sources = {}
    problems = []
    for saved in entrants:
        file = file_of.get(saved.name)
        if file is None:  # It is a built-in.
            continue
        if found := finder.find(file, saved):
            sources[saved.name] = found
            problems += _changes_to(file, saved, found.source, helpers)
        else:
            problems.append(f"{file} is missing.")
    if problems:
        raise NotAsInTheRun(problems)
    return sources


def _changes_to(file: str, saved: SavedEntrant, source: Source, helpers: Helpers) -> list[str]:
    """Describe each change to a file and to its helpers."""
    if source.sha256 != saved.sha256:
        return [f"{file} has changed."]
    if saved.helpers is None:  # An older run did not record them.
        return []
    problems = []
    for helper, then, now in helpers.changes(saved.helpers, source):
        if then is None:  # Most likely it is a log, which `check` let it write.
            log.warning("%s: %s", file, AppearedSinceTheRun(helper))
        else:
            change = "has changed" if now else "is missing"
            problems.append(f"{helper}, which {file} uses, {change}.")
    return problems


def _entrant(saved: SavedEntrant, found: SavedSource | None, catalogue: Catalogue) -> Entrant:
    """Load the strategy that played. An older run has only its name to go by."""
    wanted = saved.strategy or _NUMBER_OF_A_NAMESAKE.sub("", saved.name)
    strategy, parameters = split_parameters(wanted)
    if found is None:
        [entrant] = catalogue.built_in_named(strategy)
    else:
        entrant = _offered_as(strategy, found.source, catalogue)
        if entrant.student and not saved.strategy:  # A student's name does not show parameters.
            parameters = parameters or found.parameters
    return replace(with_parameters(entrant, parameters).if_complete(), name=saved.name)


def _offered_as(strategy: str, source: Source, catalogue: Catalogue) -> Entrant:
    """Find the strategy of that name in a source, or else the only one that could be meant."""
    loader = catalogue.loader
    offered = loader.entrants_in([source])
    bare_name = strategy.rpartition("/")[2]  # The standings may have put folders before it.
    for name in (strategy, bare_name):
        if named := [entrant for entrant in offered if entrant.strategy == name]:
            return named[0]
    if source.student:
        offered, _ = one_each(offered, loader.imports, loader.file_types)
    else:
        offered = loader.load(source, family=bare_name) or offered
    if len(offered) != 1:
        raise NotAsInTheRun([f"{source.file} no longer has the strategy {strategy}."])
    return offered[0]


def _difference(entrant: Entrant, saved: SavedEntrant, outcome: Verdict | Rejection) -> str | None:
    """Describe a change that shows only once it is loaded, such as one to what is installed."""
    if entrant.source.is_built_in:
        return None
    is_older_run = saved.helpers is None
    if isinstance(entrant.offer, Fault):
        # It loaded then. Its failure now is its own, unless something unchecked may have changed.
        has_unchecked_code = is_older_run or saved.classpath_sha256 is not None
        may_be_blameless = has_unchecked_code or entrant.offer.reason.is_a_lack()
        return str(outcome) if may_be_blameless else None
    if not is_older_run and entrant.classpath_sha256 != saved.classpath_sha256:
        return f"The code on the classpath that {entrant.source.file} uses has changed."
    if isinstance(outcome, Rejection):
        return None
    if is_older_run and outcome.live and (outcome.helpers or entrant.classpath_sha256):
        log.warning("%s: %s", entrant.source.file, HelpersNotChecked())
    if outcome.tabulated and outcome.key != saved.decisions:
        return f"{entrant.source.file} decides otherwise, so something that it uses has changed."
    return None
